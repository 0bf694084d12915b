"""The numbers that a card states are the ones that the rules then use."""

from dataclasses import replace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rules
from bot.cogs.attack.card import attack_card
from bot.combat.records.rolls import Aim, AttackRoll, Strike, Target
from bot.store.actions import Action
from bot.ui.text import condensed, face_to_hit, face_to_learn

attacks = st.builds(
    rules.Attack,
    st.builds(
        rules.Combatant,
        thac0=st.integers(1, 21),
        dexterity=st.integers(3, 19),
        skill_hit=st.integers(-2, 3),
        style=st.sampled_from(rules.Style),
        swings=st.integers(0, 40),
    ),
    st.builds(replace, st.sampled_from(rules.WEAPONS), specialised=st.booleans()),
    ac=st.integers(-10, 10),
    land_ac=st.integers(-10, 10),
    bonus=st.integers(-10, 20),
    house=st.builds(rules.HouseRules, st.sampled_from(rules.RuleSet), natural20=st.booleans()),
)


@given(attacks)
def test_the_stated_faces_are_those_that_hit_and_teach(attack):
    for d20 in range(1, 21):
        verdict, natural20 = rules.judge(attack, d20), attack.house.natural20
        assert verdict.hit == (d20 >= face_to_hit(verdict, natural20=natural20))
        if attack.house.is_learning(attack.attacker):
            assert verdict.swing == (d20 >= face_to_learn(verdict, natural20=natural20))
    assert rules.total(condensed(verdict.modifiers, attack.weapon)) == rules.total(verdict.modifiers)


@pytest.mark.parametrize(
    ("natural20", "options", "line"),
    [
        (False, "ac:2", "Hits on a 20 · learns on 12+"),
        (False, "ac:0", "Cannot hit (needs 22) · learns on 14+"),
        (False, "ac:-7", "Cannot hit (needs 29) · cannot learn"),
        (False, "ac:3 bonus:18", "Hits on anything · learns on anything"),
        (True, "ac:-7", "Hits on a 20 · learns on a 20"),
        (True, "ac:3 bonus:18", "Hits on 2+ · learns on 2+"),
    ],
)
async def test_the_ends_of_the_die(ann, dm, natural20, options, line):
    if natural20:
        await dm("/dm setup natural20:true")
    assert line in (await ann(f"/attack {options}")).text.splitlines()


async def test_a_step_says_what_the_weapon_still_costs(ann, dm):
    await dm("/dm swings character:Garth set:19")
    card = await ann("/attack ac:3", 11)
    assert "penalty drops to -3" in card
    assert "More swings will not help the trident: its drag keeps you at -4; a dagger would be at -3." in card


def test_a_card_shows_house_rules_notes_and_what_carried_over():
    wounded = rules.Modifier(-1, "wounded", rules.Cause.HOUSE_RULE)
    target, trident = Target("Crab", "label", rules.ArmourClass(3), large=True), rules.weapon("trident")
    plan = AttackRoll(1, "Garth", rules.Combatant(14), rules.HouseRules(), Aim(ac=3, depth=5), target)
    plan = replace(plan, hit_modifiers=(wounded,), kept_options=("large", "depth"), notes=("<@1> did nothing.",))
    roll = replace(plan, strikes=(Strike(trident, 0, rules.judge(plan.attack_with(trident), 2), None, False),))
    lines = attack_card(Mock(Action, number=2, interaction_id=1), roll).lines
    assert "`-1` wounded" in lines and r"\<\@1> did nothing." in lines
    assert "Kept from the last attack: a large target (`large`), 5 ft of water (`depth`)." in lines
