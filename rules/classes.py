"""What a class and a level give: THAC0, attacks a round, the backstab, a mariner's style and a monk's figures.

The monk's figures are OSRIC 3.0's.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

from rules.combatant import Combatant, Style
from rules.dice import Dice
from rules.effects import Trait
from rules.errors import RulesError
from rules.weapons import OPEN_HAND, Weapon

CLASSES: Mapping[str, str] = MappingProxyType(
    {
        **dict.fromkeys(("fighter", "paladin", "ranger", "mariner", "warrior"), "warrior"),
        **dict.fromkeys(("cleric", "druid", "priest"), "priest"),
        **dict.fromkeys(("thief", "assassin", "bard", "rogue"), "rogue"),
        **dict.fromkeys(("mage", "magic-user", "wizard", "illusionist"), "wizard"),
        "monk": "rogue",
    }
)
"""Each class, and the group whose tables it uses. A monk has a THAC0 table of their own, in both editions."""

# The levels at which the rate rises by half an attack. A specialist starts half an attack ahead.
_WARRIOR_RISES = (7, 13)
_FIRST_EDITION_RANGER_RISES = (8, 15)
_SPECIALIST_RISES = (0, 7, 13)


class MonkLevel(NamedTuple):
    """A monk's level gives a `thac0`, and an `ac` before Dexterity.

    With the open hand they have so many `attacks` a round, which deal `open_hand`. Weapons deal `weapon_damage` more.
    """

    thac0: int
    ac: int
    attacks: int
    open_hand: Dice
    weapon_damage: int


# From level 1 up.
_LEVELS = (
    MonkLevel(20, 10, 1, Dice("1d3"), 0),
    MonkLevel(20, 9, 1, Dice("1d4"), 1),
    MonkLevel(20, 8, 1, Dice("1d6"), 1),
    MonkLevel(18, 7, 1, Dice("1d6"), 2),
    MonkLevel(18, 7, 1, Dice("1d6+1"), 2),
    MonkLevel(18, 6, 1, Dice("1d6+1"), 3),
    MonkLevel(16, 5, 1, Dice("1d6+2"), 3),
    MonkLevel(16, 4, 1, Dice("2d6"), 4),
    MonkLevel(16, 3, 2, Dice("2d6+1"), 4),
    MonkLevel(14, 3, 2, Dice("2d6+1"), 5),
    MonkLevel(14, 2, 2, Dice("2d6+2"), 5),
    MonkLevel(14, 1, 2, Dice("3d6"), 6),
    MonkLevel(12, 0, 2, Dice("3d6+1"), 6),
    MonkLevel(12, -1, 3, Dice("3d6+1"), 7),
    MonkLevel(12, -1, 3, Dice("4d6"), 7),
    MonkLevel(10, -2, 4, Dice("5d6"), 8),
    MonkLevel(10, -3, 4, Dice("6d6"), 8),
)


def monk_level(level: int) -> MonkLevel:
    """Returns a monk's figures at that level. A level outside the table has those of its nearer end."""
    return _LEVELS[min(max(level, 1), len(_LEVELS)) - 1]


class Edition(StrEnum):
    """An edition of AD&D chooses which THAC0 tables are used."""

    FIRST = "1e"
    SECOND = "2e"


# From level 1 up.
# fmt: off
_THAC0 = {
    (Edition.FIRST, "priest"):
        (20, 20, 20, 18, 18, 18, 16, 16, 16, 14, 14, 14, 12, 12, 12, 10, 10, 10, 9, 9, 9),
    (Edition.FIRST, "rogue"):
        (21, 21, 21, 21, 19, 19, 19, 19, 16, 16, 16, 16, 14, 14, 14, 14, 12, 12, 12, 12, 10),
    (Edition.FIRST, "warrior"):
        (20, 20, 18, 18, 16, 16, 14, 14, 12, 12, 10, 10, 8, 8, 6, 6, 4, 4, 4, 4, 4),
    (Edition.FIRST, "wizard"):
        (21, 21, 21, 21, 21, 19, 19, 19, 19, 19, 16, 16, 16, 16, 16, 13, 13, 13, 13, 13, 11),
    (Edition.SECOND, "priest"):
        (20, 20, 20, 18, 18, 18, 16, 16, 16, 14, 14, 14, 12, 12, 12, 10, 10, 10, 8, 8),
    (Edition.SECOND, "rogue"):
        (20, 20, 19, 19, 18, 18, 17, 17, 16, 16, 15, 15, 14, 14, 13, 13, 12, 12, 11, 11),
    (Edition.SECOND, "warrior"):
        (20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1),
    (Edition.SECOND, "wizard"):
        (20, 20, 20, 19, 19, 19, 18, 18, 18, 17, 17, 17, 16, 16, 16, 15, 15, 15, 14, 14),
}
# fmt: on
_LEVEL_ZERO = {Edition.FIRST: 21, Edition.SECOND: 20}


