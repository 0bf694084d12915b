"""Chances and forecasts, from the same judgement that a real roll gets."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import exp, log

from rules.attack import Attack, judge, judge_every_face, mean_damage

# So that a running sum which reaches a tenth exactly is not put off by rounding.
_TOLERANCE = 1e-12


@dataclass(frozen=True, slots=True)
class Odds:
    """The odds of an attack are one roll's exact chances of a `hit` and of a successful `swing`, and its `damage`."""

    hit: Fraction
    swing: Fraction
    damage: Fraction
    """Expected for one attack: misses included, and both fists of a punch, of which only the first can backstab."""


@dataclass(frozen=True, slots=True)
class Forecast:
    """A forecast says how many rolls it takes to earn some `swings`.

    The average is `mean`, and at least 8 times in 10 the number is from `low` to `high`.
    """

    swings: int
    mean: Fraction
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Road:
    """A road holds the forecasts on the way to full adaptation.

    `next_step` runs until the penalty next improves, and `adapted` until it is gone. None marks a point that can never
    be reached.
    """

    next_step: Forecast | None
    first_hit: Forecast | None
    """Until a hit is possible at all."""
    adapted: Forecast | None


def hit_chance(attack: Attack) -> Fraction:
    """Returns the exact chance that one roll of the attack hits."""
    return Fraction(sum(verdict.hit for verdict in judge_every_face(attack)), 20)


def _swing_chance(attack: Attack) -> Fraction:
    return Fraction(sum(verdict.swing for verdict in judge_every_face(attack)), 20)


def odds(attack: Attack) -> Odds:
    """Returns the attack's exact chances of a hit and of a successful swing, and its expected damage."""
    hit = hit_chance(attack)
    expected = hit * mean_damage(attack)
    if further_strikes := attack.weapon.strikes - 1:
        plain = replace(attack, backstab=0)
        expected += further_strikes * hit_chance(plain) * mean_damage(plain)
    return Odds(hit, _swing_chance(attack), expected)


def forecast(swings: int, chance: Fraction) -> Forecast | None:
    """Returns how many rolls it takes to earn `swings` more successful swings, or None if they cannot come.

    `chance` is the chance that one roll earns a swing, so the wait is negative binomial.
    """
    if swings == 0 or chance == 1:
        return Forecast(swings, Fraction(swings), swings, swings)
    if chance == 0:
        return None
    # In logarithms, because the first terms of a long wait are too small for a float.
    log_exactly, log_failure = swings * log(chance), log(1 - chance)
    rolls, reached = swings, exp(log_exactly)
    bounds = []
    for share in (0.1, 0.9):
        while reached < share - _TOLERANCE:
            log_exactly += log(rolls / (rolls - swings + 1)) + log_failure
            reached += exp(log_exactly)
            rolls += 1
        bounds.append(rolls)
    return Forecast(swings, swings / chance, *bounds)


def road(attack: Attack) -> Road:
    """Returns the forecasts for repeating this attack, at its present chance of a successful swing."""
    house, swings, chance = attack.house, attack.attacker.swings, _swing_chance(attack)
    tallies = [swings, *(t for t in range(0, house.swings_to_adapt + 1, house.swings_per_step) if t > swings)]
    first_hit = next((tally for tally in tallies if judge(attack.after(tally), 20).hit), None)
    return Road(
        next_step=forecast(house.swings_to_next_step(swings), chance),
        first_hit=None if first_hit is None else forecast(first_hit - swings, chance),
        adapted=forecast(tallies[-1] - swings, chance),
    )
