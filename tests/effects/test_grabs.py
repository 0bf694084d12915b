"""A grab does not outlive the one who is held."""

from dataclasses import replace

from bot.combat.outcomes import Harm, Healing
from rules import Dice
from tests.combat.scenes import Arena, foe
from tests.combat.test_powers import CLAW, GRAB


def test_a_slain_ally_who_is_healed_is_no_longer_held():
    octopus = foe("Octopus", routine=(CLAW,), powers=(replace(GRAB, amount=Dice("2")),))
    arena = Arena(octopus, foe("Dolphin", ally=True))
    arena.tap(20)
    assert arena.effects_on("Dolphin") == ["Grabbed"]
    arena.happen(Harm(99), "Dolphin")
    assert arena.effects_on("Dolphin") == []
    arena.happen(Healing(5), "Dolphin")
    assert arena.effects_on("Dolphin") == []


async def test_a_character_who_is_raised_is_free_and_one_whose_death_is_undone_is_held(table, fight, dm):
    await dm("/fight edit creature:Shark powers:hit: Grabbed")
    await dm("/attack character:Shark target:Garth", 20, 1)
    await dm("/effect add name:Dead on:Garth")
    await dm("/dm undo")
    assert "Grabbed on Garth" in table.board
    await dm("/effect add name:Dead on:Garth")
    await dm("/effect remove name:Dead on:Garth")
    assert "Grabbed" not in table.board
