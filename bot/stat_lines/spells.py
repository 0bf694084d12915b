"""Reads a list of spells, with or without a heading for each level."""

import re
from collections.abc import Iterator

from bot.models import limits, spell_lists
from bot.stat_lines.fields import SPELL_LEVEL, Notes, split_outside_brackets
from rules.spell_index import INDEX

_HEADING = re.compile(
    rf"\(?{SPELL_LEVEL}(?: ?\([0-9]\))?\)? ?[:-]?|\([1-9]\)(?= [a-z])|(?:^|(?<=[ ,]))[1-9](?:[:)]| -)(?= )",
    re.IGNORECASE,
)
_COUNT = "([1-9][0-9]?)"
_TIMES = re.compile(
    rf"^{_COUNT} ?[x×] ?| ?[(\[](?:[x×] ?)?{_COUNT}(?: ?[x×])?[)\]]$|(?: x| ?×) ?{_COUNT}$", re.IGNORECASE
)
_RATE = rf"(?:(?P<count>{_COUNT}(?: ?[x×]| times)?|once|twice|thrice)(?: ?/ ?| a | per )day|at[ -]will)(?: each)?"
_RATE_BEFORE = re.compile(rf"^\(?{_RATE}\)? ?(?P<heads>[:–—-])? ?", re.IGNORECASE)
_RATE_AFTER = re.compile(rf"(?:^| |(?=[(\[]))[(\[]?{_RATE}[)\]]?$", re.IGNORECASE)
_IN_WORDS = {"once": 1, "twice": 2, "thrice": 3}
_PARTS_WEIGHED = 3
"""Each costs a search of the index."""
_AND = " (?:and|&) "
_OPEN_ENDED = tuple(name.lower().partition(" and ")[0] for name in INDEX if " and " in name)
"""The first words of such names as `create food and water`."""
_QUOTED = re.compile(r'("[^"]+"|“[^”]+”)')
_NAME = re.compile(rf"{_QUOTED.pattern}|(?!(?:as|casts?|any|see|per)\b|.*[0-9] ?/)[^\W\d][\w'’ /&,.-]*", re.IGNORECASE)
_BETWEEN = r",(?! ?[0-9]+(?:['’]| ?f[eot]))(?!(?<=power word,) ?(?:blind|kill|stun)\b) ?(?:and )?"
"""The commas of `silence, 15' radius` and `power word, stun` are parts of their names."""


def _split(pattern: str, text: str) -> list[str]:
    """Nothing between quotation marks is a heading or a separator."""
    items = [""]
    for piece in _QUOTED.split(text):
        pieces = [piece] if _QUOTED.fullmatch(piece) else split_outside_brackets(pattern, _HEADING.sub(";", piece))
        items[-1:] = [items[-1] + pieces[0], *pieces[1:]]
    return items


def _times(rate: re.Match[str]) -> int | None:
    """None for a spell that is cast at will."""
    return (_IN_WORDS.get(rate["count"].lower()) or int(rate[2])) if rate["count"] else None


def _counted(item: str, usual: int | None = 1) -> tuple[str, int | None]:
    """Its name, and how many castings it stands for."""
    if rate := _RATE_AFTER.search(item) or _RATE_BEFORE.match(item):
        return rate.re.sub("", item, count=1).strip(" :-"), _times(rate)
    times = _TIMES.search(item)
    return _TIMES.sub("", item, count=1), int(times[1] or times[2] or times[3]) if times else usual


def _is_like_a_spell(item: str) -> bool:
    name = _counted(item)[0]
    try:
        return bool(_QUOTED.fullmatch(name) or spell_lists.meant_by(name, spell_lists.BOOK, may_well_be_new=True))
    except spell_lists.UnsureSpell:
        return True


def _parted(item: str) -> list[str]:
    """`bless and hold person` is two spells. `guards and wards` is one, and so is a table's own `smoke and mirrors`."""
    parts: list[str] = []
    for part in _split(_AND, item):
        if parts and parts[-1].lower().endswith(_OPEN_ENDED):
            parts[-1] += f" and {part}"
        else:
            parts.append(part)
    return parts if len(parts) > 1 and any(map(_is_like_a_spell, parts[:_PARTS_WEIGHED])) else [item]


def _entries(group: str) -> Iterator[tuple[str, str, int | None]]:
    """Each as it was written, with its name and its castings. A heading such as `3/day:` counts for all that follow."""
    usual: int | None = 1
    # A rate that stands alone, as in `sleep, 3/day`, belongs to the name before it.
    for item in _split(rf"(?!, ?{_RATE}[ .]*(?:,|$)){_BETWEEN}", group):
        item = item.strip(" .:-").removeprefix("and ")
        if (rate := _RATE_BEFORE.match(item)) and rate["heads"]:
            item, usual = item[rate.end() :], _times(rate)
        for part in _parted(item):
            name, times = _counted(part, usual)
            yield part, name.rstrip(", "), times


def read_spells(text: str, notes: Notes) -> list[str]:
    """Each name once for each casting, or once with `AT_WILL`. One that is in quotation marks keeps them."""
    names = []
    for group in _split(";", text):
        for written, name, times in _entries(group):
            if _NAME.fullmatch(name) and len(name.strip('"“”')) <= limits.NAME_LENGTH:
                names += [name] * times if times else [name + spell_lists.AT_WILL]
            else:
                notes.add(written, "not a spell's name")
    return names
