"""Writing party.csv."""

import re
from collections.abc import Iterable

from bot.models import classes, spell_lists
from bot.models.characters import Character
from bot.spreadsheets.cells import csv_header, csv_lines, guard
from bot.spreadsheets.weapons import describe
from rules import Style

COLUMNS = (
    "name",
    "player",
    "class",
    "level",
    "thac0",
    "ac",
    "hp",
    "strength",
    "dexterity",
    "skill_ac",
    "skill_hit",
    "style",
    "weapons",
    "henchman_of",
    "swings",
    "skill_damage",
    "skill_initiative",
    "attacks",
    "saves",
    "wisdom",
    "spells",
)
TEXT_COLUMNS = ("name", "class", "weapons", "henchman_of", "spells")
_TAKEN_FOR_A_DATE = re.compile(r"18/(0[1-9]|1[0-2])")
_WITH_SLASHES = ("attacks", "saves")


def sheet_cells(character: Character, master: str | None) -> dict[str, str]:
    character_class, level = character.character_class, character.level
    if classes.read(character_class).levels:
        # The first release kept such a class as a label, perhaps beside a level that an import would refuse.
        character_class, level = classes.as_kept(character.classes)
    values = vars(character) | {
        # A bare id has more digits than a spreadsheet keeps.
        "player": character.player and f"<@{character.player}>",
        "class": character_class,
        "level": level,
        "style": Style(character.style).value,
        "weapons": "; ".join(map(describe, character.weapons)),
        "henchman_of": master,
        "spells": spell_lists.in_words(character.spells),
    }
    return {column: "" if values[column] is None else str(values[column]) for column in COLUMNS}


def _safe(column: str, cell: str) -> str:
    like_a_date = "/" in cell if column in _WITH_SLASHES else _TAKEN_FOR_A_DATE.fullmatch(cell)
    return guard(cell) if column in TEXT_COLUMNS or like_a_date else cell


def write_party(sheets: Iterable[dict[str, str]]) -> bytes:
    return csv_header(COLUMNS) + csv_lines([_safe(*item) for item in sheet.items()] for sheet in sheets)
