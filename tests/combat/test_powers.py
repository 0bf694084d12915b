"""Powers, ranks, morale and dying, at the engine."""

from dataclasses import replace

import pytest

import rules
from bot.combat import effects, morale, spells, targeting
from bot.combat.outcomes import Harm, Healing, save_for_half
from bot.combat.records.events import What
from bot.combat.records.weapons import Carried
from rules import Dice, Does, Duration, HitDice, Kind, Nature, Power, SaveKind, Style, When, natural_weapon
from tests.combat.scenes import Arena, character, foe
from tests.combat.test_engine import cast, whats

CLAW, BITE = natural_weapon("Claw", Dice("1"), Kind.SLASH), natural_weapon("Bite", Dice("1"))
PARALYSIS = Power(When.HIT, Does.EFFECT, save=SaveKind.POISON, subject="Paralysed", duration=Duration(Dice("3d4"), 600))
POISON = Power(When.HIT, Does.DEATH, name="Poison", save=SaveKind.POISON, nature=Nature.POISON)
GRAB = Power(When.HIT, Does.EFFECT, strike="Claw", subject="Grabbed", amount=Dice("2d4"))


def always(does, amount=None, **more):
    return Power(When.ALWAYS, does, amount=amount and Dice(str(amount)), **more)


def events_of(done):
    blows = getattr(done, "blows", [done])
    return [event for blow in blows for strike in blow.roll.strikes for event in strike.events]


def test_three_hits_bring_saves_only_until_one_fails():
    arena = Arena(
        foe("Lacedon", routine=(CLAW, CLAW, BITE), powers=(PARALYSIS,)), character("Garth"), character("Rufus")
    )
    hits = arena.tap(20, 13, 20, 12, 1, 2, 3, 20)
    assert whats(events_of(hits)) == [What.SAVE, What.SAVE, What.AFFLICTED]
    (effect,) = effects.borne_by(arena, arena["Garth"])
    assert (effect.name, effect.seconds, arena.up) == ("Paralysed", 3600, ["Rufus"])


def test_a_failed_save_also_spares_the_victim_the_rest_of_a_groups_saves():
    pack = [foe(f"Lacedon {n}", routine=(BITE,), powers=(PARALYSIS,)) for n in (1, 2)]
    assert whats(events_of(Arena(pack, character("Garth")).tap(20, 1, 1, 1, 1, 20))) == [What.SAVE, What.AFFLICTED]


def test_damage_that_rides_on_a_hit_comes_with_every_hit():
    sting = Power(When.HIT, Does.DAMAGE, save=SaveKind.SPELL, amount=Dice("2d6"))
    arena = Arena(foe("Eel", routine=(BITE, BITE), powers=(sting,)), character("Garth"))
    assert arena.tap(20, 1, 2, 1, 20, 3, 4, 1).roll.dealt == 12 == arena["Garth"].wounds


def test_three_arms_hold_once_and_let_go_when_their_owner_dies():
    arena = Arena(foe("Octopus", routine=(CLAW,) * 3, powers=(GRAB,)), character("Garth"))
    grab = arena.tap(20, 20, 20, 3, 4)
    assert whats(events_of(grab)) == [What.AFFLICTED] and arena["Garth"].wounds == 3 + 7
    arena.happen(Harm(99), "Octopus")
    arena.next()
    assert arena.effects_on("Garth") == [] and arena["Garth"].wounds == 10 and arena.fight.round == 2


def test_two_holders_each_have_their_own_grab():
    pair = [foe(f"Leech {n}", routine=(CLAW,), powers=(replace(GRAB, amount=Dice("2")),)) for n in (1, 2)]
    arena = Arena(pair, character("Garth"))
    arena.tap(20, 20)
    arena.happen(Harm(99), "Leech 2")
    assert arena["Garth"].wounds == 2 + 4 and arena.effects_on("Garth") == ["Grabbed"]


