"""Small fights, rehearsed and also worked out exactly. The calculation follows docs/rules.md and uses no engine."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import ceil, sqrt
from typing import NamedTuple

import pytest

from bot.cogs.rehearsal.plays import MARGIN, Score, rehearse
from bot.combat.records.weapons import Carried
from bot.readers.powers.phrases import read_powers
from rules import Dice, RuleSet, Style
from tests.combat.scenes import character
from tests.rehearsal.stages import group, stage_of

GARTH_NEEDS, EEL_NEEDS = 9, 12
"""On a d20, on land. Everyone has AC 5, and does 1d4."""
POISON_SAVE, EEL_HOLDS, DAGGER_SPEED = 8, 0.6, 2


@dataclass(frozen=True)
class Duel:
    hp: int
    eels: tuple[int, ...]
    swings: int = 0
    swings_per_step: int = 4
    attacks: tuple[int, int] = (1, 1)
    """Garth's, in odd rounds and in even ones."""
    drag: bool = False
    each_round: bool = False
    poison: bool = False
    regenerates: int = 0


DUELS = {
    "a newcomer": Duel(4, (3,)),
    "initiative decides it": Duel(1, (1,), each_round=True),
    "drag": Duel(3, (2,), swings=8, drag=True),
    "learning within the fight": Duel(7, (6,), swings_per_step=1),
    "three attacks in two rounds": Duel(3, (4,), attacks=(2, 1)),
    "poison": Duel(6, (2,), poison=True),
    "regeneration": Duel(5, (3,), regenerates=1),
    "two eels, and morale": Duel(6, (2, 2)),
}


def stage_for(duel):
    sheet = {"thac0": GARTH_NEEDS + 5, "hp": duel.hp, "swings": duel.swings, "style": Style.NONE}
    sheet |= {"saves": "/".join([str(POISON_SAVE)] * 5), "attacks": f"{sum(duel.attacks)}/2"}
    garth = character("Garth", weapons=(Carried(name="Dagger", damage=Dice("1d4")),), **sheet)
    eels = group("Eel", *duel.eels, thac0=EEL_NEEDS + 5)
    powers = ["bite: save poison or die"] * duel.poison + [f"regenerates {duel.regenerates}"] * bool(duel.regenerates)
    return stage_of(
        [garth],
        eels.copy(powers=read_powers("; ".join(powers) or "none", eels.routine)),
        rules=RuleSet.COMBINED if duel.drag else RuleSet.ADAPTATION,
        initiative="each_round" if duel.each_round else "once",
        swings_per_step=duel.swings_per_step,
    )


class State(NamedTuple):
    hp: int
    eels: tuple[int, ...]
    swings: int

    @property
    def over(self):
        return self.hp <= 0 or not self.eels


