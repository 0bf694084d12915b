"""Every spell's name, class, level and casting time.

The figures in `spell_index.csv` are OSRIC 3.0's. A round of casting is 10 segments and a turn 100, and an empty time
varies. Alter self, which Drag names, is our addition, and a druid's charm person has charm person/mammal's figures.
"""

import csv
import re
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

from rules.classes import ClassLevel

_LIST_OF = {"priest": "cleric", "magic-user": "mage", "wizard": "mage"}
_OTHER_SPELLINGS = {
    r"\bcolor\b": "colour",
    r"\bglam[eo]r\b": "glamour",
    r"(?<=neutrali)z|(?<=paraly)z": "s",
    r"(?<=[0-9]) ?(?:['’]|-?f[eo]+t\b)": "ft",
    r"(?<=ft)\.? r\b\.?$": "radius",
    r"(?<=monster summoning) [i1]$": "",
    r" or ": "/",
    r" & ": " and ",
}


class Listing(NamedTuple):
    """A spell as one class has it."""

    name: str
    level: int
    segments: int | None


def spelling(name: str) -> str:
    """Returns the form in which the British and American names of a spell are equal, however they are spaced."""
    name = name.casefold()
    for other, ours in _OTHER_SPELLINGS.items():
        name = re.sub(other, ours, name)
    return re.sub(r"[\s'’.,/-]", "", name)


def list_of(caster: ClassLevel) -> str:
    """Returns the class whose list of spells a caster uses."""
    return _LIST_OF.get(caster.name.lower(), caster.name.lower())


def _read() -> dict[str, dict[str, Listing]]:
    index: dict[str, dict[str, Listing]] = {}
    for row in csv.DictReader(files("rules").joinpath("spell_index.csv").read_text("utf-8").splitlines()):
        listing = Listing(row["name"], int(row["level"]), int(row["segments"]) if row["segments"] else None)
        index.setdefault(listing.name, {})[row["class"]] = listing
    return index


INDEX: Mapping[str, Mapping[str, Listing]] = _read()
"""By the spell's name, and then by class."""
_BY_SPELLING = {spelling(name): name for name in INDEX}


def indexed_as(name: str) -> str | None:
    """Returns a spell's name in the index, given any spelling of all of it."""
    return name if name in INDEX else _BY_SPELLING.get(spelling(name))
