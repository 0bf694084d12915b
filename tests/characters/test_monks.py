"""The monk."""

from fractions import Fraction

import pytest

import rules
from rules import ClassLevel, Edition


@pytest.fixture
async def monk(bob):
    await bob("/character add name:Ysmay class:monk level:9 hp:30 strength:17")
    return bob


@pytest.mark.parametrize(
    ("level", "thac0", "ac", "attacks", "hand", "bonus"),
    [(1, 20, 10, 1, "1d3", 0), (5, 18, 7, 1, "1d6+1", 2), (14, 12, -1, 3, "3d6+1", 7), (30, 10, -3, 4, "6d6", 8)],
)
def test_the_figures_of_a_level(level, thac0, ac, attacks, hand, bonus):
    classes = [ClassLevel("Monk", level)]
    assert rules.as_a_monk(classes) == (thac0, ac, attacks, rules.Dice(hand), bonus)
    assert {rules.best_thac0(classes, edition) for edition in Edition} == {thac0}
    assert rules.saving_throws(classes) == rules.saving_throws([ClassLevel("thief", level)])
    assert [rules.attack_rate(classes, rules.weapon(name)) for name in ("open hand", "spear")] == [Fraction(attacks), 1]
    assert rules.backstab_multiplier(classes) == 0


async def test_a_monk_needs_no_ac_and_no_weapon(monk, dm):
    status = await monk("/status")
    assert "THAC0 16" in status and "Open hand · 2d6+1 damage, halved" in status and "2 attacks a round" in status
    assert "AC 7" in status and "3 on land" in status and "The DM rules on stunning" in status
    await monk("/character position place:dry")
    assert "Ysmay hits AC 5 for 8" in await monk("/attack ac:5", 11, 3, 4)
    assert "misses" in await monk("/attack ac:5", 10)


async def test_weapons_gain_the_levels_damage_and_nothing_from_strength(monk):
    await monk("/character position place:dry")
    assert "for 7" in (await monk("/attack ac:5 weapon:spear", 11, 3)).headline
    await monk("/character position place:water")
    assert "for 5" in (await monk("/attack ac:10 weapon:spear", 20, 3)).headline
    assert "no bonus from Strength" in await monk("/character edit character:Ysmay strength:18")


async def test_a_weak_monk_keeps_the_penalty(monk):
    assert "no bonus" not in await monk("/character edit character:Ysmay strength:5")
    assert "-2 Strength" in await monk("/status")


async def test_the_open_hand_and_the_ac_follow_the_level_unless_they_are_typed(monk):
    await monk("/character position place:dry")
    await monk("/character edit character:Ysmay level:12 dexterity:16")
    status = await monk("/status")
    assert "Open hand · 3d6 damage" in status and "AC -1" in status
    await monk("/character weapon weapon:open hand damage:1d4")
    await monk("/character edit character:Ysmay ac:2")
    assert "typed AC of 2 still wins" in await monk("/character edit character:Ysmay level:13")
    status = await monk("/status")
    assert "Open hand · 1d4 damage" in status and "AC 2" in status


async def test_one_tap_makes_both_attacks_even_where_only_stabbing_is_allowed(table, monk, dm):
    await dm("/dm setup weapons:stabbing")
    await dm("/fight start", 10)
    await dm("/fight add creature:Post ac:10 hp:99")
    panel = await monk.press(table.tracker, "My turn")
    assert "Open hand against Post, 2 times" in panel
    await monk.press(panel, "Attack", 20, 6, 5, 20, 2, 1)
    assert await table.stored("Post", "wounds") == 6 + 2