@pytest.mark.parametrize(("wounds", "after"), [(28, 25), (2, 0), (30, 30)])
def test_regeneration_stops_at_full_and_at_death(wounds, after):
    troll = foe("Troll", hp=30, wounds=wounds, powers=(Power(When.ROUND, Does.REGENERATES, amount=Dice("3")),))
    arena = Arena(character("Garth"), troll)
    arena.put_on("Held", "Troll")
    arena.next()
    assert troll.wounds == after


def test_poison_kills_at_once_or_when_its_delay_is_over_unless_it_is_removed():
    arena = Arena(foe("Eel", routine=(BITE, BITE), powers=(POISON,)), character("Garth"), character("Rufus"))
    assert whats(events_of(arena.tap(20, 1))) == [What.SAVE, What.KILLED] and arena.up == ["Rufus"]
    for removed in (False, True):
        slow = replace(POISON, duration=Duration(Dice("2"), 10))
        arena = Arena(foe("Serpent", routine=(BITE,), powers=(slow,)), character("Garth"), character("Rufus"))
        arena.tap(20, 1)
        effects.borne_by(arena, arena["Garth"])[0].active = not removed
        seen = []
        for _ in range(3):
            seen.append(arena["Garth"].dead)
            while len(seen) == arena.fight.round:
                arena.next()
        assert seen == [False, False, not removed]


def test_a_lesser_weapon_hits_for_nothing_and_still_earns_a_swing():
    garth = character("Garth", thac0=14, style=Style.NONE, skill_initiative=18, weapons=(Carried(name="Trident"),))
    arena = Arena(garth, foe("Hag", ac=3, powers=(always(Does.NEEDS_MAGIC, 1),)))
    roll = arena.tap(19, 6).roll
    assert (roll.hits, roll.dealt, garth.swings, arena["Hag"].wounds) == (1, 0, 1, 0)


@pytest.mark.parametrize(("hit_dice", "dealt"), [("5+3", 0), ("6", 4)])
def test_a_great_creature_strikes_as_a_magic_weapon(hit_dice, dealt):
    arena = Arena(
        foe("Whale", ally=True, hit_dice=HitDice(hit_dice)), foe("Spirit", powers=(always(Does.NEEDS_MAGIC, 2),))
    )
    assert arena.tap(20, 4).roll.dealt == dealt


@pytest.mark.parametrize(("face", "dealt"), [(1, 1), (3, 2), (4, 2)])
def test_half_damage_comes_after_bonuses_and_is_at_least_1(face, dealt):
    arena = Arena(
        character("Garth", strength="16"), foe("Skeleton", powers=(always(Does.HALF_FROM, subject="pierce"),))
    )
    assert arena.tap(20, face).roll.dealt == dealt


@pytest.mark.parametrize(("dice", "happened"), [((70,), [What.RESISTED]), ((71, 1), [What.SAVE, What.BEGUN])])
def test_a_level_7_caster_is_resisted_70_times_in_100_before_any_save(dice, happened):
    arena = Arena(character("Odile"), foe("Hag", powers=(always(Does.MAGIC_RESISTANCE, 50),)))
    assert whats(cast(arena, "Odile", "Hold person", ["Hag"], *dice, level=7, seconds=60).results[0].events) == happened


@pytest.mark.parametrize(
    ("nature", "spell", "dice"),
    [
        ("sleep", "Sleep", ()),
        ("charm", "Charm person", ()),
        ("hold", "Hold monster", ()),
        ("cold", "Cone of cold", (1,)),
    ],
)
def test_an_immune_creature_rolls_no_save(nature, spell, dice):
    arena = Arena(character("Odile"), foe("Zombie", powers=(always(Does.IMMUNE, nature=Nature(nature)),)))
    done = cast(arena, "Odile", spell, ["Zombie"], *dice, level=1, seconds=0 if dice else 60)
    assert whats(done.results[0].events) == [What.IMMUNE] and arena.effects_on("Zombie") == []


