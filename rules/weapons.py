"""Weapons, and their catalogue: 2nd-edition figures, but the scimitar's and the punch's speeds follow Drag."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType

from rules.dice import Dice
from rules.errors import RulesError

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


def _listed(name: str, speed: int, kind: Kind, damage: str, large: str, use: Use = Use.MELEE) -> Weapon:
    return Weapon(name, speed, kind, Dice(damage), Dice(large), use)


WEAPONS: tuple[Weapon, ...] = (
    _listed("Dagger", 2, Kind.PIERCE, "1d4", "1d3"),
    _listed("Dirk", 2, Kind.PIERCE, "1d4", "1d3"),
    _listed("Knife", 2, Kind.PIERCE, "1d3", "1d2"),
    _listed("Stiletto", 2, Kind.PIERCE, "1d3", "1d2"),
    _listed("Main-gauche", 2, Kind.PIERCE, "1d4", "1d3"),
    _listed("Gaff", 2, Kind.PIERCE, "1d4", "1d3"),
    _listed("Short sword", 3, Kind.PIERCE, "1d6", "1d8"),
    _listed("Long sword", 5, Kind.PIERCE, "1d8", "1d12"),
    _listed("Broad sword", 5, Kind.PIERCE, "2d4", "1d6+1"),
    _listed("Bastard sword (one-handed)", 6, Kind.PIERCE, "1d8", "1d12"),
    _listed("Bastard sword (two-handed)", 8, Kind.PIERCE, "2d4", "2d8"),
    _listed("Two-handed sword", 10, Kind.PIERCE, "1d10", "3d6"),
    _listed("Claymore", 8, Kind.PIERCE, "2d4", "2d8"),
    _listed("Rapier", 4, Kind.PIERCE, "1d6+1", "1d8+1"),
    _listed("Katana (one-handed)", 4, Kind.PIERCE, "1d10", "1d12"),
    _listed("Wakizashi", 3, Kind.PIERCE, "1d8", "1d8"),
    _listed("Scimitar", 4, Kind.SLASH, "1d8", "1d8"),
    _listed("Falchion", 5, Kind.SLASH, "1d6+1", "2d4"),
    _listed("Cutlass", 5, Kind.SLASH, "1d6", "1d8"),
    _listed("Sabre", 4, Kind.SLASH, "1d6+1", "1d8+1"),
    _listed("Khopesh", 9, Kind.SLASH, "2d4", "1d6"),
    _listed("Hand axe", 4, Kind.SLASH, "1d6", "1d4"),
    _listed("Battle axe", 7, Kind.SLASH, "1d8", "1d8"),
    _listed("Sickle", 4, Kind.SLASH, "1d4+1", "1d4"),
    _listed("Spear", 6, Kind.PIERCE, "1d6", "1d8"),
    _listed("Long spear (one-handed)", 8, Kind.PIERCE, "1d8", "1d8+1"),
    _listed("Javelin", 4, Kind.PIERCE, "1d6", "1d6"),
    _listed("Trident", 7, Kind.PIERCE, "1d6+1", "3d4"),
    _listed("Harpoon", 7, Kind.PIERCE, "2d4", "2d6"),
    _listed("Awl pike", 13, Kind.PIERCE, "1d6", "1d12"),
    _listed("Halberd", 9, Kind.PIERCE, "1d10", "2d6"),
    _listed("Military fork", 7, Kind.PIERCE, "1d8", "2d4"),
    _listed("Partisan", 9, Kind.PIERCE, "1d6", "1d6+1"),
    _listed("Ranseur", 8, Kind.PIERCE, "2d4", "2d4"),
    _listed("Glaive", 8, Kind.SLASH, "1d6", "1d10"),
    _listed("Bardiche", 9, Kind.SLASH, "2d4", "2d6"),
    _listed("Footman's pick", 7, Kind.SLASH, "1d6+1", "2d4"),
    _listed("Horseman's pick", 5, Kind.SLASH, "1d4+1", "1d4"),
    _listed("Quarterstaff", 4, Kind.STAFF, "1d6", "1d6"),
    _listed("Club", 4, Kind.CRUSH, "1d6", "1d3"),
    _listed("Belaying pin", 4, Kind.CRUSH, "1d3", "1d3"),
    _listed("Warhammer", 4, Kind.CRUSH, "1d4+1", "1d4"),
    _listed("Footman's mace", 7, Kind.CRUSH, "1d6+1", "1d6"),
    _listed("Horseman's mace", 6, Kind.CRUSH, "1d6", "1d4"),
    _listed("Footman's flail", 7, Kind.CRUSH, "1d6+1", "2d4"),
    _listed("Horseman's flail", 6, Kind.CRUSH, "1d4+1", "1d4+1"),
    _listed("Morning star", 7, Kind.CRUSH, "2d4", "1d6+1"),
    _listed("Whip", 8, Kind.SLASH, "1d2", "1"),
    _listed(FISTS, 1, Kind.CRUSH, "1d2", "1d2"),
    _listed("Dart", 2, Kind.PIERCE, "1d3", "1d2", Use.THROWN),
    _listed("Short bow", 7, Kind.PIERCE, "1d6", "1d6", Use.MISSILE),
    _listed("Long bow (flight arrow)", 8, Kind.PIERCE, "1d6", "1d6", Use.MISSILE),
    _listed("Long bow (sheaf arrow)", 8, Kind.PIERCE, "1d8", "1d8", Use.MISSILE),
    _listed("Composite long bow (flight arrow)", 7, Kind.PIERCE, "1d6", "1d6", Use.MISSILE),
    _listed("Daikyu", 7, Kind.PIERCE, "1d8", "1d6", Use.MISSILE),
    _listed("Hand crossbow", 5, Kind.PIERCE, "1d3", "1d2", Use.MISSILE),
    _listed("Light crossbow", 7, Kind.PIERCE, "1d4", "1d4", Use.MISSILE),
    _listed("Heavy crossbow", 10, Kind.PIERCE, "1d4+1", "1d6+1", Use.MISSILE),
    _listed("Sling (bullet)", 6, Kind.CRUSH, "1d4+1", "1d6+1", Use.MISSILE),
    # The book gives a net no kind. As a slashing weapon, it drags by its plain speed factor.
    _listed("Net", 10, Kind.SLASH, "0", "0", Use.THROWN),
    # It moves through the water as a punch does. A monk's deals the damage of their level.
    _listed(OPEN_HAND, 1, Kind.CRUSH, "1d2", "1d2"),
)

WEAPON_ALIASES: Mapping[str, str] = MappingProxyType(
    {
        "2h sword": "Two-handed sword",
        "2-handed sword": "Two-handed sword",
        "two-hander": "Two-handed sword",
        "greatsword": "Two-handed sword",
        "bastard sword": "Bastard sword (one-handed)",
        "katana": "Katana (one-handed)",
        "long spear": "Long spear (one-handed)",
        "saber": "Sabre",
        "hatchet": "Hand axe",
        "hand ax": "Hand axe",
        "battle ax": "Battle axe",
        "pike": "Awl pike",
        "pick": "Footman's pick",
        "staff": "Quarterstaff",
        "hammer": "Warhammer",
        "mace": "Footman's mace",
        "flail": "Footman's flail",
        "fist": FISTS,
        "fists": FISTS,
        "unarmed": FISTS,
        "open hands": OPEN_HAND,
        "long bow": "Long bow (flight arrow)",
        "composite bow": "Composite long bow (flight arrow)",
        "composite long bow": "Composite long bow (flight arrow)",
        "daikyuu": "Daikyu",
        "sling": "Sling (bullet)",
    }
)
"""Other names in common use, and the weapon that each means."""


def _key(name: str) -> str:
    return re.sub(r"\W", "", name.casefold())


_BY_KEY = {_key(listed.name): listed for listed in WEAPONS}
_BY_KEY |= {_key(alias): _BY_KEY[_key(name)] for alias, name in WEAPON_ALIASES.items()}


def weapon(name: str) -> Weapon:
    """Returns the catalogue's weapon of that name or alias, whatever the case, spacing and punctuation.

    It raises `RulesError` if there is none.
    """
    try:
        return _BY_KEY[_key(name)]
    except KeyError:
        raise RulesError(f"The catalogue has no weapon called {name}.") from None
