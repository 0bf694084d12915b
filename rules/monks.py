"""What a monk gains by level. The figures are OSRIC 3.0's."""

from typing import NamedTuple

from rules.dice import Dice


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
