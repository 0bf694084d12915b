"""Creatures: their hit dice, their powers and the bestiary. The figures are OSRIC 3.0's."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from rules.classes import ClassLevel, Edition
from rules.combatant import Style
from rules.dice import MAX_DICE, Dice, Roller
from rules.errors import RulesError
from rules.saves import SaveKind, row_of, saving_throws
from rules.weapons import Kind, Weapon, natural_weapon, weapon

_SIDES = 8
_ONE = Dice("1")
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

DEATH_AT = -10
"""The hit points at which a character dies, where a table plays bleeding."""
_USUAL_CASTER = 11
_DAYS_TO_HEAL_FULLY = 28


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
def _read_hit_dice(text: str) -> _Reading:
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
        object.__setattr__(self, "text", _read_hit_dice(self.text).text)

    def __str__(self) -> str:
        return self.text

    @property
    def hit_points(self) -> Dice:
        """Returns the dice for hit points, a d8 for each hit die. With a minus, as in `1-1`, they can show 0."""
        return _read_hit_dice(self.text).hit_points

    @property
    def count(self) -> int:
        """Returns the number of whole dice, which is 0 for a fraction of a die or a few hit points."""
        return _read_hit_dice(self.text).dice

    @property
    def plus(self) -> int:
        """Returns what is added to the dice, as the 2 of `4+2` is. It is negative for `1-1`."""
        return _read_hit_dice(self.text).extra

    def thac0(self, edition: Edition = Edition.FIRST) -> int:
        """Returns the total that a foe of these hit dice needs to hit AC 0, in that edition's tables.

        A plus of 4 or more counts as another die in the 1st edition, and one of 3 or more in the 2nd.
        """
        reading = _read_hit_dice(self.text)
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
        return saving_throws([ClassLevel("warrior", _read_hit_dice(self.text).level)])

    @property
    def mindless_saving_throws(self) -> tuple[int, ...]:
        """Returns the saves of a mindless creature, which has a table of its own."""
        return row_of("mindless", _read_hit_dice(self.text).level)


_LADDER = tuple(HitDice(text) for text in ("1/2", "1-1", "1", "1+1", *map(str, range(2, 17))))


def fewest_hit_dice(thac0: int, edition: Edition = Edition.FIRST) -> HitDice:
    """Returns the fewest hit dice whose THAC0 is this good, or as near to it as that edition's table goes.

    A plus that counts as a die is given as that die, so THAC0 13 gives `6` and not `5+4`.
    """
    reachable = max(thac0, _THAC0[edition][-1])
    return next(hit_dice for hit_dice in _LADDER if hit_dice.thac0(edition) <= reachable)


class When(StrEnum):
    """This says when a power happens.

    `HIT` rides on a strike. `ACTION` takes the place of attacks, and so does `AIMED`, which rolls to hit. `ROUND` comes
    at the start of its bearer's turn.
    """

    HIT = "hit"
    ACTION = "action"
    AIMED = "aimed"
    ROUND = "round"
    ALWAYS = "always"


class Does(StrEnum):
    """This says what a power does, and so what its `subject` and `amount` mean."""

    EFFECT = "effect"
    """Puts on the effect named by `subject`. `amount` is its damage each round."""
    DAMAGE = "damage"
    """Deals `amount`."""
    DEATH = "death"
    """Kills, after `duration` if there is one."""
    REGENERATES = "regenerates"
    """Heals its bearer by `amount`."""
    IMMUNE = "immune"
    """Nothing of its `nature` works on the bearer."""
    NEEDS_MAGIC = "needs magic"
    """Only a weapon with a bonus of `amount` harms the bearer."""
    HALF_FROM = "half from"
    """Halves the damage of the `Kind` of weapon in `subject`."""
    MAGIC_RESISTANCE = "magic resistance"
    """Negates a spell `amount` times in a hundred."""
    MORALE = "morale"
    """Holds `amount` times in a hundred. With no amount, `subject` is a score on another scale, which is not rolled."""
    FEARLESS = "fearless"
    CASTS = "casts"
    """Casts spells as the class in `subject` does at level `amount`."""
    REMINDER = "reminder"
    """Does nothing but show its `reminder` to the DM."""


class Nature(StrEnum):
    """A nature is something that a creature can be immune to."""

    SLEEP = "sleep"
    CHARM = "charm"
    HOLD = "hold"
    POISON = "poison"
    COLD = "cold"
    FIRE = "fire"
    LIGHTNING = "lightning"
    MAGIC_MISSILE = "magic missile"


@dataclass(frozen=True, slots=True)
class Duration:
    """A duration is `dice` of a unit that is so many `seconds` long."""

    dice: Dice
    seconds: int

    def roll(self, roller: Roller) -> int:
        """Returns its length in seconds, which is at least one unit."""
        return max(1, self.dice.total(self.dice.roll(roller))) * self.seconds


@dataclass(frozen=True, slots=True)
class Power:
    """A power is when something happens, an optional `save` against it, and what it `does`.

    `strike` names the weapon that a `HIT` power rides on, or is None for any. An effect with no `duration` stays until
    it is removed. `uses` limits an action in each fight.
    """

    when: When
    does: Does
    _: KW_ONLY
    name: str | None = None
    """What players are told when it acts. An action must have one."""
    strike: str | None = None
    save: SaveKind | None = None
    save_bonus: int = 0
    on_save: Literal["negates", "halves"] = "negates"
    subject: str | None = None
    amount: Dice | None = None
    duration: Duration | None = None
    nature: Nature | None = None
    uses: int | None = None
    reminder: str | None = None
    """Words for the DM alone."""

    @property
    def figure(self) -> int:
        """Returns `amount` where that is a plain number, such as a percentage or a level, or 0 if there is none."""
        return self.amount.highest if self.amount else 0


def resists(resistance: int, caster_level: int | None, d100: int) -> bool:
    """Says whether magic `resistance` negates a spell. It is 5 more for each level of the caster's below 11.

    It is 5 less for each level above. A `caster_level` of None changes nothing.
    """
    return d100 <= resistance + 5 * (_USUAL_CASTER - (caster_level or _USUAL_CASTER))


def strikes_as(hit_dice: HitDice | None) -> int:
    """Returns the bonus that a creature counts as against those who need a magic weapon: 1 from 4 hit dice, up to 4."""
    return sum(hit_dice is not None and hit_dice.count >= least for least in (4, 6, 8, 10))


def usual_morale(hit_dice: HitDice | None) -> int:
    """Returns the d100 at or under which a creature with no figure of its own holds: 50, and 5 for each hit die."""
    return 50 + 5 * (hit_dice.count if hit_dice else 0)


def halved(damage: int) -> int:
    """Returns half of some damage, rounded down. Half of any damage at all is at least 1."""
    return max(min(damage, 1), damage // 2)


def healed_by_rest(days: int) -> int | None:
    """Returns the hit points that so many days of rest heal, or None for all of them."""
    return None if days >= _DAYS_TO_HEAL_FULLY else days


@dataclass(frozen=True, slots=True)
class Creature:
    """A creature is one entry of the bestiary.

    `hit_points` are the dice to roll for each one, and `large` says that weapons do their large damage to it.
    """

    name: str
    ac: int
    hit_points: Dice
    thac0_1e: int
    thac0_2e: int
    routine: tuple[Weapon, ...]
    """One entry for each strike of a full attack."""
    style: Style = Style.SUPERIOR
    large: bool = False
    _: KW_ONLY
    hit_dice: HitDice | None = None
    creature_type: str | None = None
    mindless: bool = False
    power_phrases: tuple[str, ...] = ()
    """Its powers and its morale, in the words that a DM would type."""
    appearing: Dice = _ONE
    """How many are met together, which may be a whole settlement."""
    weight: int = 0
    """Its share of wandering encounters."""
    usual: bool = False
    """Whether it is the size that its name means without the brackets."""

    def thac0(self, edition: Edition = Edition.FIRST) -> int:
        """Returns the creature's THAC0 in that edition's tables."""
        return self.thac0_1e if edition == Edition.FIRST else self.thac0_2e


def _strikes(attack: Mapping[str, Any]) -> list[Weapon]:
    """Returns a weapon for each strike of one of the `attacks` in the bestiary's file."""
    if "weapon" not in attack:
        strike = natural_weapon(attack["name"], Dice(attack["damage"]), Kind(attack["kind"]))
    elif "damage" in attack:
        strike = replace(weapon(attack["weapon"]), damage=Dice(attack["damage"]), damage_large=Dice(attack["damage"]))
    else:
        strike = weapon(attack["weapon"])
    return [strike] * int(attack.get("count", 1))


def _creature(name: str, entry: dict[str, Any]) -> Creature:
    """Builds a creature from its entry in the file. A key that is no field of `Creature` raises `TypeError`."""
    hit_dice = HitDice(entry.pop("hit_dice"))
    return Creature(
        name,
        hit_dice=hit_dice,
        hit_points=hit_dice.hit_points,
        thac0_1e=hit_dice.thac0(Edition.FIRST),
        thac0_2e=hit_dice.thac0(Edition.SECOND),
        routine=tuple(strike for attack in entry.pop("attacks", ()) for strike in _strikes(attack)),
        style=Style(entry.pop("style")),
        appearing=Dice(entry.pop("appearing")),
        power_phrases=tuple(entry.pop("powers")),
        **entry,
    )


@cache
def read_bestiary() -> tuple[Creature, ...]:
    """Returns the creatures of `bestiary.toml`, in the order of the file."""
    # Importing the parser here spares every program that never asks for a creature.
    import tomllib

    entries = tomllib.loads(files("rules").joinpath("bestiary.toml").read_text("utf-8"))
    return tuple(_creature(name, entry) for name, entry in entries.items())
