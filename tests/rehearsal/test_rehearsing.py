"""/fight rehearse and its buttons, through the real cogs."""

import re

import pytest

from bot.app.offline import session
from bot.combat.records.effects import BorneEffect
from bot.combat.records.fights import Fight
from bot.combat.records.foes import Foe
from tests.understudy import details, findings

MINNOW = "Minnow: AC 9; hp 1"
KRAKEN = "Kraken: AC -30; hp 900; THAC0 -20; D 400"


async def everything_stored(table):
    tables = await table.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: await table.sql(f"SELECT * FROM {name}") for (name,) in tables}


@pytest.mark.usefixtures("few_plays")
async def test_it_writes_nothing_throws_none_of_the_tables_dice_and_answers_alike(table, ann, dm):
    before, dice, seen = await everything_stored(table), table.dice._random.getstate(), table.seen_by(ann)
    line = "1d2 Sprats: AC 9; HD 1/2; D 1d2"
    first, second = await dm("/fight rehearse", name=line), await dm("/fight rehearse", name=line)
    assert first.private and "Sprat: ready" in first.headline and "Today: wins 100%" in first
    assert first.text == second.text and (await dm.press(first, "Details")).private
    assert (await everything_stored(table), table.dice._random.getstate(), table.seen_by(ann)) == (before, dice, seen)


@pytest.mark.usefixtures("few_plays")
async def test_the_running_fight_is_played_from_where_it_stands(table, ann, dm):
    await dm("/fight start name:The deep")
    await dm("/fight add", creature=KRAKEN)
    await dm("/damage amount:7 on:Garth")
    card = await dm.press(await dm.press(table.tracker, "DM"), "Rehearse")
    assert card.private and card.headline == "The deep: too much" and "Start" not in card.labels
    card = await dm.press(card, "Details")
    assert "Garth falls in 100%" in card and "Starting hurt: Garth (43/50 hp)" in card


@pytest.mark.usefixtures("few_plays")
async def test_a_warm_up_is_played_and_charted(ann, dm):
    await dm("/dm swings character:Garth set:31")
    await dm("/fight add encounter:Kelp", creature=MINNOW)
    card = await dm("/fight rehearse warm_up:Kelp", name=KRAKEN)
    assert re.search(r"After \d+ fights like Kelp: wins 0% · still short", card.text), card
    assert "Making no attacks, for want of a THAC0 or damage: Minnow." in await dm.press(card, "Details")
    assert (await card.files())["chart.png"].startswith(b"\x89PNG")
    assert "fights like Kelp. 0: 0%; 1: 0%" in card.message.attachments[0].description


async def test_the_card(ann, dm, understudy):
    await dm("/fight add creature:Shark encounter:The fortress")
    await dm("/fight add creature:Shark encounter:Kelp")
    understudy.findings = findings(38, 88, warmed=(50, 80, 85), left_out=[("Octopus", "Ink"), ("Octopus", "*Jet*")])
    card = await dm("/fight rehearse name:fortress warm_up:Kelp (prepared)")
    assert card.text.splitlines()[:6] == [
        "The fortress: not yet",
        "Today: wins 38% · someone falls in 20%",
        "Adapted: wins 88% · someone falls in 20%",
        "After 2 fights like Kelp: wins 80%",
        "Most at risk: Garth",
        "Played 200 times, so ±7 points.",
    ]
    card = await dm.press(card, "Details")
    assert "Garth falls in 31%, and earns about 5 swings: fully adapted in about 4 such fights" in card
    assert "Today: wins 38% of 200 plays, in about 9 rounds." in card
    assert "Left out for Octopus: Ink; \\*Jet\\*." in card.message.embeds[0].description


async def test_the_verdicts(ann, dm, understudy):
    for understudy.findings, verdict in (
        (findings(80, 99), "ready"),
        (findings(80, 99, falls=50), "ready, at a cost"),
        (findings(79, 80), "not yet"),
        (findings(25, 50), "risky"),
        (findings(24, 50), "not yet"),
        (findings(24, 49), "too much"),
        (findings(49, 49, to_go=0), "too much"),
    ):
        card = await dm("/fight rehearse name:shark")
        assert card.headline == f"Shark: {verdict}" and not card.message.attachments
    assert "Nobody has anything left to learn." in card and "Adapted" not in card


async def test_progress_is_private_and_the_database_is_free_meanwhile(table, ann, dm, understudy):
    shown = []

    async def look():
        await table.sql("SELECT 1")
        shown.extend((table.seen_by(dm), table.seen_by(ann)))

    understudy.meanwhile = look
    card = await dm("/fight rehearse name:2 sharks")
    assert "Today: wins 35% so far" in shown[0] and "Played" not in shown[0] and "Rehearsing" not in shown[1]
    assert len(card.messages) == 1 and "Rehearsing" not in card


async def test_the_stage_holds_only_those_who_take_part(table, fight, dm, understudy):
    wreck = table.server.guild.create_text_channel("wreck")
    await dm("/character add name:Hedda thac0:20")
    await dm("/character position character:Hedda place:away")
    await dm("/effect add name:Bless on:Garth")
    await dm("/effect add name:Faerie fire on:Shark rounds:9")
    await dm("/fight start name:Wreck surprised:party", channel=wreck)
    await dm("/fight add creature:Barracuda", channel=wreck)

    assert "Not taking part: Hedda." in await details(dm)
    assert [foe.name for foe in understudy.records(Foe)] == ["Shark"] and len(understudy.records(Fight)) == 1
    assert [effect.name for effect in understudy.records(BorneEffect)] == ["Bless", "Faerie fire"]

    assert "Starting under: Bless." in await details(dm, name="7 sahuagin")
    assert not understudy.records(Foe | Fight) and len(understudy.records(BorneEffect)) == 1
    assert [len(group.hit_points) for group in understudy.stages[-1].foes] == [7]

    await dm("/fight rehearse name:wreck", channel=wreck)
    assert [foe.name for foe in understudy.records(Foe)] == ["Barracuda"]


