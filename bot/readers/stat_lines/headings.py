"""Reads the name and the count that stand before the figures, and turns a pasted table into a line."""

import re
from typing import NamedTuple

from bot import limits, words
from bot.errors import InvalidOption
from bot.readers.stat_lines.fields import balanced, is_label
from bot.readers.stat_lines.figures import LEVEL, PERSON
from bot.readers.stat_lines.labels import SPELLING

_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBERS = {word: number for number, word in enumerate(_WORDS.split(), 1)} | {"twenty": 20, "a dozen": 12}
_DIGITS = r"(?:[0-9]{0,3}d[0-9]{1,3}(?:[+-][0-9]{1,3})?|[0-9]{1,3} ?(?:-|to) ?[0-9]{1,3}|-?[0-9]{1,9})"
_AMOUNT = rf"(?:{_DIGITS}|{'|'.join(sorted(NUMBERS, key=len, reverse=True))})"
_COUNTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^({_AMOUNT})(?: ?x)? (?!(?:hd|hit dice|headed|level)\b)(?=[^\W\d]|[0-9]+(?:st|nd|rd|th|-[a-z]))",
        rf"[(\[](?:x ?)?({_AMOUNT})(?: ?x| total)?[)\]]",
        rf"(?<![0-9']) x ?({_DIGITS})(?![\w'])",
    )
)
_SECOND_CREATURE = re.compile(rf"(?:,| and| with| plus| led by| &| \+) {_AMOUNT} [a-z]{{3}}", re.IGNORECASE)
_ROOM_NUMBER = re.compile(r"^(?:[0-9]{1,3}[a-z]?[.)] |[->#;| ]+)")
_LEVEL_ANYWHERE = re.compile(rf"(?<![\w'-])(?:{LEVEL.pattern})(?![\w'])", re.IGNORECASE)
_END_OF_NAME = re.compile(
    r"[:;|\[]| - |'?, (?=')|(?<=[A-Z]{4}) (?=[A-Z]?[a-z])| (?=(?:Lawful|Neutral|Chaotic|Male|Female) )"
    rf"|(?i:(?:, |\()(?:an? )?{PERSON})"
    r"|\((?![0-9+]+ HD\)|[a-z -]{3,}\))"
    # A code, dice or a measure.
    r"|(?<=[a-z]),? (?=(?![IVX]+\b)[A-Z]{2,}\b|[0-9]\S* [^a-z(]|[0-9]+[-dD][0-9])"
)
_NO_NAME = re.compile(
    r"[^\w '(),./&+#-]|\w{5}\. |[ (][0-9]+'|(?<!level) [0-9]+ (?!hd)[a-z]|(?:\S+ ){7}"
    r"|\b(?:is|are|was|has|have|there|these|this|they|each|contains?|dozen|[a-z]+teen|(?:twen|thir|for|fif)ty)\b",
    re.IGNORECASE,
)
"""The marks of a sentence, or of a count that was not read."""
_MAY_BE_NO_NAME = re.compile(
    rf"\b(?=\w{{4}})(?!level)(?:{SPELLING})\b"
    r"|\b(?:that|who|which|in|on|to|from|by|a|an)(?= )| human \w|:[a-z -]+$",
    re.IGNORECASE,
)
"""The marks of a description, or of a label and its value. A colon after the name puts them out of doubt."""
ONE_AT_A_TIME = "Add one kind of creature at a time."

_NAME_HEADINGS = ("name", "creature", "monster", "npc", "foe")
_COUNT_HEADINGS = ("#", "no", "no.", "number", "qty", "count")
UNEVEN = "this table does not have one value for each heading. Paste its headings and one creature, with no empty cell."


class Heading(NamedTuple):
    name: str
    remarks: list[str]
    """What follows the name. A class and level are a remark of their own."""


def number(amount: str) -> int | None:
    """Reads a count in digits or words. Returns None for a count that is still to be rolled."""
    return int(amount) if re.fullmatch(r"-?[0-9]{1,9}", amount) else NUMBERS.get(amount.lower())


