"""The foot of an attack card: the tally, and what a step changes for the weapon in hand."""

import rules
from bot.models.attacks import AttackRoll
from bot.models.phrases import tally
from bot.names import counted
from bot.render.text import bar, escape
from rules import Cause, Weapon, to_hit, total

_DAGGER = rules.weapon("dagger")


def _water_penalty(roll: AttackRoll, weapon: Weapon) -> int:
    """Adaptation and drag together, as the next roll with this weapon will have them."""
    lines = to_hit(roll.attack_with(weapon).after(roll.swings_after))
    return total(line for line in lines if line.cause in (Cause.ADAPTATION, Cause.DRAG))


def _drag_left(roll: AttackRoll) -> list[str]:
    weapon = roll.strikes[-1].weapon
    penalty = _water_penalty(roll, weapon)
    if penalty == roll.house.penalty(roll.swings_after):
        return []
    line = f"The {escape(weapon.name.lower())}'s drag keeps you at {penalty}"
    with_dagger = _water_penalty(roll, _DAGGER)
    return [f"{line}; a dagger would be at {with_dagger}." if with_dagger > penalty else f"{line}."]


def learning_lines(roll: AttackRoll) -> list[str]:
    house, swings, name = roll.house, roll.swings_after, escape(roll.attacker_name)
    to_go = house.swings_to_next_step(swings)
    count = f"{bar(house, swings)} {tally(house, swings)}".strip()
    ahead = f"{counted(to_go, 'more swing')} to the next step" if to_go else "fully adapted"
    if not roll.steps_gained:
        return [f"{count} · {ahead}"]
    if not to_go:
        return [f"🌊 **{name} has found their sea legs!**", f"{count} · {ahead}", *_drag_left(roll)]
    steps = "a step" if roll.steps_gained == 1 else f"{roll.steps_gained} steps"
    return [f"⭐ **{name} gains {steps}!**", count, f"Adaptation is now {house.penalty(swings)}.", *_drag_left(roll)]
