"""What a weapon is to these rules."""

from dataclasses import dataclass
from enum import StrEnum

from rules.dice import Dice

FISTS = "Punch"


class Kind(StrEnum):
    """How a weapon moves through the water. One that can stab is taken to stab."""

    PIERCE = "pierce"
    SLASH = "slash"
    CRUSH = "crush"
    STAFF = "staff"


class Use(StrEnum):
    MELEE = "melee"
    THROWN = "thrown"
    """Only ever thrown, like a dart. It still takes Strength."""
    MISSILE = "missile"
    """A bow, crossbow or sling, which takes Dexterity instead of Strength."""
    NATURAL = "natural"


@dataclass(frozen=True, slots=True)
class Weapon:
    name: str
    speed: int
    kind: Kind
    damage: Dice
    damage_large: Dice
    use: Use = Use.MELEE
    magic: int = 0
    specialised: bool = False

    @property
    def strikes(self) -> int:
        """The rolls in one attack: a punch is one for each fist."""
        return 2 if self.name == FISTS else 1

    @property
    def ranged(self) -> bool:
        return self.use in (Use.THROWN, Use.MISSILE)

    @property
    def can_stab(self) -> bool:
        return self.kind == Kind.PIERCE and not self.ranged

    def __str__(self) -> str:
        return f"{self.name} {self.magic:+d}" if self.magic else self.name


def natural_weapon(name: str, damage: Dice, kind: Kind = Kind.PIERCE) -> Weapon:
    """A claw, bite or tail. All have speed factor 1."""
    return Weapon(name, 1, kind, damage, damage, Use.NATURAL)
