"""A sheet's classes and levels, as people write them.

A sheet keeps a class and a level. Several classes that share a level are kept as `fighter/thief` with that level. Where
their levels differ, the class holds them, as in `fighter 4/mage 5`, and the level is empty. Any other text is a label.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.errors import InvalidOption
from bot.models import limits
from bot.names import fold, quoted
from rules import CLASSES, ClassLevel

HIGHEST_LEVEL = 100
MOST_CLASSES = 4
HOW_TO_WRITE = f"Write up to {MOST_CLASSES} different classes like Fighter 4/Mage 5, with a level for each or for none."

_SPELLINGS = {name: name for name in CLASSES} | {"mu": "magic-user", "magicuser": "magic-user"}
# M, P and R are left out, since each could be more than one class.
_ABBREVIATIONS = {
    **dict.fromkeys(("f", "ftr"), "fighter"),
    **dict.fromkeys(("c", "cl", "clr"), "cleric"),
    **dict.fromkeys(("t", "th", "thf"), "thief"),
    **dict.fromkeys(("d", "dru"), "druid"),
    **dict.fromkeys(("i", "ill"), "illusionist"),
    **dict.fromkeys(("man-at-arms", "woman-at-arms"), "fighter"),
    "a": "assassin",
    "m-u": "magic-user",
    "pal": "paladin",
    "rgr": "ranger",
    "wiz": "wizard",
}
_ONE_CLASS = re.compile(r"(?P<name>[a-z][a-z -]*?)\.? ?(?P<level>[0-9]{1,3})?")
_LEVELS_AT_THE_END = re.compile(r"(?P<names>[^0-9()]+?) ?(\()?(?P<levels>[0-9]{1,3}(?: ?/ ?[0-9]{1,3})+)(?(2)\))")


class Written(NamedTuple):
    """What a class's text says. A label names nothing, and the levels are either all there or all missing."""

    names: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()


def _parts(text: str) -> list[str]:
    """Each class with its own level, also where the levels follow them all, as in `f/t 5/6`."""
    if match := _LEVELS_AT_THE_END.fullmatch(text):
        names, levels = match["names"].split("/"), match["levels"].split("/")
        if len(names) == len(levels):
            return [f"{name.strip()} {level.strip()}" for name, level in zip(names, levels, strict=True)]
    return text.split("/")


@lru_cache(maxsize=1024)
def read(text: str | None) -> Written:
    names, levels = [], []
    for part in _parts(fold(text or "")):
        match = _ONE_CLASS.fullmatch(part.strip())
        if match is None:
            return Written()
        key = match["name"].replace(" ", "-")
        name = _SPELLINGS.get(key) or _ABBREVIATIONS.get(key)
        if name is None or name in names:
            return Written()
        names.append(name)
        if match["level"]:
            levels.append(int(match["level"]))
    if len(names) > MOST_CLASSES or len(levels) not in (0, len(names)) or max(levels, default=0) > HIGHEST_LEVEL:
        return Written()
    return Written(tuple(names), tuple(levels))


def checked_class(typed: str) -> str:
    if len(typed) > limits.NAME_LENGTH and not read(typed).names:
        raise ValueError(f"use 1 to {limits.NAME_LENGTH} characters")
    return _SPELLINGS.get(fold(typed).replace(" ", "-"), typed)


@lru_cache(maxsize=1024)
def with_levels(text: str | None, level: int | None) -> tuple[ClassLevel, ...]:
    names, levels = read(text)
    # The first release kept "Fighter 7" as a label, so a level beside it is the one that was kept up to date.
    if level is not None and (not levels or len(names) == 1):
        levels = (level,) * len(names)
    return tuple(map(ClassLevel, names, levels))


def in_words(classes: Sequence[ClassLevel]) -> str:
    return "/".join(f"{each.name.capitalize()} {each.level}" for each in classes)


def as_kept(classes: Sequence[ClassLevel]) -> tuple[str, int | None]:
    """The class and the level that a sheet keeps for these."""
    if len({each.level for each in classes}) == 1:
        return "/".join(each.name for each in classes), classes[0].level
    return in_words(classes).lower(), None


def after_edit(
    kept_class: str | None, kept_level: int | None, typed_class: str | None, typed_level: int | None
) -> tuple[str | None, int | None]:
    """The class and level to keep, once either or both have been typed over those that were kept."""
    if typed_class is None and typed_level is None:
        return kept_class, kept_level
    typed = read(typed_class)
    if typed.levels:
        if typed_level is not None and set(typed.levels) != {typed_level}:
            problem = f"{quoted(typed_class or '')} and level {typed_level} disagree."
            raise InvalidOption("level", f"{problem} Leave out level, or leave the levels out of class.")
        return as_kept(with_levels(typed_class, None))
    before = with_levels(kept_class, kept_level)
    if read(kept_class).levels:
        kept_class, kept_level = as_kept(before)
    if len({each.level for each in before}) > 1:
        if typed_class is None:
            how = f"Give every level in class instead, which is {in_words(before)} at present."
            raise InvalidOption("level", f"Which class is level {typed_level}? {how}")
        if typed.names and typed_level is None:
            how = "Give level as well, or put the levels in class."
            raise InvalidOption("class", f"At what level? The sheet has {in_words(before)}. {how}")
    return typed_class or kept_class, kept_level if typed_level is None else typed_level
