"""Whoever fights, reduced to what the rules ask about."""

from dataclasses import dataclass
from enum import StrEnum


class Style(StrEnum):
    NONE = "none"
    UNDERWATER = "underwater"
    SUPERIOR = "superior"


@dataclass(frozen=True, slots=True)
class Combatant:
    thac0: int
    strength: str | None = None
    dexterity: int | None = None
    skill_hit: int = 0
    """A class or skill bonus to hit, specialisation aside."""
    skill_ac: int = 0
    """The part of the land AC that is due to dodge or class, Dexterity aside."""
    style: Style = Style.NONE
    swings: int = 0
    in_water: bool = True
    foe: bool = False

    @property
    def new_to_water(self) -> bool:
        """Whether adaptation concerns them at all."""
        return self.style == Style.NONE and not self.foe
