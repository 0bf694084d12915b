"""What was rolled only for a rehearsal is rolled again in every play, and all else stays."""

from random import Random

import pytest

from bot.cogs.rehearsal.plays import set_up
from bot.combat.records.foes import PreparedGroup
from tests.rehearsal.test_same_as_play import stored_records
from tests.understudy import details


def plays(stage, foes):
    """The foes' hit points in each of 60 plays."""
    draw = Random(1)
    fights = (set_up(stage.records, foes, lambda sides: draw.randint(1, sides)) for _ in range(60))
    return {tuple(foe.hp for foe in sorted(fight.theirs, key=lambda foe: foe.id)) for fight in fights}


@pytest.mark.parametrize("option", ["name", "warm_up"])
async def test_only_what_was_left_to_dice_varies(ann, dm, understudy, option):
    for text, expected, said in (
        ("Eel: AC 9; HD 1", {(hp,) for hp in range(1, 9)}, "Eel: AC 9, hp 1d8, rolled for every play."),
        ("2 eels: AC 9; HD 1; hp 7", {(7, 7)}, "2 × Eel: AC 9, hp 7."),
        ("2 eels: AC 9; HD 1; hp 7, 3", {(7, 3)}, "2 × Eel: AC 9, hp 7, 3."),
        ("1d3 eels: AC 9; hp 7", {(7,), (7, 7), (7, 7, 7)}, "1d3 × Eel: AC 9, hp 7, rolled for"),
        ("Eel: AC 9; HD 1-1", {(hp,) for hp in range(1, 8)}, "hp 1d8-1, rolled for"),
    ):
        card = await details(dm, **{"name": "Shark", option: text})
        stage = understudy.stages[-1]
        assert plays(stage, stage.foes if option == "name" else stage.warm_up) == expected, text
        assert said in card and "rolled on" not in card


async def test_a_known_creature_rolls_its_own_dice(ann, dm, understudy):
    assert "5 × Giant crab: AC 3, hp 3d8, rolled for" in await details(dm, name="5 giant crabs")
    stage = understudy.stages[-1]
    rolled = plays(stage, stage.foes)
    assert len(rolled) == 60 and sum(map(sum, rolled)) / 300 == pytest.approx(13.5, abs=0.7)


async def test_a_prepared_or_running_fight_keeps_its_rolls(table, ann, dm, understudy):
    await dm("/fight add creature:1d6 sahuagin encounter:Reef")
    (prepared,) = (each.foes for each in await stored_records(table) if isinstance(each, PreparedGroup))
    for line in ("/fight rehearse name:Reef", "/fight start name:Reef"):
        await dm(line)
        await dm("/fight rehearse name:Reef")
        stage = understudy.stages[-1]
        assert plays(stage, stage.foes) == {prepared.hit_points}


async def test_what_the_dm_was_asked_about_holds_for_every_play(ann, dm, understudy):
    await dm.press(await dm("/fight rehearse name:20d20 eels: AC 9; hp 7"), "10")
    assert plays(understudy.stages[-1], understudy.stages[-1].foes) == {(7,) * 10}
    asked = await dm("/fight rehearse name:Gloomfin: AC 6; HD 3-4; D 1-8")
    assert "hp 3d8" in await dm.press(await dm.press(asked, asked.labels[0]), "Details")
