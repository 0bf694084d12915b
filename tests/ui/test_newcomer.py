"""What a newcomer is told after a slip, and the manual's first examples."""

import re
from pathlib import Path

import pytest

from bot import names


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("/attack character:Garth ac:3 weapon:tridnet", "Trident"),
        ("/attack character:Garth ac:3 weapon:dager", "Dagger"),
        ("/character add name:Pip class:figther level:3", "fighter"),
        ("/damage amount:1 on:Sahaugin 2", "Sahuagin 2"),
        ("/attack character:Garth target:Sahaugin 2", "Sahuagin 2"),
    ],
)
async def test_a_clear_match_is_offered_alone(dm, fight, line, meant):
    await dm("/fight add creature:Sahuagin count:7")
    await dm.refused(line, f"Did you mean {meant}?")


def test_names_that_are_about_as_close_are_all_offered():
    assert names.nearest("Shrak", ["Shark 1", "Shark 10", "Garth"]) == " Did you mean Shark 1 or Shark 10?"


async def test_a_bad_amount_of_healing_mentions_full(dm, ann):
    await dm.refused("/heal amount:ful on:Garth", "give full")


async def test_the_manuals_rest_heals_a_wounded_party(dm, ann):
    manual = (Path(__file__).parents[2] / "docs/dm.md").read_text(encoding="utf-8")
    await dm("/character edit character:Garth hp:20")
    await dm("/damage amount:4 on:Garth")
    rest = await dm(re.search(r"Rest the party.*`(.*)`", manual)[1])
    assert not rest.private and "17/20" in rest
