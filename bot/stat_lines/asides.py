"""Finds what a hit does besides damage, as in `1d6 + poison`."""

import re

from bot.models.routines import NOT_HIT_POINTS
from bot.stat_lines.fields import depths

MARK = "\x01"
"""Stands where an aside was. A plain line has no control characters of its own."""
_SPECIAL = r"poison|paraly[a-z]+|disease|special(?!i[sz])|drain|petrif[a-z]+|save|see [a-z]+"
_ELEMENT = r"(?:acid|fire|heat|cold|electric[a-z]*|lightning|shock|poison|blood|drain)\b"
_AMOUNT = r"(?:[0-9]*d[0-9]+|[0-9]+-[0-9]+)"
_START = re.compile(
    r" ?(?:\+|\bplus\b) ?"
    rf"(?=(?!d[0-9])[a-z]|(?:{_AMOUNT}|[0-9]+)(?: {NOT_HIT_POINTS}|/(?:round|rd|level))|{_AMOUNT} (?!each|x)[a-z])"
    # With no spaces, `1d8+1 cold` is one roll of cold damage.
    rf"| (?:\+|plus) (?=[0-9]+ (?:{_ELEMENT}|[a-z]+ [a-z]))"
    rf"| (?:and|&) (?={_SPECIAL})"
    rf"|(?<=[0-9]), (?=(?:{_SPECIAL})[^()]*\))"
    rf"|(?P<bracket> ?\((?:\+ ?|plus )?)(?={_SPECIAL})"
)
_NEXT_STRIKE = re.compile(r"/(?!round|rd\b|turn|day|level|hit)| and (?=[^()]*\([0-9]*d[0-9])")


def mark_asides(text: str) -> tuple[str, list[str]]:
    """The text with a `MARK` in place of each aside, and the asides in order."""
    open_at, asides, kept, done = depths(text), [], "", 0
    while (start := _START.search(text, done)) and start.end() < len(text):
        end, depth = start.end(), open_at[start.end()]
        while end < len(text):
            ends_strike = not start["bracket"] and _NEXT_STRIKE.match(text, end)
            if open_at[end] == depth and (text[end] in ")]" or ends_strike):
                break
            end += 1
        asides.append(text[start.end() : end].strip())
        kept += text[done : start.start()] + MARK
        done = end + bool(start["bracket"])
    return kept + text[done:], asides
