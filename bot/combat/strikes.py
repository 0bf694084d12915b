"""Throwing the dice of an attack, one strike at a time. A fix does the same with the old faces."""

from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import rules
from bot.combat import outcomes, planning, powers
from bot.combat.scene import Scene
from bot.models.attacks import AttackRoll, Strike, StrikeFigures, attack_of
from bot.models.events import Event, What
from bot.models.fights import Fighter
from rules import Attack, Damage, Weapon

_SHOWN_WITH_THE_HIT = (What.AFFLICTED, What.KILLED, What.WOKE)


class Throw(NamedTuple):
    """A strike to make, with any of its dice that have been thrown already."""

    weapon: Weapon
    d20: int | None = None
    damage: Damage | None = None
    """Its faces are kept if the dice still fit."""
    event_dice: tuple[tuple[int, int], ...] = ()


@lru_cache(maxsize=512)
def _first_alike(attack: Attack) -> Attack:
    return attack


def _attack(*figures: *StrikeFigures) -> Attack:
    """Strikes at foes who differ only in name are one attack, and so share what the memo knows of it."""
    return _first_alike(attack_of(*figures))


def _dealing(attack: Attack, *faces: int) -> tuple[Damage, outcomes.Harm]:
    damage = rules.damage(attack, faces)
    return damage, outcomes.Harm(damage.total)


def _damage(scene: Scene, attack: Attack, earlier: Damage | None) -> tuple[Damage, outcomes.Harm]:
    dice = rules.damage_dice(attack)
    faces = earlier.faces if earlier and earlier.dice == dice else dice.roll(scene.dice)
    return scene.memo.of(_dealing, attack, *faces)


def _riders(scene: Scene, who: Fighter, victim: Fighter, throw: Throw, thrown: list[tuple[int, int]]) -> list[Event]:
    """What rides on a hit. Its dice are noted in `thrown`, and are the throw's own for as long as those fit."""
    riding, of_the_campaign = powers.riding_on(who, throw.weapon), planning.on_a_hit(scene, who, throw.weapon)
    if not (riding or of_the_campaign):
        return []
    earlier, fresh = deque(throw.event_dice), scene.dice

    def roll(sides: int) -> int:
        thrown.append(earlier.popleft() if earlier and earlier[0][0] == sides else (sides, fresh(sides)))
        return thrown[-1][1]

    scene.dice = roll
    try:
        return powers.on_a_hit(scene, who, riding, victim) + outcomes.apply(scene, of_the_campaign, victim, who)
    finally:
        scene.dice = fresh


def strike(scene: Scene, who: Fighter, plan: AttackRoll, throws: Iterable[Throw]) -> AttackRoll:
    """Fills in the plan. Each strike is made at the tally that those before it left, and wounds the victim at once."""
    victim, memo, strikes = scene.fighter(plan.aim.target_id), scene.memo, list[Strike]()
    swings, wounds_before, stunned = plan.attacker.swings, victim.wounds if victim else 0, False
    for throw in throws:
        attack = memo.of(_attack, *plan.figures_for(throw.weapon, first_strike=not strikes))
        if strikes:
            attack = memo.of(Attack.after, attack, swings)
        verdict = memo.of(rules.judge, attack, throw.d20 or scene.dice(20))
        damage, harm = _damage(scene, attack, throw.damage) if verdict.hit and not plan.sparring else (None, None)
        events: list[Event] = []
        thrown: list[tuple[int, int]] = []
        excess = 0
        if victim and harm:
            harmed = outcomes.apply(scene, [harm], victim, who)
            excess = harmed[0].excess
            stunned |= harmed[-1].what == What.STUNNED
            events = [event for event in harmed if event.what in _SHOWN_WITH_THE_HIT]
            if not victim.dead:
                events += _riders(scene, who, victim, throw, thrown)
        allowed = plan.swings_allowed is None or swings - plan.attacker.swings < plan.swings_allowed
        earned = verdict.swing and allowed
        strikes.append(Strike(throw.weapon, swings, verdict, damage, earned, tuple(events), tuple(thrown), excess))
        swings += earned
        # Nothing is learned from beating a dead shark.
        if victim and victim.dead:
            break
    wounded = victim if victim and (victim.wounds != wounds_before or victim.dead) else None
    plan.strikes, plan.health = tuple(strikes), wounded.health if wounded else None
    plan.stunned = stunned and wounded is not None and wounded.standing
    return plan
