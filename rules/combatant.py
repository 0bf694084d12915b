"""Whoever fights, reduced to what the rules ask about."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum

from rules.effects import Effect, Trait, distinct


class Style(StrEnum):
    """A fighting style says how much at home someone is in the water.

    `UNDERWATER` halves the penalties for a weapon's speed and `SUPERIOR` removes them. Neither has to adapt.
    """

    NONE = "none"
    UNDERWATER = "underwater"
    SUPERIOR = "superior"


@dataclass(frozen=True, slots=True)
class Combatant:
    """A combatant is a character or a foe, reduced to what the rules ask about.

    `strength` is text such as `16` or `18/76`, and an ability of None adjusts nothing. `swings` is the tally of
    successful swings so far. A `foe` never has to adapt.
    """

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
    _: KW_ONLY
    effects: tuple[Effect, ...] = ()
    """Of two with the same name, only the later counts."""
    skill_damage: int = 0
    """A class or skill bonus to damage, specialisation aside."""
    skill_initiative: int = 0
    """A class or skill bonus to initiative, Dexterity aside."""
    weapon_damage: int = 0
    """A class bonus to the damage of weapons, but not of bare hands, as a monk has."""

    def has(self, trait: Trait) -> bool:
        """Says whether any of their effects gives them this trait."""
        return any(trait in effect.traits for effect in distinct(self.effects))

    @property
    def new_to_water(self) -> bool:
        """Says whether adaptation concerns them at all. It does unless they are a foe or have a style."""
        return self.style == Style.NONE and not self.foe