@pytest.mark.parametrize("spell", ["Hold person", "Slow"])
def test_free_action_keeps_off_held_and_slow(spell):
    arena = Arena(foe("Priestess"), character("Garth"))
    arena.put_on("Free action", "Garth")
    assert whats(cast(arena, "Priestess", spell, ["Garth"], seconds=60).results[0].events) == [What.IMMUNE]


def test_a_creatures_own_invisibility_outlasts_its_attack():
    arena = Arena(foe("Nereid", powers=(always(Does.EFFECT, subject="Invisible"),)), character("Garth"))
    arena.tap(1)
    assert arena.tap(1).roll.target.ac.value == 1


def test_a_net_nets_whoever_throws_it():
    arena = Arena(character("Garth", weapons=(Carried(name="Net"),)), foe("Shark"))
    assert arena.tap(20).roll.headline == "Garth hits Shark" and arena.effects_on("Shark") == ["Netted"]


def test_a_breath_is_rolled_once_for_all_and_is_counted():
    breath = Power(
        When.ACTION, Does.DAMAGE, name="Steam", amount=Dice("1d8"), save=SaveKind.BREATH, on_save="halves", uses=2
    )
    arena = Arena(turtle := foe("Turtle", powers=(breath,)), character("Garth"), character("Rufus"))
    arena.do(lambda: spells.use_power(arena, turtle, breath, arena.characters), 7, 20, 1)
    assert [who.wounds for who in arena.characters] == [3, 7] and turtle.uses_left(breath) == 1


def test_a_save_that_halves_leaves_at_least_1():
    arena = Arena(character("Garth"))
    assert arena.happen(save_for_half(SaveKind.SPELL, 1), "Garth", 20)[1].amount == 1


def test_mindless_creatures_have_their_own_saves_and_no_class_is_better_than_2():
    throws = dict(zip(SaveKind, foe("Shark", hit_dice=HitDice("8"), mindless=True).saving_throws("1e"), strict=True))
    assert (throws[SaveKind.SPELL], throws[SaveKind.POISON]) == (16, 10)
    assert rules.saving_throws([rules.ClassLevel("paladin", 19)]) == (2, 2, 2, 2, 3)


def test_the_rear_is_picked_only_after_it_attacks_in_melee_or_the_front_falls():
    arena = Arena(character("Mage", rank="rear"), character("Garth"), foe("Shark", hp=99))

    def choices():
        return [who.name for who in targeting.standing_opponents(arena, arena.fight, arena["Shark"])]

    arena.attack("Shark", "Mage", 1)
    assert choices() == ["Garth"] and targeting.usual_target(arena, arena.fight, arena["Shark"]).name == "Garth"
    arena.tap(1)
    seen = []
    for number in (1, 2, 3):
        while arena.fight.round < number:
            arena.next()
        seen.append("Mage" in choices())
    arena.happen(Harm(30), "Garth")
    assert seen == [True, True, False] and choices() == ["Mage"]


@pytest.mark.parametrize(
    ("powers", "d100", "holds"),
    [((), 60, True), ((), 61, False), ((always(Does.MORALE, 80),), 80, True), ((always(Does.FEARLESS),), None, True)],
)
def test_morale(powers, d100, holds):
    arena = Arena(character("Garth"), [foe(f"Eel {n}", powers=powers) for n in (1, 2)])
    assert morale.shaken(arena, arena.fight) == {}
    arena.happen(Harm(99), "Eel 1")
    last = arena["Eel 2"]
    assert list(morale.shaken(arena, arena.fight)) == (["Eel"] if d100 else [])
    assert (
        arena.do(lambda: morale.roll_morale(arena, arena.fight, last), *filter(None, [d100])) == holds == last.in_play
    )


def test_one_at_minus_8_dies_after_two_turns_unless_they_are_healed():
    for healed in (False, True):
        arena = Arena(foe("Shark"), character("Garth"), dying="bleed")
        assert What.AFFLICTED in whats(arena.happen(Harm(38), "Garth"))
        arena.next()
        if healed:
            assert What.STAUNCHED in whats(arena.happen(Healing(1), "Garth"))
        arena.next()
        assert arena["Garth"].dead != healed
