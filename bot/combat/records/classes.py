"""The notation in which a sheet keeps its classes, its rate of attacks and its saves.

A sheet keeps a class and a level. Several classes that share a level are kept as `fighter/thief` with that level. Where
their levels differ, the class holds them, as in `fighter 4/mage 5`, and the level is empty. Any other text is a label.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from bot import limits
from bot.words import fold
from rules import CLASSES, ClassLevel, SaveKind

HIGHEST_LEVEL = 100
MOST_CLASSES = 4

SPELLINGS = {name: name for name in CLASSES} | {"mu": "magic-user", "magicuser": "magic-user"}
CLASS_NAMES = SPELLINGS | {
    **dict.fromkeys(("f", "ftr", "man-at-arms", "woman-at-arms"), "fighter"),
    **dict.fromkeys(("c", "cl", "clr", "priestess"), "cleric"),
    **dict.fromkeys(("t", "th", "thf", "thieves"), "thief"),
    **dict.fromkeys(("d", "dr", "drd", "dru"), "druid"),
    **dict.fromkeys(("i", "ill"), "illusionist"),
    **dict.fromkeys(("a", "asn"), "assassin"),
    **dict.fromkeys(("rgr", "rng"), "ranger"),
    "brd": "bard",
    "m-u": "magic-user",
    "mnk": "monk",
    "pal": "paladin",
    "pr": "priest",
    "wiz": "wizard",
}
"""The class that each name or abbreviation stands for, on a sheet or in a stat line."""
UNCLEAR_LETTERS = ("b", "m", "p", "r", "w")
"""Each is the letter of two classes, such as mage and monk, or ranger and rogue."""
_ONE_CLASS = re.compile(r"(?P<name>[a-z][a-z -]*?)\.? ?(?P<level>[0-9]{1,3})?")
_LEVELS_AT_THE_END = re.compile(r"(?P<names>[^0-9()]+?) ?(\()?(?P<levels>[0-9]{1,3}(?: ?/ ?[0-9]{1,3})+)(?(2)\))")

_WORST_SAVE = 30
_RATE = re.compile(r"[0-9]{1,2}(/[12]|\.[05])?")


class Written(NamedTuple):
    """What a class's text says. A label names nothing, and the levels are either all there or all missing."""

    names: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()


def _parts(text: str) -> list[str]:
    """Split a text into classes, each with its level, also where the levels follow them all, as in `f/t 5/6`."""
    if match := _LEVELS_AT_THE_END.fullmatch(text):
        names, levels = match["names"].split("/"), match["levels"].split("/")
        if len(names) == len(levels):
            return [f"{name.strip()} {level.strip()}" for name, level in zip(names, levels, strict=True)]
    return text.split("/")


@lru_cache(maxsize=1024)
def read_classes(text: str | None) -> Written:
    names, levels = [], []
    for part in _parts(fold(text or "")):
        match = _ONE_CLASS.fullmatch(part.strip())
        if match is None:
            return Written()
        key = match["name"].replace(" ", "-")
        name = CLASS_NAMES.get(key)
        if name is None or name in names:
            return Written()
        names.append(name)
        if match["level"]:
            levels.append(int(match["level"]))
    if len(names) > MOST_CLASSES or len(levels) not in (0, len(names)) or max(levels, default=0) > HIGHEST_LEVEL:
        return Written()
    return Written(tuple(names), tuple(levels))


@lru_cache(maxsize=1024)
def with_levels(text: str | None, level: int | None) -> tuple[ClassLevel, ...]:
    """Return the classes that a sheet's class and level stand for."""
    names, levels = read_classes(text)
    # Release 1.0 kept "Fighter 7" as a label, so a level beside it is the one that was kept up to date. An upgrade
    # cannot split such a label, since the class and the level have separate entries, which are undone separately.
    if level is not None and (not levels or len(names) == 1):
        levels = (level,) * len(names)
    return tuple(map(ClassLevel, names, levels))


def in_words(classes: Sequence[ClassLevel]) -> str:
    return "/".join(f"{each.name.capitalize()} {each.level}" for each in classes)


def as_kept(classes: Sequence[ClassLevel]) -> tuple[str, int | None]:
    """Return the class and the level that a sheet keeps for these classes."""
    if len({each.level for each in classes}) == 1:
        return "/".join(each.name for each in classes), classes[0].level
    return in_words(classes).lower(), None


def checked_rate(typed: str) -> str:
    plain = re.sub(r" ?/ ?", "/", fold(typed)).replace(",", ".")
    if not _RATE.fullmatch(plain) or not 0 < Fraction(plain) <= limits.STRIKES_IN_A_ROUTINE:
        raise ValueError(f"write whole or half attacks a round, from 1/2 to {limits.STRIKES_IN_A_ROUTINE}, like 3/2")
    return str(Fraction(plain))


def checked_saves(typed: str) -> str:
    parts = re.split(r" ?[/,] ?| ", fold(typed))
    figures = [int(part) for part in parts if re.fullmatch(r"[0-9]{1,2}", part) and 1 <= int(part) <= _WORST_SAVE]
    if not len(parts) == len(figures) == len(SaveKind):
        raise ValueError(f"write five numbers from 1 to {_WORST_SAVE}, like 10/12/11/12/13, for {', '.join(SaveKind)}")
    return "/".join(map(str, figures))