async def test_the_prepared_list_and_odds_lead_to_a_rehearsal(table, ann, dm, understudy):
    added = await dm("/fight add creature:Shark encounter:Reef")
    assert (await dm.press(added, "Rehearse")).headline.startswith("Reef:")
    await dm("/fight add creature:Barracuda encounter:Kelp")
    listing = await dm("/fight prepared")
    assert (await dm.press(listing, "Rehearse Kelp")).headline.startswith("Kelp:")
    await dm.refused("/odds target:kelp", "/fight rehearse name:Kelp")
    assert "rehearse" not in await ann("/odds target:Kelp")
    assert "Kelp (prepared)" in await dm.suggested("fight rehearse", "warm_up")
    await dm("/fight prepared drop:Kelp")
    await dm.refused(dm.press(listing, "Rehearse Kelp"), "started, dropped or changed")


async def test_what_cannot_be_played_truthfully_is_refused(table, dm):
    await dm.refused("/fight rehearse name:Shark", "There is no party yet")
    await table.ann("/character add name:Pip thac0:20")
    await table.ann.refused("/fight rehearse name:Nonsense", "Only the DM can rehearse")
    await dm.refused("/fight rehearse name:Shark", "Pip has no hit points or AC")
    await dm("/character edit character:Pip hp:5 ac:9")
    await dm.refused("/fight rehearse", "There is no fight in this channel")
    await dm.refused("/fight rehearse name:Shark warm_up:Baracuda", "Did you mean Barracuda")
    await dm.refused("/fight rehearse name:7 sahuagn", "Did you mean Sahuagin")
    assert "option" not in await dm.refused("/fight rehearse name:Blob: HD 3", "Missing: AC.")
    await dm.refused("/fight rehearse name:Shark warm_up:20d20 sharks", "How many?")
    await dm("/fight add creature:Shark ally:true encounter:Shark")
    await dm.refused("/fight rehearse name:Shark", "both a prepared encounter and a creature")
    await dm.refused("/fight rehearse name:Shark (prepared)", "Shark has no foes")
    await dm("/fight start")
    await dm.refused("/fight rehearse", "This fight has no foes")
    await dm("/damage amount:5 on:Pip")
    await dm.refused("/fight rehearse name:2 sharks", "Everyone is down")


@pytest.mark.usefixtures("few_plays")
async def test_the_offline_tables_welcome_rehearses_its_fight(table, dm):
    await session.lay_table(table.server, table.dice.script)
    card = await details(dm, re.search(r"/fight rehearse", session.WELCOME)[0])
    assert card.headline.startswith("The reef: ") and "Odile falls in" in card
    assert "Starting under: Water breathing." in card


@pytest.mark.usefixtures("few_plays")
async def test_the_card_says_who_starts_down_what_cannot_be_harmed_and_that_only_a_note_was_left_out(ann, bob, dm):
    await bob("/character add name:Odile class:cleric level:5 ac:4 hp:20")
    await dm("/damage amount:25 on:Odile")
    card = await dm("/fight rehearse name:sea hag")
    assert "Already down: Odile" in card
    card = await dm.press(card, "Details")
    assert "Odile starts down" in card and "Harmed by nobody's weapon in hand: Sea hag." in card
    assert "the note on Gaze" in card
    await dm.refused("/fight rehearse name:500 sharks", "name:")
    assert (await dm("/fight rehearse name:2 sahaugin")).text.endswith("Did you mean Sahuagin?")


@pytest.mark.usefixtures("few_plays")
async def test_a_fight_that_could_be_played_only_once_gets_no_verdict(ann, dm, monkeypatch):
    monkeypatch.setattr("bot.cogs.rehearsal.plays.MOST_WORK", 1)
    card = await dm("/fight rehearse name:Sprat: AC 9; HD 1/2; D 1d2")
    assert card.headline == "Sprat: too large to judge" and "Played 1 time, so ±80 points" in card


async def test_start_begins_the_fight_that_was_rehearsed(table, ann, dm, understudy):
    await dm("/fight add creature:Shark encounter:Reef")
    assert not (await dm.press(await dm("/fight rehearse name:Reef"), "Start")).private
    assert "Shark" in table.board and "Reef" not in await dm("/fight prepared")
    card = await dm("/fight rehearse name:2 eels: AC 9; hp 77")
    await dm.refused(dm.press(card, "Start"), "already running")
    await dm("/fight end")
    await dm.press(card, "Start")
    assert "Eel 2" in table.board and "77" not in table.seen_by(ann)
    await dm("/dm undo")
    await dm.refused("/fight rehearse", "There is no fight")


async def test_details_are_those_of_their_own_card_while_it_is_recent(ann, dm, understudy):
    cards = [await dm(f"/fight rehearse name:{number} sharks") for number in range(2, 8)]
    assert (await dm.press(cards[1], "Details")).headline == "3 × Shark: the details"
    for label in ("Details", "Start"):
        await dm.refused(dm.press(cards[0], label), "no longer have that rehearsal")


@pytest.mark.usefixtures("few_plays")
async def test_the_card_says_whether_spells_were_spent(bob, dm):
    await bob("/character add name:Ilse class:mage level:1 ac:9 hp:4")
    assert "with no spells, since none are listed." in await dm("/fight rehearse", name=MINNOW)
    await bob("/character edit character:Ilse spells:magic missile")
    assert "with the party spending its spells." in await dm("/fight rehearse", name=MINNOW)
