"""Whom the bot picks when nobody has named a target."""

from bot.combat import targeting
from tests.combat.scenes import Arena, character, foe


def test_a_monk_with_no_typed_ac_is_picked_like_anyone_else_and_one_with_no_ac_at_all_is_not():
    monk = character("Lin", character_class="monk", ac=None)
    arena = Arena(foe("Shark"), monk, character("Garth"), character("Porter", ac=None))
    picked = targeting.standing_opponents(arena, arena.fight, arena["Shark"])
    assert [who.name for who in picked] == ["Lin", "Garth"]