def split_counts(text: str) -> tuple[str, list[str]]:
    """Takes the counts out of a heading, as they are written. There may be none, or several that disagree."""
    text, counts = _ROOM_NUMBER.sub("", text), []
    for pattern in _COUNTS:
        # "One Eye" is somebody's name.
        if (match := pattern.search(text.partition(":")[0])) and not re.match(r"One [A-Z]", text[match.start() :]):
            counts.append(match[1])
            text = f"{text[: match.start()].rstrip()}{text[match.end() :]}"
    return text, counts


def read_heading(text: str, *, has_figures: bool) -> Heading:
    """Parts the name from the remarks in a heading that has no counts. It refuses where the name is in doubt."""
    ends, remarks = [end.start() for end in _END_OF_NAME.finditer(text) if has_figures], []
    if has_figures and (level := _LEVEL_ANYWHERE.search(text)):
        remarks.append(level[0])
        # In "Sahuagin priest 2" and "3rd-level fighter", the class is part of the name.
        if level.start() and not re.match(
            r"\w (?:[a-z]{4}|(?i:el[fv]|dwar|gnom|orc))", text[max(0, level.start() - 2) :]
        ):
            ends.append(level.start())
    end = min(ends, default=len(text))
    name, rest = " ".join(text[:end].split()).strip(" ;,:.-([=/"), text[end:]
    remarks += re.split("[;|]", rest.replace(remarks[0], ";") if remarks else rest)
    if _SECOND_CREATURE.search(text) or any(pattern.search(name) for pattern in _COUNTS[1:]):
        raise InvalidOption(
            "creature", f"{words.quoted(text.strip(' :('))} seems to name two creatures. {ONE_AT_A_TIME}"
        )
    if not any(character.isalpha() for character in words.fold(name)):
        raise InvalidOption("creature", "start with the creature's name, as in Sahuagin (4): AC 5; HD 2+2.")
    if len(capitalised(name)) > limits.NAME_LENGTH:
        raise InvalidOption(
            "creature", f"a name has at most {limits.NAME_LENGTH} characters, and {words.quoted(name)} is longer."
        )
    is_open = has_figures and not re.search(r"[:(] ?$", text) and not re.match(r": ?(?:[0-9]|\w+ ?[0-9])", rest)
    if _NO_NAME.search(name) or (is_open and _MAY_BE_NO_NAME.search(text if rest[:1] == ":" else name)):
        raise InvalidOption(
            "creature", f"I cannot tell the name in {words.quoted(text)}. Start with it and a colon, as in Eel: AC 5."
        )
    return Heading(name, [balanced(remark.strip(" ,.:-([")).strip(" ,.:") for remark in remarks])


def singular(name: str) -> str:
    """Makes a name singular. The noun is the last word before any bracket, comma or "of": `Men-at-arms`."""
    noun = re.search(r"[^\W\d]+(?= ?[(\[,]| of |-at-|-o|$)", name)
    return name[: noun.start()] + words.singular(noun[0]) + name[noun.end() :] if noun else name


def capitalised(name: str) -> str:
    if name.isupper():
        name = re.sub(r"\bhd\b", "HD", name.lower())
    return name[:1].upper() + name[1:]


def as_line(text: str) -> str:
    """Turns a row of headings and a row of values into a stat line. Any other text comes back as it is."""
    cells = [cell for each in re.split(r"[|\t\n]", text) if (cell := each.strip(" *_:\r")).strip("-")]
    first = next((place for place, cell in enumerate(cells) if is_label(cell)), len(cells))
    if first + 1 >= len(cells) or not is_label(cells[first + 1]):
        return text
    # The name has a column, or stands before both rows.
    title, half = cells[: len(cells) % 2], len(cells) // 2
    parts = []
    for heading, value in zip(cells[len(title) : -half], cells[-half:], strict=True):
        if heading.lower() in _NAME_HEADINGS:
            title.append(value)
        elif is_label(heading) or not re.search("[0-9]", heading):
            parts.append(f"{'#APP' if heading.lower() in _COUNT_HEADINGS else heading}: {value}")
        else:
            raise InvalidOption("creature", UNEVEN)
    if len(title) != 1 or not re.search(r"[^\W\d]{2}", title[0]) or title[0].lower() in _NAME_HEADINGS:
        raise InvalidOption("creature", UNEVEN)
    return "; ".join(title + parts)