def garth_strikes(duel, state):
    """Yields each state that can follow, with its chance."""
    penalty = max(8 - state.swings // duel.swings_per_step, DAGGER_SPEED // 2 if duel.drag else 0)
    learned, (first, *others) = state._replace(swings=state.swings + 1), state.eels
    yield state, (GARTH_NEEDS - 1) / 20
    yield learned, penalty / 20
    for damage in range(1, 5):
        chance = (21 - GARTH_NEEDS - penalty) / 20 / 4
        if damage < first:
            yield learned._replace(eels=(first - damage, *others)), chance
        else:
            yield learned._replace(eels=tuple(others)), chance * EEL_HOLDS
            yield learned._replace(eels=()), chance * (1 - EEL_HOLDS)


def eel_bites(duel, state):
    hits, deadly = (21 - EEL_NEEDS) / 20, (POISON_SAVE - 1) / 20 if duel.poison else 0
    yield state, 1 - hits
    yield state._replace(hp=0), hits * deadly
    for damage in range(1, 5):
        yield state._replace(hp=max(0, state.hp - damage)), hits * (1 - deadly) / 4


def second_eel_bites(duel, state):
    return eel_bites(duel, state) if len(state.eels) > 1 else [(state, 1)]


def eel_regenerates(duel, state):
    healed = tuple(min(hp + duel.regenerates, max(duel.eels)) for hp in state.eels)
    yield state._replace(eels=healed), 1


def openings(duel):
    """The chances that Garth goes first, and that he sits the round out. A tie is his unless drag slows him."""
    counts = [(his - DAGGER_SPEED * duel.drag, its) for his, its in product(range(1, 11), repeat=2)]
    found = Counter((his > its if duel.drag else his >= its, his <= 0) for his, its in counts)
    return {opening: count / 100 for opening, count in found.items()}


def after_round(duel, states, attacks, garth_first):
    his, theirs = [garth_strikes] * attacks, [eel_regenerates, eel_bites, second_eel_bites]
    for step in his + theirs if garth_first else theirs + his:
        before, states = states, Counter()
        for state, chance in before.items():
            for following, share in [(state, 1)] if state.over else step(duel, state):
                states[following] += chance * share
    return states


def endings(duel):
    """The chance of each last round and final state. States rarer than one in ten million are dropped."""
    ended = Counter()
    going = {opening: {State(duel.hp, duel.eels, duel.swings): chance} for opening, chance in openings(duel).items()}
    for number in range(1, 51):
        for (garth_first, too_slow), states in going.items():
            attacks = 0 if too_slow and number == 1 else duel.attacks[(number - 1) % 2]
            states = after_round(duel, states, attacks, garth_first)
            ended.update({(number, state): chance for state, chance in states.items() if state.over})
            going[garth_first, too_slow] = {s: chance for s, chance in states.items() if not s.over and chance > 1e-7}
        if duel.each_round:
            pooled = sum(map(Counter, going.values()), Counter())
            going = {each: {s: p * share for s, p in pooled.items()} for each, share in openings(duel).items()}
    assert sum(ended.values()) == pytest.approx(1, abs=1e-3)
    return ended


def mean_and_spread(ended, figure):
    mean = sum(chance * figure(*ending) for ending, chance in ended.items())
    return mean, sqrt(sum(chance * (figure(*ending) - mean) ** 2 for ending, chance in ended.items()))


def chance_to_win(ended):
    return sum(chance for (_, state), chance in ended.items() if not state.eels)


def result_of(duel, seed):
    """Its findings, and the score and the exact endings of today and adapted."""
    found, full = rehearse(replace(stage_for(duel), seed=seed), lambda _: None), 8 * duel.swings_per_step
    exact = [endings(replace(duel, swings=swings)) for swings in (duel.swings, full)]
    return found, list(zip((found.today, found.adapted), exact, strict=True))


def test_the_calculation_agrees_with_a_sum_that_can_be_done_on_paper():
    """The first hit wins. Garth hits 4 times in 20 and the eel 9, and he goes first 55 times in 100."""
    his, its = 4 / 20, 9 / 20
    on_paper = (0.55 * his + 0.45 * (1 - its) * his) / (1 - (1 - his) * (1 - its))
    assert chance_to_win(endings(Duel(1, (1,), swings_per_step=50))) == pytest.approx(on_paper, abs=1e-4)


def check_the_chances_to_win(results):
    """The margin holds 19 times in 20, so a few of the 16 lines may be outside it, but none by as much again."""
    misses = {
        (name, line): abs(100 * (score.wins / score.plays - chance_to_win(ended))) / score.margin
        for name, (_, lines) in results.items()
        for line, (score, ended) in enumerate(lines)
    }
    assert sum(miss > 1 for miss in misses.values()) <= 2 and max(misses.values()) < 2, misses


def check_the_falls_rounds_and_swings(name, found, lines):
    def agrees(total, plays, ended, figure):
        mean, spread = mean_and_spread(ended, figure)
        return total / plays == pytest.approx(mean, abs=4 * spread / sqrt(plays))

    for score, ended in lines:
        assert score.is_settled and score.draws == 0, name
        assert agrees(score.falls, score.plays, ended, lambda _, state: state.hp <= 0), name
        assert agrees(score.rounds, score.plays, ended, lambda number, _: number), name
    (garth,), (today, ended) = found.party, lines[0]
    assert garth.falls == today.falls, name
    assert agrees(garth.swings, today.plays, ended, lambda _, state: state.swings - DUELS[name].swings), name


def test_each_duel_is_rehearsed_to_within_the_margin_that_the_card_states():
    """It is one test, since each worker that took a part of it would rehearse all of the duels again."""
    results = {name: result_of(duel, seed) for seed, (name, duel) in enumerate(DUELS.items())}
    check_the_chances_to_win(results)
    for name, result in results.items():
        check_the_falls_rounds_and_swings(name, *result)


@cache
def is_settled(plays, wins):
    return Score(plays, wins).is_settled


def chance_that_the_margin_holds(chance):
    """Follows every run of wins and losses to where the rule stops it."""
    going, plays, held = {0: 1}, 0, 0
    while going:
        plays += 1
        after = {wins: going.get(wins, 0) * (1 - chance) + going.get(wins - 1, 0) * chance for wins in range(plays + 1)}
        going = {wins: share for wins, share in after.items() if share and not is_settled(plays, wins)}
        held += sum(after[wins] for wins in after.keys() - going if abs(100 * (wins / plays - chance)) <= MARGIN)
    return held


def test_the_stopping_rule_holds_any_chance_about_19_times_in_20():
    held = [chance_that_the_margin_holds(percent / 100) for percent in range(2, 100, 4)]
    assert min(held) > 0.94 and sum(held) / len(held) > 0.95


def test_over_many_seeds_the_stated_margin_holds_the_exact_chance():
    """SEEDS=400 gives the manual's figure."""
    duel, seeds = Duel(1, (1,), swings=32), int(os.environ.get("SEEDS", 20))
    exact, stage = chance_to_win(endings(duel)), stage_for(duel)
    scores = [rehearse(replace(stage, seed=seed), lambda _: None).today for seed in range(seeds)]
    held = sum(abs(100 * (score.wins / score.plays - exact)) <= ceil(score.margin) for score in scores)
    print(f"The margin held {exact:.1%} for {held} of {seeds} seeds.")
    assert held >= 0.95 * seeds - 2 * sqrt(0.05 * 0.95 * seeds) and len({score.wins for score in scores}) > 1


def test_lines_that_differ_in_nothing_that_matters_have_the_same_plays():
    """With no penalty left that could turn a hit into a miss, the same dice must give the same fights."""
    stage = stage_of([character("Garth", hp=5, thac0=-20, style=Style.NONE)], group("Eel", 9), natural20=False)
    found = rehearse(stage, lambda _: None)
    assert (
        found.adapted is not found.today and found.adapted == found.today and 0 < found.today.wins < found.today.plays
    )
