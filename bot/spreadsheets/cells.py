"""Keeping text as text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from bot.names import fold

_TAKEN_FOR_A_VALUE = re.compile(
    r"(true|false|n/a|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /.,-]*\d[\d /.,-]*)", re.IGNORECASE
)
_TOTAL = re.compile(r"((grand|party|sub) ?)?(totals?|sum|average|avg)[.:]?")
_NOTHING = {"", "-", "n/a", "#n/a", "na", "null", "none"}
_ESCAPED_RETURN = "_x000D_"
"""How a workbook writes a carriage return. Tools that turn one into CSV often leave it so."""


def is_blank(cell: str) -> bool:
    return fold(cell) in _NOTHING


def names_a_total(text: str) -> bool:
    return _TOTAL.fullmatch(fold(text)) is not None


def _at_risk(text: str) -> bool:
    if names_a_total(text) or _ESCAPED_RETURN in text:
        return True
    return bool(text) and (not text[0].isalpha() or _TAKEN_FOR_A_VALUE.fullmatch(fold(text)) is not None)


def guard(text: str) -> str:
    """A leading apostrophe stops a cell from becoming a formula, a number or a date, or being read as a total."""
    return f"'{text}" if _at_risk(text) else text


def unguard(cell: str) -> str:
    """The apostrophe of a name like 'Tis is its own: `guard` would have doubled it."""
    return cell[1:] if cell.startswith("'") and _at_risk(cell[1:]) else cell.replace(_ESCAPED_RETURN, "\n").strip()


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def csv_header(columns: Iterable[str]) -> bytes:
    """Without the byte order mark, Excel misreads accents."""
    return "\ufeff".encode() + csv_lines([columns])
