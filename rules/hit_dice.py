"""A foe's hit dice, and the hit points, THAC0 and saving throws that follow from them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rules.classes import ClassLevel, Edition
from rules.dice import Dice
from rules.dice_notation import MAX_DICE
from rules.errors import RulesError
from rules.saves import row_of, saving_throws

_SIDES = 8
_SYMBOLS = str.maketrans(dict.fromkeys("−–—‐‒", "-") | dict.fromkeys("⁄∕", "/"))
_WHOLE = re.compile(r"(?P<count>[0-9]{1,3})(?:d8)?(?: ?(?P<sign>[-+]) ?(?P<extra>[0-9]{1,3}))?")
_FRACTIONS = {"1/2": "1d4", "1/4": "1d2"}
_NOT_HIT_DICE = f"Write hit dice like 2, 2+2, 1-1, 1/2 or 1d4 hp, with at most {MAX_DICE} dice."

# From 1 hit die up.
_THAC0 = {
    Edition.FIRST: (19, 16, 16, 15, 15, 13, 13, 12, 12, 10, 10, 9, 9, 8, 8, 7),
    Edition.SECOND: (19, 19, 17, 17, 15, 15, 13, 13, 11, 11, 9, 9, 7, 7, 5, 5),
}
# The 1st edition's is on page 75 of its Dungeon Masters Guide.
_PLUS_WORTH_A_DIE = {Edition.FIRST: 4, Edition.SECOND: 3}


class _Reading(NamedTuple):
    text: str
    hit_points: Dice
    dice: int = 0
    """0 for a fraction of a die, or a few hit points."""
    extra: int = 0

    @property
    def under_one_die(self) -> bool:
        return self.dice == 0 or (self.dice == 1 and self.extra < 0)

    @property
    def level(self) -> int:
        """The level at which it saves."""
        return 0 if self.under_one_die else self.dice + (self.extra > 0)


def _read_hit_points(text: str) -> _Reading:
    try:
        points = Dice(text)
    except RulesError:
        raise RulesError(_NOT_HIT_DICE) from None
    if points.lowest < 1 or points.highest >= _SIDES:
        raise RulesError(f"Only a creature of 1 to {_SIDES - 1} hit points goes without hit dice. {_NOT_HIT_DICE}")
    return _Reading(f"{points} hp", points)


@lru_cache(maxsize=256)
def _read(text: str) -> _Reading:
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_SYMBOLS).lower().split())
    if plain.endswith("hp"):
        return _read_hit_points(plain.removesuffix("hp"))
    plain = plain.removesuffix("hd").strip()
    if plain in _FRACTIONS:
        return _Reading(plain, Dice(_FRACTIONS[plain]))
    match = _WHOLE.fullmatch(plain)
    if match is None or not 1 <= int(match["count"]) <= MAX_DICE:
        raise RulesError(_NOT_HIT_DICE)
    dice, extra = int(match["count"]), int(match["sign"] + match["extra"]) if match["sign"] else 0
    if -extra > dice:
        raise RulesError(f"That could be a range or a subtraction. {_NOT_HIT_DICE}")
    added = f"{extra:+d}" if extra else ""
    return _Reading(f"{dice}{added}", Dice(f"{dice}d{_SIDES}{added}"), dice, extra)


@dataclass(frozen=True, slots=True)
class HitDice:
    """Hit dice are a foe's measure, such as `HitDice("2+2")`, `HitDice("1-1")`, `HitDice("½")` or `HitDice("1-4 hp")`.

    The text is kept in its tidy form, so equal hit dice compare equal. Other text raises `RulesError`.
    """

    text: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _read(self.text).text)

    def __str__(self) -> str:
        return self.text

    @property
    def hit_points(self) -> Dice:
        """Returns the dice for hit points, a d8 for each hit die. With a minus, as in `1-1`, they can show 0."""
        return _read(self.text).hit_points

    @property
    def count(self) -> int:
        """Returns the number of whole dice, which is 0 for a fraction of a die or a few hit points."""
        return _read(self.text).dice

    @property
    def plus(self) -> int:
        """Returns what is added to the dice, as the 2 of `4+2` is. It is negative for `1-1`."""
        return _read(self.text).extra

    def thac0(self, edition: Edition = Edition.FIRST) -> int:
        """Returns the total that a foe of these hit dice needs to hit AC 0, in that edition's tables.

        A plus of 4 or more counts as another die in the 1st edition, and one of 3 or more in the 2nd.
        """
        reading = _read(self.text)
        dice = reading.dice
        if reading.under_one_die:
            return 21 if edition == Edition.FIRST and dice == 0 else 20
        if reading.extra >= _PLUS_WORTH_A_DIE[edition]:
            dice += 1
        if edition == Edition.FIRST and dice == 1 and reading.extra:
            return 18
        table = _THAC0[edition]
        return table[min(dice, len(table)) - 1]

    @property
    def saving_throws(self) -> tuple[int, ...]:
        """Returns a warrior's saves, in the order of `SaveKind`. A plus is one more level, and under one die is 0."""
        return saving_throws([ClassLevel("warrior", _read(self.text).level)])

    @property
    def mindless_saving_throws(self) -> tuple[int, ...]:
        """Returns the saves of a mindless creature, which has a table of its own."""
        return row_of("mindless", _read(self.text).level)


_LADDER = tuple(HitDice(text) for text in ("1/2", "1-1", "1", "1+1", *map(str, range(2, 17))))


def fewest_hit_dice(thac0: int, edition: Edition = Edition.FIRST) -> HitDice:
    """Returns the fewest hit dice whose THAC0 is this good, or as near to it as that edition's table goes.

    A plus that counts as a die is given as that die, so THAC0 13 gives `6` and not `5+4`.
    """
    reachable = max(thac0, _THAC0[edition][-1])
    return next(hit_dice for hit_dice in _LADDER if hit_dice.thac0(edition) <= reachable)
