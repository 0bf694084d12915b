"""A tally as people paste it: a name and a number on each line, and perhaps more that is passed over."""

import io
import re
from collections.abc import Collection, Iterator

from bot.names import fold, quoted, tidy
from bot.spreadsheets import dividers
from bot.spreadsheets.faults import Faults, Place
from bot.spreadsheets.headings import column_for

_SWINGS = r"(?P<swings>-?\d+(?:[.,]\d+)?)(?: ?(?:of|/) ?\d+)?(?: swings?)?"
_NAME = r"(?:[-*•] )?(?P<name>.+?)(?P<separator> [-–—] | ?[:,;=|] ?| )"
_TALLY = re.compile(rf"{_NAME}{_SWINGS}[,; ]*")
_WITH_A_REMARK = re.compile(rf"(?P<tally>{_NAME}{_SWINGS})(?P<rest> \(.*\)| [-–—] \D.*| -\d+|[,;] \D.*| [^\W\d]\D*)")
_BETWEEN_CELLS = (r"[\t|]", ";", ",", " {2,}")
_HOW = "A line is a name and a number, like Garth 11; a table needs a header with a name column."


def _is_caption(line: str) -> bool:
    """Like "Swings so far:" or "Name Swings Penalty". A lone "Garth:" is a tally that lacks its number."""
    words = line.split()
    is_header = column_for(words[0]) == "name" and "swings" in map(column_for, words) and not re.search(r"\d", line)
    return is_header or all(map(column_for, words)) or (line.endswith(":") and any(map(column_for, words)))


def _cells(match: re.Match[str], tally: str, line: str) -> dict[str, str]:
    bare = {"whole_line": tally} if match["separator"] == " " and "\t" not in line else {}
    return {"name": match["name"].strip('"'), "swings": match["swings"], **bare}


def _from_columns(line: str) -> dict[str, str] | None:
    """The tally is the one cell after the name that could be a tally. A penalty or a remark could not."""
    rows = ([tidy(cell) for cell in re.split(between, line) if cell.strip()] for between in _BETWEEN_CELLS)
    name, *others = next((cells for cells in rows if len(cells) > 1), [""])
    tallies = [match["swings"] for cell in others if (match := re.fullmatch(_SWINGS, cell)) and cell[0] != "-"]
    if len(tallies) > 1:
        raise ValueError(
            f"{' or '.join(tallies[:3])} could be the tally. Put headings above the columns, with Name and Swings."
        )
    return {"name": name.strip('"'), "swings": tallies[0], "more": "yes" * (len(others) > 1)} if tallies else None


def _read_line(line: str, known: Collection[str]) -> dict[str, str] | None:
    """A name may hold commas and numbers, so a reading that names one of the party comes first."""
    plain = tidy(line)
    simple = _cells(match, plain, line) if (match := _TALLY.fullmatch(plain)) else None
    if simple and fold(simple["name"]) in known:
        return simple
    if dividers.is_plainly_one(plain) and fold(plain) not in known:
        return {"name": plain}
    remarked = _WITH_A_REMARK.fullmatch(plain)
    if remarked and fold(remarked["name"]) in known:
        return _cells(remarked, remarked["tally"], line) | {"more": "yes"}
    return _from_columns(line) or simple


def tally_cells(text: str, known: Collection[str], faults: Faults) -> Iterator[tuple[Place, dict[str, str]]]:
    """`known` are the folded names of the party. Beside `name` and `swings`, `more` says that the line held more."""
    for number, whole in enumerate(io.StringIO(text, None), 1):
        where, line = Place("Line", number), whole[:200].replace("−", "-")
        if not tidy(line).strip(",; ") or dividers.is_rule([line]):
            continue
        try:
            cells = _read_line(line, known)
        except ValueError as error:
            faults.add(where, "", str(error))
            continue
        if cells:
            yield where, cells
        elif not _is_caption(tidy(line)):
            faults.add(where, "", f"{quoted(line)} is not a tally. {_HOW}")
