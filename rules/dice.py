"""Dice: reading them as people type them, rolling them, and counting the throws that give each total."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from math import comb, gcd
from typing import NamedTuple

from rules.errors import RulesError

MAX_DICE = 100
MAX_SIDES = 1000
MAX_NUMBER = 10_000
MAX_LENGTH = 100
MAX_POOL_DICE = 20
MAX_POOL_SIDES = 100

_SYMBOLS = str.maketrans(dict.fromkeys("−–—‐‒", "-") | dict.fromkeys("×✕*", "x"))
_TERM = re.compile(
    r"""(?P<signs>[-+ ]*)
    (?:(?P<before>[0-9]+)[ ]?x[ ]?)?
    (?:
        (?P<count>[0-9]*)[ ]?d[ ]?(?P<sides>[0-9]+|%)
        (?:[ ]?(?P<pick>(?:keep|drop)[ ](?:the[ ])?(?:highest|lowest)|k[hl]?|d[hl]|(?<![ ])d(?=[0-9]))
           [ ]?(?P<picked>[0-9]+)?)?
        |(?P<number>[0-9]+)
    )
    (?:[ ]?x[ ]?(?P<after>[0-9]+))?[ ]*""",
    re.VERBOSE,
)
_RANGE = re.compile(r"\+? ?(?P<times>[0-9]+ ?x ?)?(?P<low>[0-9]+) ?(?:-|to) ?(?P<high>[0-9]+)(?![0-9]| ?d)")
_BRACKETED = re.compile(r"(?:(?P<before>[0-9]+) ?x ?)?\((?P<sum>[^()]+)\)(?: ?x ?(?P<after>[0-9]+))?")
_THOUSANDS = re.compile(r"(?<=x)( ?[0-9]{1,2}),([0-9]{3})(?![0-9])")
_REAL_DICE = (100, 20, 12, 10, 8, 6, 4)
_MULTIPLIER_LIMIT = f"A multiplier is 1 to {MAX_NUMBER}."
_NOT_A_ROLL = "That is not a roll. Write dice like 1d8, 2d4+1, 2-12, 3d6x10 or 4d6kh3."

MAX_TOTALS = 100_000

Roller = Callable[[int], int]
"""Given a number of sides, returns the face that came up."""


class Term(NamedTuple):
    """A plain number, or a group of like dice."""

    factor: int
    """What it is multiplied by, with its sign."""
    amount: int
    sides: int = 0
    """0 for a plain number."""
    dropped: int = 0
    keeps_lowest: bool = False

    @property
    def kept(self) -> int:
        return self.amount - self.dropped

    def __str__(self) -> str:
        sign = "-" if self.factor < 0 else "+"
        if not self.sides:
            return f"{sign}{self.amount * abs(self.factor)}"
        keep = f"k{'l' if self.keeps_lowest else 'h'}{self.kept}" if self.dropped else ""
        times = f"×{abs(self.factor)}" if abs(self.factor) > 1 else ""
        return f"{sign}{self.amount}d{self.sides}{keep}{times}"


def _dice_for_range(low: int, high: int) -> str:
    """Returns the dice that the old books meant by a range: like dice alone, or the fewest real dice and a number."""
    if low == 1:
        return f"1d{high}"
    if low and high % low == 0 and high // low in (*_REAL_DICE, 3):
        return f"{low}d{high // low}"
    for sides in (*_REAL_DICE, 3, 2):
        count, left_over = divmod(high - low, sides - 1)
        if not left_over and (count == 1 or (count <= low and sides in _REAL_DICE)):
            return f"{count}d{sides}{low - count:+d}".removesuffix("+0")
    # No real dice give this range, so every number in it is made equally likely.
    return f"1d{high - low + 1}{low - 1:+d}"


def _multiplier(match: re.Match[str]) -> int:
    times = int(match["before"] or 1) * int(match["after"] or 1)
    if not 1 <= times <= MAX_NUMBER:
        raise RulesError(_MULTIPLIER_LIMIT)
    return times


def _with_pick(term: Term, pick: str, picked: int) -> Term:
    keeps = pick.startswith("k")
    dropped = term.amount - picked if keeps else picked
    if not 0 <= dropped < term.amount:
        raise RulesError(f"Keep at least one of the dice, and no more than the {term.amount} rolled.")
    names_lowest = pick in ("kl", "dl", "d") or pick.endswith("lowest")
    return term._replace(dropped=dropped, keeps_lowest=keeps == names_lowest)


def _read_term(match: re.Match[str]) -> Term:
    factor = (-1 if match["signs"].count("-") % 2 else 1) * _multiplier(match)
    if match["number"]:
        if (match["before"] or match["after"]) and match[0] != match.string:
            raise RulesError("It is not clear what is multiplied. Write it like (1d6+1)x10 or 1d6x10+1.")
        return Term(factor, int(match["number"]))
    sides = 100 if match["sides"] in ("%", "00") else int(match["sides"])
    if not 1 <= sides <= MAX_SIDES:
        raise RulesError(f"A die has 1 to {MAX_SIDES} sides.")
    term = Term(factor, int(match["count"] or 1), sides)
    return _with_pick(term, match["pick"], int(match["picked"] or 1)) if match["pick"] else term


def _read_terms(text: str) -> list[Term]:
    terms: list[Term] = []
    position = 0
    while position < len(text) or not terms:
        match = _TERM.match(text, position)
        if match is None or (terms and not match["signs"].strip()):
            raise RulesError(_NOT_A_ROLL)
        terms.append(_read_term(match))
        position = match.end()
    return terms


def _looks_like_a_range(first: Term, second: Term) -> bool:
    numbers = not first.sides and not second.sides
    return numbers and first.factor > 0 > second.factor and first.amount < second.amount


def _scaled(terms: list[Term], times: int) -> list[Term]:
    return [term._replace(factor=term.factor * times) for term in terms]


def _read_sum(text: str) -> list[Term]:
    """Reads a sum into terms. Only its start can be a range, so that 1d20+2-3 stays arithmetic."""
    span = _RANGE.match(text)
    if span is None or int(span["low"]) >= int(span["high"]):
        return _read_terms(text)
    dice = _read_terms(_dice_for_range(int(span["low"]), int(span["high"])))
    # A stand-in die takes the range's place, to find its multiplier and the terms that follow it.
    stand_in, *rest = _read_terms(f"{span['times'] or ''}1d1{text[span.end() :]}")
    if text[span.end() :].lstrip().startswith("k"):
        raise RulesError(_NOT_A_ROLL)
    if any(_looks_like_a_range(*pair) for pair in pairwise(rest)):
        raise RulesError("That could be a second range or a subtraction. Write the dice, like 1d6+1d4.")
    return _scaled(dice, stand_in.factor) + rest


def _check_limits(terms: list[Term]) -> None:
    if any(term.amount * abs(term.factor) > MAX_NUMBER for term in terms if not term.sides):
        raise RulesError(f"A number in a roll can be at most {MAX_NUMBER}.")
    if any(abs(term.factor) > MAX_NUMBER for term in terms if term.sides):
        raise RulesError(_MULTIPLIER_LIMIT)
    counts = [term.amount for term in terms if term.sides]
    if 0 in counts or sum(counts) > MAX_DICE:
        raise RulesError(f"A roll takes 1 to {MAX_DICE} dice.")
    pools = [term for term in terms if term.dropped]
    if len(pools) > 1 or any(pool.amount > MAX_POOL_DICE or pool.sides > MAX_POOL_SIDES for pool in pools):
        raise RulesError(f"A roll can keep or drop from one group, of up to {MAX_POOL_DICE}d{MAX_POOL_SIDES}.")


def _plain(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_SYMBOLS).lower().split())
    if len(plain) > MAX_LENGTH:
        raise RulesError(f"A roll can be at most {MAX_LENGTH} characters long.")
    return _THOUSANDS.sub(r"\1\2", plain)


@lru_cache(maxsize=512)
def _parse(text: str) -> tuple[Term, ...]:
    plain = _plain(text)
    if bracketed := _BRACKETED.fullmatch(plain):
        terms = _scaled(_read_sum(bracketed["sum"].strip()), _multiplier(bracketed))
    else:
        terms = _read_sum(plain)
    _check_limits(terms)
    if len(terms) > 1 and _looks_like_a_range(*terms[:2]):
        # The sum 1+-8 would be written 1-8, and read back as a range.
        terms[:2] = terms[1], terms[0]
    return tuple(terms)


def _tidy(text: str) -> str:
    written = "".join(map(str, _parse(text))).removeprefix("+")
    # Tidying writes "d6" as "1d6". A sum that this makes too long to be read back keeps the form that it was typed in.
    return written if len(written) <= MAX_LENGTH else _plain(text)


def _pool_ways(pool: Term) -> Counter[int]:
    """Counts the throws that give each total of a group that keeps or drops dice.

    Deals out the faces from best to worst. Once the kept dice are settled, the rest may show any worse face.
    """
    faces = range(1, pool.sides + 1) if pool.keeps_lowest else range(pool.sides, 0, -1)
    settled: Counter[int] = Counter()
    by_dice_dealt = [Counter({0: 1}), *(Counter[int]() for _ in range(pool.kept - 1))]
    for place, face in enumerate(faces, 1):
        for dealt in reversed(range(pool.kept)):
            left, wanted, worse = pool.amount - dealt, pool.kept - dealt, pool.sides - place
            endings = sum(comb(left, showing) * worse ** (left - showing) for showing in range(wanted, left + 1))
            for total, count in by_dice_dealt[dealt].items():
                settled[total + wanted * face] += count * endings
                for showing in range(1, wanted):
                    by_dice_dealt[dealt + showing][total + showing * face] += count * comb(left, showing)
    return settled


def _with_die(counts: list[int], sides: int, step: int) -> list[int]:
    """Adds one die to the counts so far, by summing a sliding window of every `step`th count."""
    widened = counts + [0] * ((sides - 1) * step)
    for start in range(step):
        running = [0] * sides + list(accumulate(widened[start::step]))
        widened[start::step] = [after - before for before, after in zip(running, running[sides:], strict=False)]
    return widened


def _count_ways(terms: Sequence[Term], lowest: int, highest: int) -> dict[int, int]:
    """Counts the throws that give each total, without listing the throws."""
    groups = [term for term in terms if term.sides > 1]
    unit = gcd(*(group.factor for group in groups)) or 1
    if (highest - lowest) // unit >= MAX_TOTALS:
        raise RulesError(f"Ways can be counted for a spread of at most {MAX_TOTALS} totals.")
    counts = [1]
    # There is at most one pool, and the other dice are added to it.
    for pool in (group for group in groups if group.dropped):
        totals = {total * pool.factor // unit: count for total, count in _pool_ways(pool).items()}
        counts = [totals.get(total, 0) for total in range(min(totals), max(totals) + 1)]
    for group in groups:
        if not group.dropped:
            for _ in range(group.amount):
                counts = _with_die(counts, group.sides, abs(group.factor) // unit)
    return {lowest + place * unit: count for place, count in enumerate(counts) if count}


def check_d20(face: int) -> None:
    if not 1 <= face <= 20:
        raise RulesError("A d20 shows 1 to 20.")


@lru_cache(maxsize=512)
def _each_die(text: str) -> tuple[Term, ...]:
    """Returns each die's group, in the order written."""
    return tuple(term for term in _parse(text) if term.sides for _ in range(term.amount))


