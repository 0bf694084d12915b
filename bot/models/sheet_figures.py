"""The attack rate and the saving throws that can be typed on a sheet. Each is kept as text, in one spelling."""

import re
from fractions import Fraction

from bot.models import limits
from bot.names import fold
from rules import SaveKind

SAVE_KINDS = tuple(SaveKind)
_WORST_SAVE = 30
_RATE = re.compile(r"[0-9]{1,2}(/[12]|\.[05])?")


def checked_rate(typed: str) -> str:
    plain = re.sub(r" ?/ ?", "/", fold(typed)).replace(",", ".")
    if not _RATE.fullmatch(plain) or not 0 < Fraction(plain) <= limits.STRIKES_IN_A_ROUTINE:
        raise ValueError(f"write whole or half attacks a round, from 1/2 to {limits.STRIKES_IN_A_ROUTINE}, like 3/2")
    return str(Fraction(plain))


def checked_saves(typed: str) -> str:
    parts = re.split(r" ?[/,] ?| ", fold(typed))
    figures = [int(part) for part in parts if re.fullmatch(r"[0-9]{1,2}", part) and 1 <= int(part) <= _WORST_SAVE]
    if not len(parts) == len(figures) == len(SAVE_KINDS):
        raise ValueError(
            f"write five numbers from 1 to {_WORST_SAVE}, like 10/12/11/12/13, for {', '.join(SAVE_KINDS)}"
        )
    return "/".join(map(str, figures))
