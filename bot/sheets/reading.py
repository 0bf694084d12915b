"""Reading a party from a table as spreadsheets save it, or from a tally as people paste it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from bot.errors import InvalidOption, Refusal
from bot.models import limits
from bot.models.requests import Sheet, WeaponRequest
from bot.names import fold, listed, quoted, tidy
from bot.sheets.cells import unguard
from bot.sheets.party import COLUMNS, TEXT_COLUMNS
from bot.sheets.weapons import read_weapons

_DELIMITERS = ",;\t|"
_LINES_BEFORE_A_HEADER = 20
_MOST_FAULTS = 30
# Sheets are often saved with a thousand empty rows, which cost time to skip but are no fault.
_MOST_LINES = 20_000
_CODE_FENCE = re.compile(r"^```\w*\r?$", re.MULTILINE)
_END = "\uffffend"
_HEADINGS = {column.replace("_", ""): column for column in COLUMNS} | {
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
_NOTHING = {"", "-", "n/a", "#n/a", "na", "null", "none"}
_DATE = re.compile(r"\d+[-/ ][a-z]{3,}\.?([-/ ]\d+)?|[a-z]{3,}[-/ ]\d+|\d+[-/.]\d+[-/.]\d+.*|[34]\d{4}")
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?")
_TALLY = re.compile(
    r"(?:[-*•] )?(?P<name>.+?)(?P<separator> [-–—] | ?[:,;=|] ?| )(?P<swings>-?\d+(?:[.,]\d+)?)(?: ?(?:of|/) ?\d+)?(?: swings?)?[,; ]*"
)


@dataclass(frozen=True)
class Row:
    where: str
    sheet: Sheet
    weapons: list[WeaponRequest] = field(default_factory=list)
    henchman_of: str | None = None
    whole_line: str | None = None
    """A tally like "Guard 2", which may really be a name that lacks its number."""


class Faults:
    """Gathered, so that a file can be mended in one go."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def add(self, where: str, column: str, problem: str) -> None:
        self._lines.append(f"{where}, column {column}: {problem}" if where.startswith("Row") else f"{where}: {problem}")

        if len(self._lines) == _MOST_FAULTS:
            self._lines.append("The rest was not checked.")
            self.refuse_if_any()

    def refuse_if_any(self) -> None:
        if self._lines:
            raise Refusal("\n".join(["Nothing was imported.", *self._lines]))


