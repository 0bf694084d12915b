"""What a weapon is to these rules."""

from dataclasses import dataclass
from enum import StrEnum

from rules.dice import Dice

FISTS = "Punch"
OPEN_HAND = "Open hand"


class Kind(StrEnum):
    """A kind says how a weapon moves through the water. One that can stab is taken to stab."""

    PIERCE = "pierce"
    SLASH = "slash"
    CRUSH = "crush"
    STAFF = "staff"


class Use(StrEnum):
    """A use says how a weapon reaches its target, which decides the ability that adjusts it."""

    MELEE = "melee"
    THROWN = "thrown"
    """Only ever thrown, like a dart. It still takes Strength."""
    MISSILE = "missile"
    """A bow, crossbow or sling, which takes Dexterity instead of Strength."""
    NATURAL = "natural"


@dataclass(frozen=True, slots=True)
class SecondBonus:
    """A second bonus is the `magic` that a weapon has against one kind or type of `foe`, in place of its own."""

    foe: str
    magic: int


@dataclass(frozen=True, slots=True)
class Weapon:
    """A weapon holds the figures that these rules need.

    `speed` is its speed factor, and `damage_large` its damage against large targets. `magic` is added to hit and to
    damage. `specialised` says that its wielder gains +1 to hit and +2 damage with it. `against` counts only in an
    attack that says so.
    """

    name: str
    speed: int
    kind: Kind
    damage: Dice
    damage_large: Dice
    use: Use = Use.MELEE
    magic: int = 0
    specialised: bool = False
    against: SecondBonus | None = None

    @property
    def strikes(self) -> int:
        """Returns the number of rolls in one attack. A punch has one for each fist, and all else has one."""
        return 2 if self.name == FISTS else 1

    @property
    def unarmed(self) -> bool:
        """Says whether it is fists or the open hand, which are always ready."""
        return self.name in (FISTS, OPEN_HAND)

    @property
    def ranged(self) -> bool:
        """Says whether the weapon is shot or only ever thrown."""
        return self.use in (Use.THROWN, Use.MISSILE)

    @property
    def can_stab(self) -> bool:
        """Says whether the weapon pierces and is not ranged."""
        return self.kind == Kind.PIERCE and not self.ranged

    def __str__(self) -> str:
        return f"{self.name} {self.magic:+d}" if self.magic else self.name


def natural_weapon(name: str, damage: Dice, kind: Kind = Kind.PIERCE) -> Weapon:
    """Returns a claw, bite or tail, with speed factor 1 and the same `damage` against targets of any size."""
    return Weapon(name, 1, kind, damage, damage, Use.NATURAL)
