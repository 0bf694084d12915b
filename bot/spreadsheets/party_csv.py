"""Writing party.csv."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from bot.models import classes, spell_lists
from bot.models.characters import Character
from bot.models.weapon_text import describe
from bot.models.weapons import Carried
from bot.spreadsheets.cells import csv_header, csv_lines, guard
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
NOBODY = "nobody"
"""The player of a henchman who has none, since a blank cell would give them their master's."""
_TAKEN_FOR_A_DATE = re.compile(r"18/(0[1-9]|1[0-2])")
_WITH_SLASHES = ("attacks", "saves")


def _weapon(weapon: Carried, is_known: Callable[[str], bool]) -> str:
    """In quotation marks, a kind of foe is not taken for a slip by a campaign that has never met it."""
    if weapon.against and not is_known(weapon.against.foe):
        weapon = replace(weapon, against=replace(weapon.against, foe=f'"{weapon.against.foe}"'))
    return describe(weapon)


def sheet_cells(character: Character, master: Character | None, is_known: Callable[[str], bool]) -> dict[str, str]:
    """`is_known` says whether every campaign knows a kind of foe."""
    character_class, level = character.character_class, character.level
    if classes.read(character_class).levels:
        # The first release kept such a class as a label, perhaps beside a level that an import would refuse.
        character_class, level = classes.as_kept(character.classes)
    values = vars(character) | {
        # A bare id has more digits than a spreadsheet keeps.
        "player": f"<@{character.player}>" if character.player else None,
        "class": character_class,
        "level": level,
        "style": Style(character.style).value,
        "weapons": "; ".join(_weapon(weapon, is_known) for weapon in character.weapons),
        "henchman_of": master and master.name,
        "spells": spell_lists.in_words(character.spells),
    }
    return {column: "" if values[column] is None else str(values[column]) for column in COLUMNS}


def _safe(column: str, cell: str) -> str:
    like_a_date = "/" in cell if column in _WITH_SLASHES else _TAKEN_FOR_A_DATE.fullmatch(cell)
    return guard(cell) if column in TEXT_COLUMNS or like_a_date else cell


def write_party(sheets: Iterable[dict[str, str]]) -> bytes:
    rows = list(sheets)
    played = {row["name"] for row in rows if row["player"]}
    rows = [row | {"player": NOBODY} if row["henchman_of"] in played and not row["player"] else row for row in rows]
    return csv_header(COLUMNS) + csv_lines([_safe(*item) for item in row.items()] for row in rows)
