"""A fight's logic, at the engine."""

import random
import subprocess
import sys
from collections import Counter

import pytest

import rules
from bot.combat import attacks, order, spells, turns
from bot.combat.outcomes import Harm, Healing, SavingThrow, save_for_half
from bot.combat.records.events import What
from rules import Dice, SaveKind, Style
from tests.combat.scenes import Arena, character, foe
from tests.loopback.process import ROOT


def whats(events):
    return [event.what for event in events]


def cast(arena, caster, name, targets, *dice, level=5, seconds=0):
    version = next(version for version in rules.SPELL_VERSIONS if version.name == name)
    casting = spells.Casting(name, version, level, seconds)
    return arena.do(lambda: spells.cast(arena, arena[caster], casting, [arena[each] for each in targets]), *dice)


def test_a_whole_fight_is_played_with_no_database_and_no_discord():
    garth = character("Garth", level=7, style=Style.NONE, thac0=14, skill_initiative=6)
    arena = Arena(garth, [foe("Eel 1", hp=3), foe("Eel 2", hp=5)], character("Rufus"))
    # Garth has two attacks in round 1. At -8 he misses with the first, and learns from both.
    assert arena.tap(12, 17, 2).roll.hits == 1 and garth.swings == 2 and arena.up == ["Eel 1", "Eel 2"]
    volley = arena.tap(20, 4, 1)
    assert [blow.roll.target.name for blow in volley.blows] == ["Garth", "Rufus"] and garth.wounds == 4
    assert arena.tap(10, 1).roll.target.name == "Eel 2"
    assert (arena.fight.round, arena.setup.clock, arena.up) == (2, 10, ["Garth"])
    arena.tap(17, 4)
    assert arena["Eel 1"].dead and arena.up == ["Eel 2"]
    arena.tap(1)
    arena.tap(10, 4)
    assert not order.side(arena, hostile=True) and (garth.swings, garth.wounds) == (3, 4)