def _unclosed_quotation(row: int) -> Refusal:
    return Refusal(f"Row {row} runs on into the next. Look there for a quotation mark that is never closed.")


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows that hold something, numbered as a spreadsheet numbers them."""
    # A quotation mark that is never closed swallows the rest of the file, and this last line with it.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", None), delimiter=delimiter, skipinitialspace=True)
    number = 0
    with suppress(csv.Error):
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            number += 1
            if any(cell.strip() for cell in cells):
                yield number, cells
    raise _unclosed_quotation(number + 1)


def _column(heading: str) -> str | None:
    return _HEADINGS.get(re.sub(r"[\W_]", "", fold(heading)))


def _find_header(text: str) -> tuple[str, int, list[str]] | None:
    """The delimiter, number and cells of the early row that names the most columns."""
    best, most, nameless = None, 0, None
    for delimiter in _DELIMITERS:
        # With the wrong delimiter, a sound file may be unreadable.
        with suppress(Refusal):
            for number, cells in islice(_records(text, delimiter), _LINES_BEFORE_A_HEADER):
                columns = {_column(cell) for cell in cells} - {None}
                if "name" in columns and len(columns) > most:
                    best, most = (delimiter, number, cells), len(columns)
                elif len(columns) > 1:
                    nameless = nameless or number
    if nameless and not best:
        raise Refusal(f"Row {nameless} looks like the header, but has no name column. Add one, headed name.")
    return best


def _value(column: str, cell: str) -> str | None:
    text = unguard(cell.strip())
    if column in TEXT_COLUMNS:
        blank = _NOTHING if column == "weapons" else {""} if column == "name" else {"", "-", "n/a"}
        return None if fold(cell) in blank else text
    plain = fold(text)
    if plain in _NOTHING and (column, plain) != ("style", "none"):
        return None
    if column == "strength" and _DATE.fullmatch(plain):
        mend = "Format the column as text and type it again, like 18/01."
        raise InvalidOption(column, f"the spreadsheet has turned an exceptional Strength into {quoted(text)}. {mend}")
    if whole := _WHOLE_NUMBER.fullmatch(plain):
        return whole[1]
    if column in ("player", "strength", "style"):
        return plain
    # 1.000 is a thousand in one country and one in another.
    raise InvalidOption(column, f"{quoted(text)} will not do: write a whole number, without separators.")


def _player(cell: str | None) -> int | None:
    if cell and re.fullmatch(r"\d([.,]\d+)?e\+?\d+", cell):
        raise InvalidOption("player", "the spreadsheet has rounded this id. Write it as <@123456789012345678>.")
    mention = re.fullmatch(r"<@!?([0-9]{1,19})>|([0-9]{15,19})", cell or "")
    return int(mention[1] or mention[2]) if mention else None


def _row(where: str, cells: dict[str, str], strangers: list[str]) -> Row:
    whole_line = cells.pop("whole_line", None)
    values = {column: _value(column, cell) for column, cell in cells.items()}
    if values.get("name") is None:
        raise InvalidOption("name", "it is empty. Name the character, or delete the row.")
    named = values.pop("player", None)
    if (player := _player(named)) is None and named:
        strangers.append(where.lower())
    weapons, master = read_weapons(values.pop("weapons", None) or ""), values.pop("henchman_of", None)
    try:
        sheet = Sheet.parse(character_class=values.pop("class", None), player=player, **values)
    except InvalidOption as invalid:
        raise InvalidOption(invalid.option, f"{quoted(cells[invalid.option])} will not do: {invalid.problem}") from None
    return Row(where, sheet, weapons, master, whole_line)


def _table_cells(text: str, header: tuple[str, int, list[str]], faults: Faults) -> Iterator[tuple[str, dict[str, str]]]:
    delimiter, header_number, headings = header
    columns = [_column(heading) for heading in headings]
    for column in COLUMNS:
        if columns.count(column) > 1:
            faults.add(f"Row {header_number}", column, "there are two columns for it. Delete or rename one.")
    for number, cells in _records(text, delimiter):
        if number <= header_number or cells == headings:
            continue
        if any(line.count(delimiter) >= len(headings) - 1 > 0 for cell in cells for line in cell.split("\n")[1:]):
            raise _unclosed_quotation(number)
        if any(cell.strip() for cell in cells[len(headings) :]):
            problem = f"the row has more cells than the header. Put quotation marks round any {delimiter!r}."
            faults.add(f"Row {number}", str(len(headings) + 1), problem)
        yield f"Row {number}", {column: cell for column, cell in zip(columns, cells, strict=False) if column}


def _is_caption(line: str) -> bool:
    """Like "Swings so far:" or "Name Swings". A lone "Garth:" is a tally that lacks its number."""
    words = line.split()
    return all(map(_column, words)) or (line.endswith(":") and any(map(_column, words)))


def _tally_cells(text: str, faults: Faults) -> Iterator[tuple[str, dict[str, str]]]:
    for number, line in enumerate(io.StringIO(text, None), 1):
        plain = tidy(line[:200]).replace("−", "-")
        if match := _TALLY.fullmatch(plain):
            bare = {"whole_line": plain} if match["separator"] == " " and "\t" not in line else {}
            yield f"Line {number}", {"name": match["name"].strip('"'), "swings": match["swings"], **bare}
        elif plain.strip(",; ") and not _is_caption(plain):
            how = "A line is a name and a number, like Garth 11; a table needs a header with a name column."
            faults.add(f"Line {number}", "", f"{quoted(plain)} is not a tally. {how}")


def _columns_passed_over(text: str, header: tuple[str, int, list[str]]) -> list[str]:
    delimiter, header_number, headings = header
    rows = (cells for number, cells in _records(text, delimiter) if number > header_number)
    used = {index for cells in rows for index, cell in enumerate(cells) if cell.strip()}
    return [
        quoted(heading) if heading.strip() else f"number {index + 1}, which has no heading"
        for index, heading in enumerate(headings)
        if index in used and not _column(heading)
    ]


def read_party(text: str) -> tuple[list[Row], list[str]]:
    """The rows, and notes on what was passed over. A blank cell says nothing, and so changes nothing."""
    if max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise Refusal(f"An import has at most {limits.IMPORT_ROWS} rows. Delete the rest, and the empty ones too.")
    text = _CODE_FENCE.sub("", text)
    faults, header = Faults(), _find_header(text)
    rows: dict[str, Row] = {}
    strangers: list[str] = []
    source = _table_cells(text, header, faults) if header else _tally_cells(text, faults)
    for count, (where, cells) in enumerate(source, 1):
        if count > limits.IMPORT_ROWS:
            raise Refusal(f"An import has at most {limits.IMPORT_ROWS} rows, and that has more.")
        if not any(cell.strip() for cell in cells.values()):
            continue
        try:
            row = _row(where, cells, strangers)
        except InvalidOption as invalid:
            faults.add(where, invalid.option, invalid.problem)
            continue
        if (first := rows.setdefault(fold(row.sheet.name or ""), row)) is not row:
            faults.add(where, "name", f"{row.sheet.name} is already in {first.where.lower()}. Keep one of the two.")
    faults.refuse_if_any()
    if not rows:
        raise Refusal("There is nobody in that. Paste lines like Garth 11, or attach a CSV with a name column.")
    ignored = _columns_passed_over(text, header) if header else []
    notes = [f"Columns passed over: {listed(ignored)}."] if ignored else []
    if strangers:
        how = "Write it as <@123456789012345678>, or use /character edit with player afterwards."
        notes.append(f"The player is not a Discord id, and is passed over, in {listed(strangers)}. {how}")
    return list(rows.values()), notes
