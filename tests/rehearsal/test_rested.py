"""Today is the party as it stands, and every other line starts from a rest."""

import re

import pytest

from bot.cogs.rehearsal import plays
from bot.combat.records.characters import Character
from bot.combat.records.effects import BorneEffect
from bot.combat.records.foes import Foe
from tests.understudy import details, findings

SPRAT = "Sprat: AC 9; hp 1; THAC0 20; D 1"


def wins(card):
    return {label: int(share) for label, share in re.findall(r"^(\w+).*?: wins (\d+)%", card.text, re.MULTILINE)}


@pytest.mark.usefixtures("few_plays")
async def test_two_wounded_fighters_are_told_to_rest_first(dm):
    for name in ("Ada", "Bran"):
        await dm(f"/character add name:{name} class:fighter level:5 ac:4 hp:35 weapon:trident swings:28")
    asked = {"name": "Eel: AC 9; hp 11; THAC0 1; D 1d2+6", "warm_up": SPRAT}
    assert "Rested" not in await dm("/fight rehearse", **asked)
    await dm("/damage amount:28 on:party")
    card = await dm("/fight rehearse", **asked)
    shares = wins(card)
    assert card.headline == "Eel: rest first" and "no warm-up is needed" in card
    assert shares.pop("Today") < 50 and list(shares) == ["Rested", "Adapted", "After"]
    assert min(shares.values()) >= 80
    assert f"0: {shares['Rested']}%" in card.message.attachments[0].description


async def test_a_rest_ends_only_what_harms_the_party(fight, dm, understudy, monkeypatch):
    for line in (
        "/effect add name:Bless on:Garth",
        "/effect add name:Held on:Garth",
        "/effect add name:Acid on:Garth each_round:1d4",
        "/effect add name:Slow on:Shark",
        "/damage amount:3 on:Garth, Shark",
        "/fight rehearse",
    ):
        await dm(line)
    begun, set_up = [], plays.set_up

    def watched(records, *others):
        wounds = [each.wounds for kind in (Character, Foe) for each in records if isinstance(each, kind)]
        begun.append((max(wounds[:-1]), wounds[-1], [each.name for each in records if isinstance(each, BorneEffect)]))
        return set_up(records, *others)

    monkeypatch.setattr(plays, "set_up", watched)
    monkeypatch.setattr(plays, "MARGIN", 100)
    plays.rehearse(understudy.stages[-1], lambda _: None)
    assert begun[-3:] == [(3, 3, ["Bless", "Held", "Acid", "Slow"]), *[(0, 3, ["Bless", "Slow"])] * 2]


@pytest.mark.usefixtures("few_plays")
async def test_a_harmful_effect_alone_calls_for_a_rest_and_a_helpful_one_does_not(ann, dm):
    await dm("/dm swings character:Garth set:32")
    await dm("/effect add name:Bless on:Garth")
    assert wins(await dm("/fight rehearse", name=SPRAT)) == {"Today": 100}
    await dm("/effect add name:Paralysed on:Garth")
    card = await dm("/fight rehearse", name=SPRAT)
    assert wins(card) == {"Today": 0, "Rested": 100} and card.headline == "Sprat: rest first"


async def test_a_rest_is_advised_only_where_it_helps(ann, dm, understudy):
    for understudy.findings, verdict in (
        (findings(12, 88, rested=61), "rest first"),
        (findings(78, 90, rested=80), "rest first"),
        (findings(80, 99, rested=99), "ready"),
        (findings(58, 88, rested=61), "not yet"),
        (findings(1, 40, rested=25), "too much"),
    ):
        assert (await dm("/fight rehearse name:shark")).headline == f"Shark: {verdict}"


async def test_a_grab_counts_only_in_the_fight_of_its_holder(table, ann, dm, understudy):
    await dm("/fight start")
    await dm("/fight add creature:Giant octopus")
    table.dice.script.extend([19])
    await dm("/attack character:Giant octopus target:Garth")
    assert "Starting under: Grabbed" in await details(dm)
    assert "Starting under" not in await details(dm, name="shark")