def test_the_engine_loads_neither_a_database_nor_discord():
    script = (
        "import sys, tests.combat.scenes; print({'sqlite3', 'discord', 'bot.store', 'bot.table'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize("seed", range(25))
def test_in_random_fights_everyone_who_can_act_has_one_turn_a_round(seed):
    chance = random.Random(seed)
    party = [character(name, level=chance.choice([3, 7, 13]), hp=200) for name in ("Garth", "Rufus", "Odile")]
    sides = [*party, foe("Shark", hp=300), [foe(f"Eel {n}", hp=300) for n in (1, 2)]]
    arena = Arena(*chance.sample(sides, len(sides)), initiative=chance.choice(["once", "each_round"]))
    made = Counter()
    while (number := arena.fight.round) <= 6:
        early = chance.choice(party)
        if chance.random() < 0.3 and turns.attacks_left(arena, arena.fight, early):
            blows = [arena.attack(early.name, "Shark")]
        elif attacks.attackers(arena, arena.fight):
            done = arena.tap()
            blows = getattr(done, "blows", [done])
        else:
            blows = arena.next() or []
        made.update({(blow.who.name, number): len(blow.roll.strikes) for blow in blows})
    for who in arena.everyone(arena.fight):
        rate = who.attack_rate(who.held_weapon, arena.setup.tables)
        due = [rules.attacks_in_round(rate, number, rules.Combatant(20)) for number in range(1, 7)]
        assert [made[who.name, number] for number in range(1, 7)] == due


@pytest.mark.parametrize("stop", [lambda a: a.happen(Harm(30), "Rufus"), lambda a: a.put_on("Netted", "Rufus")])
def test_the_turn_passes_from_one_who_can_no_longer_act(stop):
    arena = Arena(character("Rufus"), foe("Shark"))
    stop(arena)
    assert arena.up == ["Shark"] and [who.name for who, _ in arena.happened.passed_over] == ["Rufus"]


def test_a_spell_takes_the_whole_turn_but_leaves_it_open_until_it_is_ended():
    arena = Arena(character("Garth", level=7), foe("Shark"))
    cast(arena, "Garth", "Bless", ["Garth"], seconds=60)
    assert arena.up == ["Garth"] and attacks.attackers(arena, arena.fight) == []


def test_a_hold_is_over_once_its_bearer_has_acted_although_another_is_still_owed_a_turn():
    arena = Arena(character("Odile"), foe("Shark"), character("Garth"))
    arena.attack("Garth", "Shark", 1)
    arena.put_on("Held", "Shark", rounds=1)
    arena.next()
    assert (arena.fight.round, arena.effects_on("Shark")) == (2, ["Held"])
    arena.next()
    arena.tap(1)
    assert arena.up == ["Garth"] and not arena.tap(1).roll.target.helpless


def test_an_effect_acts_once_at_the_start_of_each_turn_even_one_that_is_passed_over_or_was_taken_early():
    arena = Arena(foe("Shark"), character("Garth"), character("Rufus"))
    for name in ("Shark", "Garth", "Rufus"):
        arena.put_on("Acid", name, each_round=Dice("2"))
    arena.put_on("Held", "Garth")
    arena.attack("Rufus", "Shark", 1)
    assert [arena[name].wounds for name in ("Shark", "Garth", "Rufus")] == [0, 0, 0]
    arena.next()
    assert [arena[name].wounds for name in ("Shark", "Garth", "Rufus")] == [2, 2, 2] and arena.fight.round == 2


def test_one_who_falls_as_their_turn_begins_is_passed_over():
    arena = Arena(foe("Shark"), character("Garth", hp=2), character("Rufus"))
    arena.put_on("Acid", "Garth", each_round=Dice("2"))
    arena.next()
    assert arena.up == ["Rufus"]


@pytest.mark.parametrize(("d20", "wounds"), [(15, 9), (16, 4)])
def test_a_save_chooses_what_follows(d20, wounds):
    arena = Arena(character("Garth"))
    assert whats(arena.happen(save_for_half(SaveKind.SPELL, 9), "Garth", d20)) == [What.SAVE, What.DAMAGE]
    assert arena["Garth"].wounds == wounds


def test_nothing_but_healing_happens_to_the_dead():
    arena = Arena(character("Garth"), foe("Shark"))
    arena.happen(Harm(99), "Shark")
    for outcome in (Harm(1), SavingThrow(SaveKind.SPELL)):
        assert whats(arena.happen(outcome, "Shark")) == [What.DEAD]
    assert whats(arena.put_on("Held", "Shark")) == [What.DEAD]
    assert arena.happen(Healing(3), "Shark")[0].amount == 3 and arena["Shark"].hp_left == 3


@pytest.mark.parametrize(("has_begun", "rounds_with_a_turn"), [(False, [2, 3]), (True, [3])])
def test_a_stun_costs_one_who_is_up_exactly_one_whole_turn(has_begun, rounds_with_a_turn):
    arena, called = Arena(character("Garth", level=7), foe("Shark"), stun=True), []
    if has_begun:
        arena.attack("Garth", "Shark", 1)
    assert whats(arena.happen(Harm(8), "Garth")) == [What.DAMAGE, What.STUNNED]
    while arena.fight.round < 4:
        called += [arena.fight.round] if arena.up == ["Garth"] else []
        arena.next()
    assert called == rounds_with_a_turn


@pytest.mark.parametrize(("spell", "dice", "stays"), [("Magic missile", (1, 1, 1), []), ("Haste", (), ["Invisible"])])
def test_only_a_harmful_spell_ends_invisibility(spell, dice, stays):
    arena = Arena(character("Vladimir"), foe("Shark"))
    arena.put_on("Invisible", "Vladimir")
    cast(arena, "Vladimir", spell, ["Shark"], *dice)
    assert arena.effects_on("Vladimir") == stays


def test_melee_lasts_this_round_and_the_next_for_both_sides():
    arena, seen = Arena(character("Garth"), foe("Shark")), []
    arena.attack("Garth", "Shark", 1)
    for _ in range(3):
        seen.append([order.in_melee(arena, arena[name]) for name in ("Garth", "Shark")])
        arena.next()
        arena.next()
    assert seen == [[True, True], [True, True], [False, False]]
