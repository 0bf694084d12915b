"""Cards say what happened in a player's words, and leave out what cannot matter."""

import pytest

from bot.cogs.rehearsal.card import _character_line
from bot.cogs.rehearsal.plays import CharacterScore
from bot.words import numbered


def test_foes_of_each_kind_are_listed_together():
    assert numbered(["Shark 2", "Eel", "Shark 1", "Crab 4", "Shark 3", "Shark 5"]) == "Shark 1-3, 5, Eel, Crab 4"


@pytest.mark.parametrize(("in_rear", "where"), [(True, "from the rear"), (False, "here")])
def test_a_rehearsal_does_not_count_thousands_of_fights(in_rear, where):
    score = CharacterScore("Vladimir", 32, swings=1, in_rear=in_rear)
    assert _character_line(score, 200).endswith(f"and learns nothing {where}")


async def test_the_settings_are_sentences(table):
    settings = await table.dm("/dm setup")
    assert "sparring 0 is the most swings that a character can earn by sparring" in settings
    assert "credit anywhere: attacks earn swings in a fight or out of one" in settings


async def test_those_left_with_nobody_to_attack_are_not_in_the_headline(table):
    await table.ann("/character add name:Garth class:fighter level:1 hp:1 ac:10")
    await table.dm("/fight add creature:Eel count:3 ac:5 hp:5 thac0:10 damage:1d4 encounter:Reef")
    await table.dm("/fight start name:Reef")
    assert (await table.dm("/attack character:Eel 1-3", 20, 2)).headline == "Eel 1 hits for 2"
