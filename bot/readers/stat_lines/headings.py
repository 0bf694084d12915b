"""Reads the name and the count that stand before the figures, and turns a pasted table into a line."""

import re
from typing import NamedTuple

from bot import words
from bot.errors import InvalidOption
from bot.readers.stat_lines.fields import depths, is_label

_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {
    **{word: number for number, word in enumerate(_WORDS, 1)},
    **{word: number * 10 for number, word in enumerate(_TENS, 2)},
    "a dozen": 12,
    "two dozen": 24,
}
_NUMBERS |= {f"{ten}-{unit}": _NUMBERS[ten] + _NUMBERS[unit] for ten in _TENS for unit in _WORDS[:9]}
_DIGITS = r"(?:[0-9]{0,3}d[0-9]{1,3}(?:[+-][0-9]{1,3})?|[0-9]{1,3} ?(?:-|to) ?[0-9]{1,3}|-?[0-9]{1,9})"
_AMOUNT = rf"(?:{_DIGITS}|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})"
_COUNTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^({_AMOUNT})(?: ?x)? (?!(?:hd|hit dice|headed|level)\b)(?=[^\W\d]|[0-9]+(?:st|nd|rd|th|-[a-z]))",
        rf"[(\[](?:x ?)?({_AMOUNT})(?: ?x| total)?[)\]]",
        rf" x ?({_DIGITS})(?!\w)",
    )
)
_SECOND_CREATURE = re.compile(rf"(?:,| and| with| plus| led by| &| \+) {_AMOUNT} [a-z]{{3}}", re.IGNORECASE)
_ROOM_NUMBER = re.compile(r"^(?:[0-9]{1,3}[a-z]?[.)]|[->#;]+) ")

_NAME_HEADINGS = ("name", "creature", "monster", "npc", "foe")
_COUNT_HEADINGS = ("#", "no", "no.", "number", "qty", "count")
_UNEVEN = (
    "this table does not have one value for each heading. Paste its headings and one creature, with no empty cell."
)


class Heading(NamedTuple):
    name: str
    counts: tuple[str, ...]
    """As written. There may be none, or several that disagree."""
    names_two: bool


def number(amount: str) -> int | None:
    """Reads a count in digits or words. Returns None for a count that is still to be rolled."""
    return int(amount) if re.fullmatch(r"-?[0-9]{1,9}", amount) else _NUMBERS.get(amount.lower())


def read_heading(text: str) -> Heading:
    text, counts = _ROOM_NUMBER.sub("", text), []
    for pattern in _COUNTS:
        # "One Eye" is somebody's name.
        if (match := pattern.search(text)) and not re.match(r"One [A-Z]", text[match.start() :]):
            counts.append(match[1])
            text = f"{text[: match.start()]} {text[match.end() :]}"
    names_two = bool(_SECOND_CREATURE.search(text)) or any(pattern.search(text) for pattern in _COUNTS[1:])
    return Heading(" ".join(text.split()).strip(" ;,:.-([="), tuple(counts), names_two)


def split_remark(name: str) -> tuple[str, str]:
    """Parts a name from what follows it after a colon, or in a bracket that the figures close."""
    open_at = depths(f"{name} ")
    end = max(at for at, depth in enumerate(open_at) if not depth)
    if mark := re.search(r"[:;]| - ", name):
        end = min(end, max(at for at in range(mark.start() + 1) if not open_at[at]))
    return name[:end].strip(" ,."), name[end:].strip(" :;-([")


def singular(name: str) -> str:
    """Makes a name singular. The noun is the last word before any bracket, comma or "of": `Men-at-arms`."""
    noun = re.search(r"[^\W\d]+(?= ?[(\[,]| of |-at-|-o|$)", name)
    return name[: noun.start()] + words.singular(noun[0]) + name[noun.end() :] if noun else name


def capitalised(name: str) -> str:
    if name.isupper():
        name = re.sub(r"\bhd\b", "HD", name.lower())
    return name[:1].upper() + name[1:]


def _cells(text: str) -> list[str]:
    # Some PDFs put a tab between any two words, so tabs make no table of a line with semicolons.
    if "|" not in text and ("\t" not in text or ";" in text):
        return []
    cells = (cell.strip(" *_:\r") for cell in re.split(r"[|\t\n]", text))
    return [cell for cell in cells if cell and not re.fullmatch("-{2,}", cell)]


def is_table(text: str) -> bool:
    """Says whether a label has a cell to itself."""
    return any(map(is_label, _cells(text)))


def _is_heading(cell: str) -> bool:
    return is_label(cell) or not re.search("[0-9]", cell)


def _from_columns(cells: list[str]) -> str:
    """Joins a row of headings and a row of values. The name has a column, or stands before both."""
    title = [cells[0]] if len(cells) % 2 else []
    half = len(cells) // 2
    headings, values = cells[len(title) : -half], cells[-half:]
    has_name = any(heading.lower() in _NAME_HEADINGS for heading in headings)
    if not all(map(_is_heading, headings)) or has_name == bool(title) or (title and not is_label(headings[0])):
        raise InvalidOption("creature", _UNEVEN)
    parts = []
    for heading, value in zip(headings, values, strict=True):
        if heading.lower() in _NAME_HEADINGS:
            title.append(value)
        else:
            parts.append(f"{'#APP' if heading.lower() in _COUNT_HEADINGS else heading}: {value}")
    if not re.search(r"[^\W\d]{2}", title[0]) or title[0].lower() in _NAME_HEADINGS:
        raise InvalidOption("creature", _UNEVEN)
    return "; ".join(title + parts)


def _from_rows(cells: list[str]) -> str:
    """Joins cells in which each label is followed by its value."""
    line = ""
    for before, cell, after in zip(["", *cells], cells, [*cells[1:], ""], strict=False):
        if is_label(before) and re.match("-?[0-9]", after):
            raise InvalidOption("creature", _UNEVEN)
        line += f"{cell}: " if is_label(cell) and not is_label(before) else f"{cell}; "
    return line


def as_line(text: str) -> str:
    """Turns a table into a stat line. Any other text comes back as it is."""
    if not is_table(text):
        return text
    cells = _cells(text)
    first = next(place for place, cell in enumerate(cells) if is_label(cell))
    if first + 1 < len(cells) and is_label(cells[first + 1]):
        return _from_columns(cells)
    return _from_rows(cells[1:] if cells[0].lower() in _NAME_HEADINGS else cells)
