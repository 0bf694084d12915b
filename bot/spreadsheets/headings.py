"""What people write at the head of each column."""

import re
from collections.abc import Mapping

from bot.names import fold
from bot.spreadsheets.party_csv import COLUMNS

_FIRST_COLUMNS = COLUMNS[: COLUMNS.index("swings") + 1]
FIRST_HEADINGS = {column.replace("_", ""): column for column in _FIRST_COLUMNS} | {
    "character": "name",
    "charactername": "name",
    "thaco": "thac0",
    "lvl": "level",
    "armorclass": "ac",
    "armourclass": "ac",
    "hitpoints": "hp",
    "str": "strength",
    "dex": "dexterity",
    "weapon": "weapons",
    "successfulswings": "swings",
    "tally": "swings",
}
"""Those that the first release knew."""

_HIT_POINTS = ("hp", "hps", "hitpoints")
_SPELLINGS = {
    "name": ["pc", "pcname", "char", "charname"],
    "player": ["playedby", "discordid"],
    "class": ["classes", "cls", "classlevel", "classlvl"],
    "level": ["levels", "lv", "lev", "lvls"],
    "hp": ["hps", "hpcurmax", "hpcurrentmax"],
    "max_hp": [each for hp in _HIT_POINTS for most in ("max", "maximum", "total") for each in (most + hp, hp + most)],
    "current_hp": [
        each for hp in _HIT_POINTS for left in ("cur", "curr", "current", "left") for each in (left + hp, hp + left)
    ],
    "swings": ["swing", "swingssofar", "swingstodate", "totalswings", "swingcount", "swingtally", "tallysofar"],
    "wisdom": ["wis"],
    "ac": ["landac", "baseac"],
    "henchman_of": ["master"],
    "attacks": ["at", "att", "atk", "atks", "attacksperround"],
    "saves": ["savingthrows"],
}
HEADINGS = (
    FIRST_HEADINGS
    | {column.replace("_", ""): column for column in COLUMNS}
    | {spelling: column for column, spellings in _SPELLINGS.items() for spelling in spellings}
)


_WEAPON = "(weapon|wpn|weap)s?"
_WHICH = "[0-9]+|1st|2nd|3rd|4th|first|second|third|main|primary|secondary|other|backup|melee|missile|ranged|offhand"
_READY = "memori[sz]ed|prepared|ready|today"
_LEVEL = "[1-9](st|nd|rd|th)?(level|lvl)|(level|lvl)[1-9]"
_LISTS = {
    "weapons": re.compile(f"({_WHICH})?{_WEAPON}([0-9]*|carried)"),
    "spells": re.compile(f"({_READY}|{_LEVEL})?spells?({_READY}|{_LEVEL}|list|[0-9]*)|memori[sz]ed"),
}
"""The columns of which a sheet may have several."""


def column_for(heading: str, known: Mapping[str, str] = HEADINGS) -> str | None:
    key = re.sub(r"[\W_]", "", fold(heading)) if heading else ""
    lists = (column for column, pattern in _LISTS.items() if known is HEADINGS and pattern.fullmatch(key))
    return known.get(key) or next(lists, None) if key else None


def is_list(column: str) -> bool:
    return plain_column(column) in _LISTS


def numbered(column: str, position: int) -> str:
    """The key of a further column for the same list."""
    return f"{column} {position}"


def plain_column(key: str) -> str:
    return key.partition(" ")[0]