class ClassLevel(NamedTuple):
    """A class level is one of a character's classes: its `name`, a key of `CLASSES` in any case, and their `level`."""

    name: str
    level: int

    @property
    def group(self) -> str:
        """Returns the group whose tables the class uses. An unknown class raises `RulesError`."""
        group = CLASSES.get(self.name.lower())
        if group is None:
            raise RulesError(f"The classes with a THAC0 table are {', '.join(CLASSES)}.")
        return group


def checked(classes: Iterable[ClassLevel]) -> list[ClassLevel]:
    """Returns the classes with their names in lower case, and refuses a negative level."""
    tidied = [ClassLevel(name.lower(), level) for name, level in classes]
    if any(each.level < 0 for each in tidied):
        raise RulesError("A level cannot be negative.")
    return tidied


def at_least_one(classes: Iterable[ClassLevel]) -> list[ClassLevel]:
    if tidied := checked(classes):
        return tidied
    raise RulesError("That needs a class and a level.")


def thac0(character_class: str, level: int, edition: Edition = Edition.FIRST) -> int:
    """Returns the total that a character of this class and level needs to hit AC 0.

    `character_class` is a key of `CLASSES`, in any case. A level beyond the table keeps its last figure. An unknown
    class or a negative level raises `RulesError`.
    """
    group = ClassLevel(character_class, level).group
    if level < 0:
        raise RulesError("A level cannot be negative.")
    if level and character_class.lower() == "monk":
        return monk_level(level).thac0
    table = _THAC0[edition, group]
    return table[min(level, len(table)) - 1] if level else _LEVEL_ZERO[edition]


def best_thac0(classes: Iterable[ClassLevel], edition: Edition = Edition.FIRST) -> int:
    """Returns the lowest THAC0 among a character's classes. It raises `RulesError` as `thac0` does, or for no class."""
    return min(thac0(name, level, edition) for name, level in at_least_one(classes))


def backstab_multiplier(classes: Iterable[ClassLevel]) -> int:
    """Returns what a backstab multiplies the weapon's roll by, from 2 to 5, or 0 for all but thieves and assassins."""
    levels = [level for name, level in checked(classes) if name in ("thief", "assassin")]
    return 2 + sum(max(levels) >= level for level in (5, 9, 13)) if levels else 0


def as_a_monk(classes: Iterable[ClassLevel]) -> MonkLevel | None:
    """Returns the figures that these classes have as a monk, or None if none of them is one."""
    return next((monk_level(level) for name, level in checked(classes) if name == "monk"), None)


def fighting_style(character_class: str | None, level: int | None, bought: Style = Style.NONE) -> Style:
    """Returns the better of a style that was `bought` and the one that a mariner's level brings.

    A mariner has the underwater style from level 3, and the superior one from level 7.
    """
    mariner_level = (level or 0) if (character_class or "").lower() == "mariner" else 0
    if mariner_level >= 7:
        return Style.SUPERIOR
    return Style.UNDERWATER if mariner_level >= 3 and bought == Style.NONE else bought


def _warrior_rate(warrior: ClassLevel, weapon: Weapon, edition: Edition) -> Fraction:
    rises: tuple[int, ...] = _WARRIOR_RISES
    if weapon.specialised:
        rises = _SPECIALIST_RISES
    elif warrior.name == "ranger" and edition == Edition.FIRST:
        rises = _FIRST_EDITION_RANGER_RISES
    return 1 + Fraction(sum(warrior.level >= level for level in rises), 2)


def attack_rate(classes: Iterable[ClassLevel], weapon: Weapon, edition: Edition = Edition.FIRST) -> Fraction:
    """Returns the attacks a round that the best of these classes has with this weapon, before any effect.

    Only a warrior in melee, and a monk with the open hand, can have more than 1.
    """
    known = checked(classes)
    rates = [_warrior_rate(each, weapon, edition) for each in known if CLASSES.get(each.name) == "warrior"]
    if weapon.name == OPEN_HAND and (monk := as_a_monk(known)):
        rates.append(Fraction(monk.attacks))
    return max(rates) if rates and not weapon.ranged else Fraction(1)


def attacks_in_round(rate: Fraction, round_number: int, who: Combatant) -> int:
    """Returns how many attacks `who` has in that round at this `rate`, once their effects double or halve it.

    Rounds count from 1, and part of an attack is taken early: 3/2 gives 2, 1, 2 and 1/2 gives 1, 0, 1.
    """
    if who.has(Trait.DOUBLE_ATTACKS):
        rate *= 2
    if who.has(Trait.HALF_ATTACKS):
        rate /= 2
    attacks, rounds = rate.as_integer_ratio()
    # Dividing the negatives rounds each total up.
    return -attacks * (round_number - 1) // rounds - -attacks * round_number // rounds
