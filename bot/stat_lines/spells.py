"""Reads a list of spells, with or without a heading for each level."""

import re

from bot.models import limits
from bot.stat_lines.fields import SPELL_LEVEL, Notes, split_outside_brackets

_HEADING = re.compile(
    rf"\(?{SPELL_LEVEL}(?: ?\([0-9]\))?\)? ?[:-]?|\([1-9]\)(?= [a-z])|(?:^|(?<=[ ,]))[1-9](?:[:)]| -)(?= )",
    re.IGNORECASE,
)
_COUNT = "([1-9][0-9]?)"
_TIMES = re.compile(
    rf"^{_COUNT} ?[x×] ?| ?[(\[](?:[x×] ?)?{_COUNT}(?: ?[x×])?[)\]]$|(?: x| ?×) ?{_COUNT}$", re.IGNORECASE
)
_QUOTED = re.compile(r'("[^"]+"|“[^”]+”)')
_NAME = re.compile(rf"{_QUOTED.pattern}|(?!(?:as|casts?|any|see|per)\b)[^\W\d][\w'’ /&,.-]*", re.IGNORECASE)
_BETWEEN = r"(?:;|,(?! ?[0-9]+(?:['’]| ?f[eot]))(?!(?<=power word,) ?(?:blind|kill|stun)\b)) ?(?:and )?"
"""The commas of `silence, 15' radius` and `power word, stun` are parts of their names."""


def _items(text: str) -> list[str]:
    """Nothing between quotation marks is a heading or a separator."""
    items = [""]
    for piece in _QUOTED.split(text):
        pieces = [piece] if _QUOTED.fullmatch(piece) else split_outside_brackets(_BETWEEN, _HEADING.sub(",", piece))
        items[-1:] = [items[-1] + pieces[0], *pieces[1:]]
    return items


def read_spells(text: str, notes: Notes) -> list[str]:
    """Each name once for each casting. One that is in quotation marks keeps them."""
    names = []
    for item in _items(text):
        item = item.strip(" .:-")
        times = _TIMES.search(item)
        name = _TIMES.sub("", item, count=1)
        if _NAME.fullmatch(name) and len(name.strip('"“”')) <= limits.NAME_LENGTH:
            names += [name] * int(times[1] or times[2] or times[3] if times else 1)
        else:
            notes.add(item, "not a spell's name")
    return names
