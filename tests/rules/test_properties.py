from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rules
from rules import Attack, Combatant, HouseRules, RuleSet, Style

combatants = st.builds(
    Combatant,
    thac0=st.integers(1, 21),
    strength=st.sampled_from([None, "3", "16", "18/76", "18/00"]),
    dexterity=st.none() | st.integers(1, 25),
    skill_hit=st.integers(-3, 5),
    style=st.sampled_from([Style.NONE, Style.NONE, *Style]),
    swings=st.integers(0, 40),
    in_water=st.sampled_from([True, True, False]),
)
attacks = st.builds(
    Attack,
    attacker=combatants,
    weapon=st.builds(replace, st.sampled_from(rules.WEAPONS), magic=st.integers(-2, 3), specialised=st.booleans()),
    ac=st.integers(-5, 10),
    land_ac=st.none() | st.integers(-5, 10),
    large=st.booleans(),
    bonus=st.integers(-4, 4),
    depth=st.sampled_from([0, 0, 5, 30]),
    stab=st.booleans(),
    house=st.builds(HouseRules, st.sampled_from(RuleSet), st.integers(1, 8), st.integers(0, 10), st.booleans()),
)
faces = st.integers(1, 20)


@given(attacks, faces)
def test_the_printed_lines_add_up_to_the_verdict(attack, face):
    verdict = rules.judge(attack, face)
    printed = face + sum(int(str(line).split()[0]) for line in verdict.modifiers)
    assert printed == verdict.total
    assert verdict.natural or verdict.hit == (printed >= attack.attacker.thac0 - attack.ac)


@given(attacks, faces)
def test_the_land_verdict_is_the_roll_made_on_land(attack, face):
    land_ac = attack.ac if attack.land_ac is None else attack.land_ac
    ashore = replace(
        attack,
        attacker=replace(attack.attacker, in_water=False),
        ac=land_ac,
        depth=0,
        stab=attack.stab and not attack.attacker.in_water,
    )
    assert rules.judge(attack, face).land_hit == rules.judge(ashore, face).hit


@given(attacks)
def test_a_hit_is_always_a_swing_for_one_who_is_learning(attack):
    hits = [verdict for face in range(1, 21) if (verdict := rules.judge(attack, face)).hit]
    assert all(verdict.swing == attack.house.is_learning(attack.attacker) for verdict in hits)


@given(attacks, faces, st.integers(1, 40))
def test_more_swings_never_hurt(attack, face, more):
    now, later = rules.judge(attack, face), rules.judge(attack.after(attack.attacker.swings + more), face)
    assert later.total >= now.total and later.hit >= now.hit and later.swing >= now.swing


@given(attacks)
def test_odds_match_every_throw(attack):
    sides = rules.damage_dice(attack).roll(lambda sides: sides)
    dealt = [rules.damage(attack, throw).total for throw in product(*(range(1, n + 1) for n in sides))]
    verdicts = [rules.judge(attack, face) for face in range(1, 21)]
    hit = Fraction(sum(verdict.hit for verdict in verdicts), 20)
    assert min(dealt) >= 1
    assert rules.odds(attack) == rules.Odds(
        hit,
        Fraction(sum(verdict.swing for verdict in verdicts), 20),
        hit * Fraction(sum(dealt), len(dealt)) * attack.weapon.strikes,
    )


def brute_force_wait(attack, arrived):
    """Play every face against every tally, attack after attack, in whole numbers."""
    start = attack.attacker.swings
    gains, ways, throws, finished = {}, {start: 1}, 1, []
    while not finished or finished[-1] < 1 - Fraction(1, 10**7):
        following = {}
        for tally, count in ways.items():
            if tally not in gains:
                gains[tally] = sum(rules.judge(attack.after(tally), face).swing for face in range(1, 21))
            for reached, share in ((tally, 20 - gains[tally]), (tally + 1, gains[tally])):
                following[reached] = following.get(reached, 0) + count * share
        ways = {tally: count for tally, count in following.items() if not arrived(tally)}
        throws *= 20
        finished.append(1 - Fraction(sum(ways.values()), throws))
    mean = 1 + sum(float(1 - share) for share in finished)
    low, high = (next(n for n, s in enumerate(finished, 1) if s >= Fraction(tenths, 10)) for tenths in (1, 9))
    return mean, low, high


@pytest.mark.parametrize(("thac0", "swings"), [(14, 0), (14, 29), (21, 0), (21, 10), (22, 23), (6, 3)])
def test_forecasts_match_brute_force(thac0, swings):
    attack = Attack(Combatant(thac0, swings=swings), rules.weapon("dagger"), ac=3)
    road, penalty = rules.road(attack), attack.house.penalty
    goals = [
        (road.next_step, lambda tally: penalty(tally) > penalty(swings)),
        (road.adapted, lambda tally: penalty(tally) == 0),
    ]
    if not rules.judge(attack, 20).hit:
        goals.append((road.first_hit, lambda tally: rules.judge(attack.after(tally), 20).hit))
    for forecast, arrived in goals:
        mean, low, high = brute_force_wait(attack, arrived)
        assert (float(forecast.mean), forecast.low, forecast.high) == (pytest.approx(mean, abs=1e-3), low, high)


def test_what_cannot_happen_has_no_forecast():
    assert rules.road(Attack(Combatant(21), rules.weapon("dagger"), ac=-5)) == rules.Road(None, None, None)
    assert rules.road(Attack(Combatant(14), rules.weapon("mace"), ac=3)).first_hit is None