@dataclass(frozen=True, slots=True)
class Dice:
    """Dice are a sum of dice and numbers, such as `Dice("1D8 + 1")`, `Dice("4d6kh3")` or `Dice("3d6x10")`.

    A range such as `2-12` is read as the dice that give it. The text is kept in its tidy form, so equal sums compare
    equal. Text that is not a roll raises `RulesError`.
    """

    text: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _tidy(self.text))

    def __str__(self) -> str:
        return self.text

    def roll(self, roller: Roller) -> tuple[int, ...]:
        """Returns one face for each die, kept or dropped, in the order written.

        `roller` is given a die's number of sides, and returns the face that came up.
        """
        return tuple(roller(die.sides) for die in _each_die(self.text))

    def dropped(self, faces: Sequence[int]) -> frozenset[int]:
        """Returns the indexes of the `faces` that do not count. Of equal faces, the later is dropped."""
        dice = _each_die(self.text)
        pool = [index for index, die in enumerate(dice) if die.dropped]
        if not pool:
            return frozenset()
        group = dice[pool[0]]
        best_first = sorted(pool, key=lambda index: faces[index], reverse=not group.keeps_lowest)
        return frozenset(best_first[group.kept :])

    def total(self, faces: Sequence[int]) -> int:
        """Returns the sum for these `faces`, which are one for each die, as `roll` gives them."""
        constant = sum(term.factor * term.amount for term in _parse(self.text) if not term.sides)
        values = [die.factor * face for die, face in zip(_each_die(self.text), faces, strict=True)]
        return constant + sum(values) - sum(values[index] for index in self.dropped(faces))

    @property
    def lowest(self) -> int:
        """Returns the lowest total that can be rolled."""
        return self.total([1 if die.factor > 0 else die.sides for die in _each_die(self.text)])

    @property
    def highest(self) -> int:
        """Returns the highest total that can be rolled."""
        return self.total([die.sides if die.factor > 0 else 1 for die in _each_die(self.text)])

    def ways(self) -> dict[int, int]:
        """Returns, for each total, how many of the equally likely throws give it.

        It raises `RulesError` where unlike multipliers spread the totals over more than 100,000 steps.
        """
        return _count_ways(_parse(self.text), self.lowest, self.highest)
