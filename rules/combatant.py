"""Whoever fights, with the tables for their abilities.

Strength and Dexterity follow the 2nd edition, and Wisdom follows OSRIC 3.0.
"""

import re
import unicodedata
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import NamedTuple

from rules.effects import Effect, Trait, distinct
from rules.errors import RulesError

# fmt: off
# score           1   2   3   4   5   6   7  8  9 10 11 12 13 14  15  16  17  18  19  20  21  22  23  24  25
_TO_HIT =       (-5, -3, -3, -2, -2, -1, -1, 0, 0, 0, 0, 0, 0, 0,  0,  0,  1,  1,  3,  3,  4,  4,  5,  6,  7)
_DAMAGE =       (-4, -2, -1, -1, -1,  0,  0, 0, 0, 0, 0, 0, 0, 0,  0,  1,  1,  2,  7,  8,  9, 10, 11, 12, 14)
_REACTION =     (-6, -4, -3, -2, -1,  0,  0, 0, 0, 0, 0, 0, 0, 0,  0,  1,  2,  2,  3,  3,  4,  4,  4,  5,  5)
_ARMOUR_CLASS = ( 5,  5,  4,  3,  2,  1,  0, 0, 0, 0, 0, 0, 0, 0, -1, -2, -3, -4, -4, -4, -5, -5, -5, -6, -6)
_MIND =         (-3, -3, -3, -2, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0,  1,  2,  3,  4,  5,  5,  5,  5,  5,  5,  5)
# fmt: on
_EXCEPTIONAL = {50: (1, 3), 75: (2, 3), 90: (2, 4), 99: (2, 5), 100: (3, 6)}
_STRENGTH = re.compile(r"(?P<score>[0-9]{1,2})|18 ?[/(] ?(?P<percent>[0-9]{2}|100)[)%]?")
_SLASHES = str.maketrans("⁄∕", "//")
MAX_SCORE = len(_TO_HIT)


class StrengthAdjustment(NamedTuple):
    to_hit: int
    damage: int


class DexterityAdjustment(NamedTuple):
    reaction: int
    missile: int
    ac: int
    """Added to a descending AC, so a bonus is negative."""


def parse_strength(text: str) -> str:
    """Returns the tidy form of a typed Strength, such as `16`, `18/76` or `18/00`.

    It raises `RulesError` for a score outside 1 to 25, or for text that is not a Strength.
    """
    match = _STRENGTH.fullmatch(unicodedata.normalize("NFKC", text).translate(_SLASHES).strip())
    if match and match["percent"]:
        return f"18/{match['percent'][-2:]}"
    if match and 1 <= int(match["score"]) <= MAX_SCORE:
        return str(int(match["score"]))
    raise RulesError(f"Strength is 1 to {MAX_SCORE}, or exceptional like 18/76 or 18/00.")


def strength_adjustment(strength: str | int | None) -> StrengthAdjustment:
    """Returns what a Strength adds to rolls, as `to_hit` and `damage`.

    `strength` is a score, or text such as `18/76`. None adjusts nothing, and a bad score raises `RulesError`.
    """
    if strength is None:
        return StrengthAdjustment(0, 0)
    score, _, percent = parse_strength(str(strength)).partition("/")
    if percent:
        band = min(top for top in _EXCEPTIONAL if top >= (int(percent) or 100))
        return StrengthAdjustment(*_EXCEPTIONAL[band])
    return StrengthAdjustment(_TO_HIT[int(score) - 1], _DAMAGE[int(score) - 1])


def dexterity_adjustment(dexterity: int | None) -> DexterityAdjustment:
    """Returns what a Dexterity adds to initiative (`reaction`), to shots (`missile`) and to armour class (`ac`).

    AC descends, so a bonus to it is negative. None adjusts nothing, and a score outside 1 to 25 raises `RulesError`.
    """
    if dexterity is None:
        return DexterityAdjustment(0, 0, 0)
    if not 1 <= dexterity <= MAX_SCORE:
        raise RulesError(f"Dexterity is 1 to {MAX_SCORE}.")
    # The book's reaction and missile columns are the same.
    reaction = _REACTION[dexterity - 1]
    return DexterityAdjustment(reaction, reaction, _ARMOUR_CLASS[dexterity - 1])


def wisdom_adjustment(wisdom: int | None) -> int:
    """Returns what a Wisdom adds to saves against magic that works on the mind: hold, charm and command.

    A score below 3 or above 19 counts as that score. None adjusts nothing, and one outside 1 to 25 raises `RulesError`.
    """
    if wisdom is not None and not 1 <= wisdom <= MAX_SCORE:
        raise RulesError(f"Wisdom is 1 to {MAX_SCORE}.")
    return 0 if wisdom is None else _MIND[wisdom - 1]


class Style(StrEnum):
    """A fighting style says how much at home someone is in the water.

    `UNDERWATER` halves the penalties for a weapon's speed and `SUPERIOR` removes them. Neither has to adapt.
    """

    NONE = "none"
    UNDERWATER = "underwater"
    SUPERIOR = "superior"


@dataclass(frozen=True, slots=True)
class Combatant:
    """A combatant is a character or a foe, reduced to what the rules ask about.

    `strength` is text such as `16` or `18/76`, and an ability of None adjusts nothing. `swings` is the tally of
    successful swings so far. A `foe` never has to adapt.
    """

    thac0: int
    strength: str | None = None
    dexterity: int | None = None
    skill_hit: int = 0
    """A class or skill bonus to hit, specialisation aside."""
    skill_ac: int = 0
    """The part of the land AC that is due to dodge or class, Dexterity aside."""
    style: Style = Style.NONE
    swings: int = 0
    in_water: bool = True
    foe: bool = False
    _: KW_ONLY
    effects: tuple[Effect, ...] = ()
    """Of two with the same name, only the later counts."""
    skill_damage: int = 0
    """A class or skill bonus to damage, specialisation aside."""
    skill_initiative: int = 0
    """A class or skill bonus to initiative, Dexterity aside."""
    weapon_damage: int = 0
    """A class bonus to the damage of weapons, but not of bare hands, as a monk has."""

    def has(self, trait: Trait) -> bool:
        """Says whether any of their effects gives them this trait."""
        return any(trait in effect.traits for effect in distinct(self.effects))

    @property
    def new_to_water(self) -> bool:
        """Says whether adaptation concerns them at all. It does unless they are a foe or have a style."""
        return self.style == Style.NONE and not self.foe
