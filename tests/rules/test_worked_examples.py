"""The examples that the two authors work through, and those of our rulings."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rules import (
    CREATURES,
    SPELLS,
    Attack,
    Combatant,
    HouseRules,
    Initiative,
    RuleSet,
    Style,
    armour_class,
    damage,
    fighting_style,
    initiative_modifiers,
    judge,
    road,
    thac0,
    to_hit,
    total,
    weapon,
)

DRAG = HouseRules(RuleSet.DRAG)
GARTH = Attack(Combatant(thac0("fighter", 7)), weapon("trident"), ac=3)
MAGE = Attack(Combatant(thac0("mage", 1)), weapon("dagger"), ac=3)
PLAIN = Combatant(20)
VLADIMIR = Combatant(20, dexterity=17)
RUFUS = Combatant(16, "17", 17, skill_hit=1, skill_ac=4, style=fighting_style("mariner", 6))


def under_drag(who, name, **situation):
    return Attack(who, weapon(name), ac=5, house=DRAG, **situation)


def face_needed(attack):
    return judge(attack, 1).needed - total(to_hit(attack))


def initiative(who, name, **options):
    return total(initiative_modifiers(who, weapon(name), DRAG, **options))


def test_garth_misses_then_learns_then_hits():
    verdicts = [judge(GARTH, face) for face in range(1, 21)]
    assert [(v.hit, v.swing) for v in verdicts] == ([(False, False)] * 10 + [(False, True)] * 8 + [(True, True)] * 2)


@pytest.mark.parametrize(("rules", "needed"), [("combined", 19), ("stacked", 23), ("adaptation", 19), ("drag", 15)])
def test_what_garth_needs_under_each_setting(rules, needed):
    assert face_needed(replace(GARTH, house=HouseRules(RuleSet(rules)))) == needed


@pytest.mark.parametrize(("swings", "penalty"), [(3, -8), (4, -7), (31, -1), (32, 0), (40, 0)])
def test_the_penalty_wears_off(swings, penalty):
    assert HouseRules().penalty(swings) == penalty


def test_eight_swings_a_step_take_64():
    slow = HouseRules(swings_per_step=8)
    assert (slow.swings_to_adapt, slow.penalty(63), slow.penalty(64)) == (64, -1, 0)


def test_the_mage_cannot_hit_until_24_swings():
    assert MAGE.attacker.thac0 == 21
    assert [face for face in range(1, 21) if judge(MAGE, face).swing] == [18, 19, 20]
    assert face_needed(MAGE) == 26
    assert [judge(MAGE.after(swings), 20).hit for swings in (0, 23, 24)] == [False, False, True]
    assert road(MAGE).first_hit.swings == 24


def test_a_ninth_level_fighter_fights_like_a_first():
    ninth = Attack(Combatant(thac0("fighter", 9)), weapon("trident"), ac=0)
    assert ninth.attacker.thac0 == 12
    assert face_needed(ninth) == thac0("fighter", 1) == 20


def test_exceptional_strength_is_kept_underwater():
    strong = replace(GARTH, attacker=Combatant(thac0("fighter", 1), "18/00"))
    assert str(to_hit(strong)[0]) == "+3 Strength"
    assert [judge(strong, face).swing for face in (13, 14)] == [False, True]


def test_mean_attacks_to_adapt():
    assert road(GARTH).adapted.mean == 64
    assert road(MAGE).adapted.mean == Fraction(640, 3)


@pytest.mark.parametrize(
    ("name", "penalty"),
    [
        *[("dagger", -1), ("short sword", -2), ("spear", -3), ("two-handed sword", -5)],
        *[("scimitar", -4), ("hand axe", -4), ("battle axe", -7)],
        *[("hammer", -8), ("mace", -14), ("staff", -4), ("punch", -2)],
    ],
)
def test_weapon_drag(name, penalty):
    assert total(to_hit(under_drag(PLAIN, name))) == penalty


def test_an_odd_penalty_halves_to_the_worse():
    assert total(to_hit(under_drag(replace(PLAIN, style=Style.UNDERWATER), "battle axe"))) == -4


def test_only_stabbing_on_land():
    ashore = replace(PLAIN, in_water=False)
    assert total(to_hit(under_drag(ashore, "trident", stab=True))) == -3
    assert to_hit(under_drag(ashore, "dagger", stab=True)) == ()
    assert total(to_hit(under_drag(PLAIN, "trident", stab=True))) == -4


def test_dexterity_17_is_halved():
    assert initiative(VLADIMIR, "punch") == +1 - 1
    assert armour_class(VLADIMIR, 10 - 3, DRAG).value == 10 - 1
    assert armour_class(replace(VLADIMIR, skill_ac=1), 10 - 4, DRAG).value == 10 - 2


def test_specialisation_is_halved_and_strength_is_not():
    attack = Attack(Combatant(20, "16"), replace(weapon("dagger"), specialised=True), ac=5, house=DRAG)
    assert total(to_hit(attack)) == 0 - 1
    assert damage(attack, [3]).total == 3 + 2
    ashore = replace(attack, attacker=replace(attack.attacker, in_water=False))
    assert (total(to_hit(ashore)), damage(ashore, [3]).total) == (1, 3 + 3)


def test_vladimir_with_his_staff():
    ac = armour_class(VLADIMIR, 4, DRAG)
    bite = Attack(Combatant(16, style=Style.SUPERIOR, foe=True), weapon("dagger"), ac.value, ac.land, house=DRAG)
    assert (initiative(VLADIMIR, "staff"), ac.value) == (-3, 6)
    assert judge(bite, 16 - 5).hit and not judge(bite, 16 - 5).land_hit
    assert total(to_hit(under_drag(VLADIMIR, "staff"))) == -4
    assert damage(under_drag(VLADIMIR, "staff"), [5]).total == 2


def test_vladimir_readies_a_dagger():
    assert initiative(PLAIN, "dagger", readying=True) == -4
    assert initiative(VLADIMIR, "dagger", readying=True) == -3


def test_rufus_with_his_scimitar():
    assert initiative(RUFUS, "scimitar") == -1
    assert total(to_hit(under_drag(replace(RUFUS, strength=None), "scimitar"))) == -2
    assert armour_class(RUFUS, -1, DRAG).value == 0


def test_rufus_punches():
    punch = under_drag(RUFUS, "punch")
    assert [line.value for line in to_hit(punch)] == [+1, +1, -1, -2, +1]
    assert punch.weapon.strikes == 2
    assert damage(punch, [2]).total == 1 + 1


def test_a_shark_is_at_home():
    shark = next(creature for creature in CREATURES if creature.name == "Shark (3 HD)")
    who = Combatant(shark.thac0(), style=shark.style, foe=True)
    bite = Attack(who, shark.routine[0], ac=5)
    assert to_hit(bite) == initiative_modifiers(who, bite.weapon) == ()
    assert damage(bite, [4]).total == 5


@pytest.mark.parametrize("d10", range(1, 11))
def test_a_two_handed_sword_loses_exactly_one_round(d10):
    first = Initiative(d10, initiative_modifiers(PLAIN, weapon("2h sword"), DRAG))
    assert first.too_slow and not first.carried_over().too_slow


def test_yoobiko_shoots_from_the_deck():
    shot = under_drag(replace(PLAIN, in_water=False), "daikyuu", depth=10)
    assert (total(to_hit(shot)), damage(shot, [5]).total) == (-1, 4)


def test_the_two_spell_clocks():
    spells = {spell.name: spell for spell in SPELLS}
    assert spells["Hold person"].seconds(rounds=6) == 60
    assert spells["Alter self"].seconds(rounds=6) == 6 * 60 == 36 * 10
    assert spells["Hold person"].seconds(turns=1) == spells["Alter self"].seconds(turns=1) == 600
