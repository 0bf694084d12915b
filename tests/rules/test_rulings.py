"""Rules and tables that the worked examples do not reach."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import rules
from rules import Attack, Combatant, Dice, Edition, HouseRules, Kind, RulesError, RuleSet, Style, weapon

GARTH = Attack(Combatant(14), weapon("trident"), ac=3)


def lines(attack):
    return [str(line) for line in rules.to_hit(attack)]


def test_the_card_says_which_penalty_covers_the_other():
    assert lines(GARTH) == ["-8 adaptation (covers the trident's -4)"]
    assert lines(GARTH.after(20)) == ["-4 trident drag (covers adaptation's -3)"]
    assert lines(GARTH.after(32)) == ["-4 trident drag"]
    assert lines(replace(GARTH, weapon=weapon("mace"))) == ["-14 footman's mace drag (covers adaptation's -8)"]


def test_natural_20_and_1_decide_only_when_set():
    hopeless, certain = replace(GARTH, ac=-10), replace(GARTH, bonus=30)
    assert not rules.judge(hopeless, 20).swing and rules.judge(certain, 1).hit
    house = HouseRules(natural20=True)
    twenty = rules.judge(replace(hopeless, house=house), 20)
    one = rules.judge(replace(certain, house=house), 1)
    assert (twenty.hit, twenty.swing, one.hit, one.swing) == (True, True, False, False)


def test_a_swing_counts_bonuses_in_full_against_the_land_ac():
    skilled = replace(GARTH, attacker=Combatant(14, skill_hit=3), bonus=2, ac=6, land_ac=3)
    assert [rules.judge(skilled, face).swing for face in (5, 6)] == [False, True]


@pytest.mark.parametrize(
    "who", [Combatant(14, style=Style.UNDERWATER), Combatant(14, foe=True), Combatant(14, in_water=False)]
)
def test_who_neither_suffers_nor_learns(who):
    verdict = rules.judge(replace(GARTH, attacker=who), 20)
    assert not verdict.swing
    assert rules.Cause.ADAPTATION not in [line.cause for line in verdict.modifiers]


def test_penalties_are_not_halved():
    clumsy = Combatant(20, dexterity=3, skill_hit=-3, skill_ac=2)
    shot = Attack(clumsy, weapon("hand crossbow"), ac=5, house=HouseRules(RuleSet.DRAG))
    assert lines(shot) == ["-3 Dexterity", "-3 skill", "-3 hand crossbow drag"]
    assert rules.armour_class(clumsy, 10).value == 11


def test_missiles():
    archer = Combatant(20, "18/00", 18)
    underwater = Attack(archer, weapon("light crossbow"), ac=5, depth=11)
    assert [line.value for line in rules.to_hit(underwater)] == [2, -1, -8, -2]
    assert rules.damage(underwater, [3]).total == 3
    from_deck = replace(underwater, attacker=replace(archer, in_water=False))
    assert lines(from_deck) == ["+2 Dexterity", "-2 11 ft of water"]
    assert lines(replace(from_deck, weapon=weapon("javelin"), depth=0)) == ["+3 Strength"]


def test_adaptation_alone_keeps_depth_and_drops_the_rest_of_drag():
    house = HouseRules(RuleSet.ADAPTATION)
    who = Combatant(14, dexterity=17, skill_hit=1)
    mace = Attack(who, weapon("mace"), ac=3, depth=10, house=house)
    assert lines(mace) == ["+1 skill", "-8 adaptation", "-1 10 ft of water"]
    assert rules.damage(mace, [6]).total == 7
    assert rules.armour_class(who, 4, house).value == 4
    assert rules.total(rules.initiative_modifiers(who, mace.weapon, house, readying=True)) == 2


def test_half_damage_comes_before_bonuses_and_never_below_one():
    mace = Attack(Combatant(14, "18", style=Style.SUPERIOR), replace(weapon("mace"), magic=1), ac=3)
    assert rules.damage(mace, [6]).total == (6 + 1) // 2 + 2 + 1
    assert rules.damage(Attack(Combatant(14, "3"), weapon("punch"), ac=3), [1]).total == 1
    assert rules.damage(replace(GARTH, large=True), [4, 4, 4]).total == 12


def test_only_an_aquatic_body_crushes_at_full_damage():
    tail = rules.natural_weapon("Tail", Dice("1d12"), Kind.CRUSH)
    dealt = [rules.damage(Attack(Combatant(16, style=s, foe=True), tail, ac=3), [12]).total for s in Style]
    assert dealt == [6, 12, 12]


def test_a_style_halves_the_sum_of_readying_and_drag():
    mariner = Combatant(16, style=Style.UNDERWATER)
    assert rules.total(rules.initiative_modifiers(mariner, weapon("trident"), readying=True)) == -7


@pytest.mark.parametrize(
    ("level", "bought", "style"),
    [(2, "none", "none"), (3, "none", "underwater"), (3, "superior", "superior"), (7, "underwater", "superior")],
)
def test_mariner_styles(level, bought, style):
    assert rules.fighting_style("mariner", level, Style(bought)) == style


@pytest.mark.parametrize(
    ("name", "level", "first", "second"),
    [
        *[("ranger", 0, 21, 20), ("paladin", 2, 20, 19), ("druid", 19, 9, 8)],
        *[("bard", 9, 16, 16), ("Magic-User", 6, 19, 19), ("fighter", 30, 4, 1)],
    ],
)
def test_thac0_tables(name, level, first, second):
    assert [rules.thac0(name, level, edition) for edition in Edition] == [first, second]


@pytest.mark.parametrize(
    ("strength", "expected"),
    [
        *[(None, (0, 0)), ("3", (-3, -1)), (18, (1, 2)), ("18/01", (1, 3)), ("18/50", (1, 3))],
        *[("18/51", (2, 3)), ("18(76)", (2, 4)), ("18/91", (2, 5)), ("18/100", (3, 6)), ("25", (7, 14))],
    ],
)
def test_strength_table(strength, expected):
    assert rules.strength_adjustment(strength) == expected


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: rules.parse_strength("17/50"),
        lambda: rules.parse_strength("26"),
        lambda: rules.dexterity_adjustment(0),
        lambda: rules.thac0("samurai", 3),
        lambda: rules.judge(GARTH, 21),
        lambda: weapon("spoon"),
        lambda: HouseRules(swings_per_step=0),
    ],
)
def test_impossible_values_are_refused(mistake):
    with pytest.raises(RulesError):
        mistake()


def test_the_manuals_library_example_prints_what_it_says(capsys):
    page = (Path(__file__).parents[2] / "docs/library.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:2]
    exec(code, {})
    assert capsys.readouterr().out == printed
    assert [name for name in rules.__all__ if f"`{name}" not in page] == []
