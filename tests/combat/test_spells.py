"""Sleep's bands of hit dice, and whom a rehearsed caster aims at."""

import pytest

from bot.cogs.rehearsal import autoplay
from bot.combat import effects, spells
from rules import HitDice
from tests.combat.scenes import Arena, character, foe


def asleep_after(hit_dice, *casts):
    foes = [foe(f"Foe {number}", hit_dice=HitDice(dice)) for number, dice in enumerate(hit_dice)]
    arena = Arena(character("Mage", character_class="mage"), foes)
    sleep = spells.as_listed(arena, arena["Mage"], "Sleep")
    for dice in casts:
        arena.do(lambda: spells.cast(arena, arena["Mage"], sleep, foes), *dice)
    return [str(who.hit_dice) for who in foes if effects.borne_by(arena, who)]


@pytest.mark.parametrize(
    ("band", "highest", "most"),
    [
        (("1/2", "1"), (4, 4, 4, 4), 16),
        (("1+1", "2"), (4, 4), 8),
        (("2+1", "3"), (4,), 4),
        (("3+1", "4"), (2,), 2),
        (("4+1", "4+4"), (2,), 1),
    ],
)
def test_each_band_has_its_dice_and_the_weakest_fall_first(band, highest, most):
    weakest, strongest = band
    assert asleep_after([strongest] * 17 + [weakest], highest) == [strongest] * (most - 1) + [weakest]


def test_each_band_is_rolled_for_itself_and_the_last_may_catch_nobody():
    assert asleep_after(["5", "4+1", "3", "3", "1"], (1, 1, 1, 1, 1, 1)) == ["3", "1"]


def test_a_second_sleep_takes_those_who_are_awake():
    assert asleep_after(["3"] * 5, (2,), (2,)) == ["3"] * 4


@pytest.mark.parametrize(
    ("caster", "spell", "reached"),
    [
        ("cleric", "Hold person", 3),
        ("mage", "Hold person", 4),
        ("mage", "Slow", 6),
        ("mage", "Sleep", 9),
        ("mage", "Haste", 2),
    ],
)
def test_a_rehearsal_aims_at_as_many_as_the_spell_reaches(caster, spell, reached):
    who = character("Caster", character_class=caster, level=6, spells=(spell,))
    arena = Arena(who, character("Friend"), [foe(f"Foe {number}") for number in range(9)])
    assert len(autoplay.choose(arena, arena.fight, who).targets) == reached
