"""Labelled modifiers: the one list behind every total and every explanation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter


class Cause(StrEnum):
    """A cause says why a modifier applies, so that code need not read its label."""

    STRENGTH = "strength"
    DEXTERITY = "dexterity"
    MAGIC = "magic"
    SKILL = "skill"
    SPECIALISATION = "specialisation"
    SITUATION = "situation"
    STABBING = "stabbing"
    MINIMUM = "minimum"
    CARRY_OVER = "carry_over"
    ADAPTATION = "adaptation"
    DRAG = "drag"
    STYLE = "style"
    SLOWED = "slowed"
    DEPTH = "depth"
    SURFACE = "surface"
    HALF_DAMAGE = "half_damage"
    SPEED = "speed"
    READYING = "readying"
    HOUSE_RULE = "house_rule"
    EFFECT = "effect"
    NO_DODGING = "no_dodging"
    BACKSTAB = "backstab"
    CAP = "cap"
    SPELL = "spell"
    DEFENCE = "defence"
    POWER = "power"
    SET_BY_HAND = "set_by_hand"
    WISDOM = "wisdom"


_WATER = frozenset(
    {
        Cause.ADAPTATION,
        Cause.DRAG,
        Cause.STYLE,
        Cause.SLOWED,
        Cause.DEPTH,
        Cause.SURFACE,
        Cause.HALF_DAMAGE,
        Cause.SPEED,
        Cause.READYING,
        Cause.CAP,
    }
)


@dataclass(frozen=True, slots=True)
class Modifier:
    """A modifier is one line of a sum: its `value`, a `label` for players to read, and its `cause`."""

    value: int
    label: str
    cause: Cause

    @property
    def from_water(self) -> bool:
        """Says whether the line would vanish on dry land."""
        return self.cause in _WATER

    def __str__(self) -> str:
        return f"{self.value:+d} {self.label}"


_VALUE: Callable[[Modifier], int] = attrgetter("value")


def total(modifiers: Iterable[Modifier]) -> int:
    """Returns the sum of the modifiers' values."""
    return sum(map(_VALUE, modifiers))


def significant(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Returns the modifiers without the lines that add nothing."""
    return tuple(modifier for modifier in modifiers if modifier.value)
