"""The lines of a sheet that are about nobody: rules, dividers, footers and totals."""

import re
from collections.abc import Iterable, Mapping

from bot.names import fold
from bot.spreadsheets.cells import is_blank, names_a_total
from bot.spreadsheets.headings import column_for, plain_column

_RULE = re.compile(r"[-–—=_:+|*~ ]*")
_GROUP = re.compile(
    r"\W*(hench(men|man)|hirelings|retainers|followers|n?pcs|(the )?party|(player )?characters|players|retired|dead)\W*"
)
_FOOTER = re.compile(r"\W*((last )?(updated|edited|changed|revised)\b|as (of|at)\b|notes? ?:)")
_CELLS_IN_A_FOOTER = 3


def is_rule(cells: Iterable[str]) -> bool:
    """Like the line under the headings of a Markdown table. One dash alone may be a name."""
    text = "".join(cells).strip()
    return len(text) > 1 and _RULE.fullmatch(text) is not None


def is_total(cells: Mapping[str, str]) -> bool:
    return names_a_total(cells["name"]) and not any(map(str.isalpha, cells.get("class", "")))


def is_plainly_one(text: str) -> bool:
    """Whether its words alone show that it is a divider or a footer."""
    return bool(_GROUP.fullmatch(fold(text)) or _FOOTER.match(fold(text)))


def words_of(cells: Mapping[str, str]) -> str | None:
    """What a row says, if it is only words: one cell, a name before the headings again, or a dated footer."""
    filled = {column: cell.strip() for column, cell in cells.items() if not is_blank(cell)}
    others = [column for column in filled if column != "name"]
    words = " ".join(filled.values())
    if "name" in filled and all(column_for(filled[column]) == plain_column(column) for column in others):
        return filled["name"]
    if len(filled) <= _CELLS_IN_A_FOOTER and _FOOTER.match(fold(words)):
        return words
    return words if len(filled) == 1 and is_plainly_one(words) else None
