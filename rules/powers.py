"""A creature's powers as data, and the arithmetic of defences, morale, dying and rest. The figures are OSRIC 3.0's."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Literal

from rules.dice import Dice, Roller
from rules.hit_dice import HitDice
from rules.saves import SaveKind

DEATH_AT = -10
"""The hit points at which a character dies, where a table plays bleeding."""
_USUAL_CASTER = 11
_DAYS_TO_HEAL_FULLY = 28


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
