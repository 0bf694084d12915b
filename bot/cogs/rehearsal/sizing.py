"""Sizing a wandering encounter: finding how many of a creature the party can practise on."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from bot.cogs.rehearsal import plays
from bot.cogs.rehearsal.plays import Effort, Exhausted, Rehearsal, Scenario, Score

FIT_FOR_PRACTICE = 90
"""The per cent of its plays that the party must win."""


class Sized(NamedTuple):
    place: int
    """Which of the scenarios it is."""
    number: int
    """How many of its last group of foes are met."""
    score: Score
    swings: int | None
    """What the party learned in all of those plays, or None if nobody has anything left to learn."""


Sizing = Sized | Literal["too much", "too large"]


def _play(run: Rehearsal, place: int, number: int, goal: int) -> Sized:
    """Plays so many of the last group until the score is settled, or is surely short of the goal."""
    *others, group = run.scenario.foes
    foes, score, swings = (*others, group.copy(hit_points=group.hit_points[:number])), Score(), 0
    while not score.is_settled and (score.plays < 2 or score.interval(score.wins)[1] >= goal):
        played = run.play(run.scenario.records, foes, score.plays)
        score.count(played)
        swings += sum(run.swings_in(played).values())
    return Sized(place, number, score, swings if run.tallies else None)


def size(scenarios: Sequence[Scenario], goal: int) -> Sizing:
    """Lowers the number of each scenario's last group in turn, until the party wins `goal` per cent of its plays.

    It returns the first that fits, unless each is too much even alone, or they are too large for the work allowed.
    """
    effort = Effort(plays.MOST_STEPS)
    with suppress(Exhausted):
        for place, scenario in enumerate(scenarios):
            run = Rehearsal(scenario, effort)
            for number in range(len(scenario.foes[-1].hit_points), 0, -1):
                sized = _play(run, place, number, goal)
                if 100 * sized.score.wins >= goal * sized.score.plays:
                    return sized
        return "too much"
    return "too large"
