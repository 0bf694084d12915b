"""The call to whoever is up, and what one tap on it would do."""

from dataclasses import replace

import rules
from bot.combat import planning, taps, targeting, turns
from bot.game.attacks import odds
from bot.game.fights import decisions
from bot.game.table import Table
from bot.models.characters import Character
from bot.models.fights import Fight, Fighter, HopelessWeapon, TurnCall
from bot.models.limits import WORST_AC
from rules import ArmourClass, Attack


def call(table: Table, fight: Fight, *, new_round: bool = False) -> TurnCall:
    up = turns.up(table, fight)
    player = (up[0].lent_to or up[0].player) if up and isinstance(up[0], Character) else None
    target, attacks_left, needs_depth = None, 0, False
    if who := next(iter(taps.attackers(table, fight)), None):
        target, attacks_left = targeting.usual_target(table, fight, who), turns.attacks_left(table, fight, who)
        needs_depth = target is not None and targeting.needs_depth(table, who, targeting.aim_by_habit(who, target))
    return TurnCall(
        fight,
        up,
        player or fight.dm_id,
        new_round,
        target,
        attacks_left,
        needs_depth,
        decision=decisions.of(table, fight),
    )


def _face_needed(attack: Attack) -> int:
    return attack.attacker.thac0 - attack.ac - rules.total(rules.to_hit(attack))


def _hopeless_weapon(table: Table, who: Character, victim: Fighter) -> HopelessWeapon | None:
    usual = targeting.aim_by_habit(who, victim)
    # All can read the call, so it uses only what they know. Of that, only a second bonus bears on hitting.
    has_bonus = any(weapon.against for weapon in odds.usable_weapons(table, who))
    rolls = odds.rolls_in_the_open(table, who, victim.id) if has_bonus else []
    easiest = replace(odds.as_players_know(usual, planning.target_of(table, usual), rolls), ac=ArmourClass(WORST_AC))
    held = planning.plan(table, who, usual, easiest).attack_with(planning.strikes_of(who, usual)[0])
    if rules.judge(held, 20).hit:
        return None
    weapons = {who.key_of(weapon): weapon for weapon in odds.usable_weapons(table, who)}
    aims = targeting.within_reach(table, who, [targeting.with_weapon(who, usual, key) for key in weapons])
    attacks = [planning.plan(table, who, aim, easiest).attack_with(weapons[aim.weapon or ""]) for aim in aims]
    best = min(attacks, key=lambda attack: (_face_needed(attack), -attack.weapon.damage.highest))
    teaches = held.learning and bool(held.house.penalty(who.swings))
    return HopelessWeapon(held.weapon, best.weapon, _face_needed(best), teaches)


def with_advice(table: Table, plain: TurnCall) -> TurnCall:
    """For a call that is about to be posted. Every action compares calls, and that needs none of this."""
    if (target := plain.target) is None or plain.needs_depth:
        return plain
    who = next(iter(plain.up), None)
    hopeless = _hopeless_weapon(table, who, target) if isinstance(who, Character) else None
    leaves_the_rear = any(targeting.would_come_forward(table, plain.fight, each, target) for each in plain.up)
    return replace(plain, hopeless=hopeless, leaves_the_rear=leaves_the_rear)
