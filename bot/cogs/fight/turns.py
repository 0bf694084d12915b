"""The call to whoever is up, and its Attack and Next buttons."""

from dataclasses import dataclass, replace

import rules
from bot.cogs.attack import aiming, attack
from bot.cogs.attack.aiming import AttackRequest
from bot.cogs.fight import tracker
from bot.cogs.fight.tracker import Decision
from bot.cogs.odds import plans
from bot.combat import attacks, order, planning, targeting, turns
from bot.combat.records.characters import Character
from bot.combat.records.fights import Fight, Fighter, is_up_sentence
from bot.errors import Refusal
from bot.limits import WORST_AC
from bot.store.actions import Action, ActionKind
from bot.table import journal, permissions, roster
from bot.table.table import Table
from bot.ui import cards
from bot.ui.reply import Reply
from rules import ArmourClass, Attack, Weapon


@dataclass(frozen=True)
class HopelessWeapon:
    """A weapon in hand that misses AC 10 on a 20. The target's own AC has no part in it, as that may be hidden."""

    held: Weapon
    best: Weapon
    """The carried weapon that is likeliest to hit, which may be the same one."""
    best_needs: int
    """The face on which that one hits AC 10. It is over 20 if none does."""
    teaches: bool


@dataclass(frozen=True)
class TurnCall:
    fight: Fight
    up: list[Fighter]
    """One character or foe, the foes of a group, or nobody."""
    user_id: int
    new_round: bool
    target: Fighter | None = None
    """Whom one tap would attack. For a group, that is the first of several."""
    attacks_left: int = 0
    needs_depth: bool = False
    resumed: bool = False
    """Whether the turn was called before, and is called again because its buttons are out of date."""
    decision: Decision | None = None
    hopeless: HopelessWeapon | None = None
    leaves_the_rear: bool = False
    """Whether one tap would bring someone out of the rear."""

    @property
    def button_target(self) -> int | None:
        """The id that its Attack button holds, if it has one. That is 0 for a group, who each choose their own."""
        if self.target is None or self.needs_depth:
            return None
        return 0 if len(self.up) > 1 else self.target.id


def call(table: Table, fight: Fight, *, new_round: bool = False) -> TurnCall:
    up = turns.up(table, fight)
    player = (up[0].lent_to or up[0].player) if up and isinstance(up[0], Character) else None
    target, attacks_left, needs_depth = None, 0, False
    if who := next(iter(attacks.attackers(table, fight)), None):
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
        decision=tracker.of(table, fight),
    )


def _face_needed(attack: Attack) -> int:
    return attack.attacker.thac0 - attack.ac - rules.total(rules.to_hit(attack))


def _hopeless_weapon(table: Table, who: Character, victim: Fighter) -> HopelessWeapon | None:
    usual = targeting.aim_by_habit(who, victim)
    # All can read the call, so it uses only what they know. Of that, only a second bonus bears on hitting.
    has_bonus = any(weapon.against for weapon in plans.usable_weapons(table, who))
    rolls = plans.rolls_in_the_open(table, who, victim.id) if has_bonus else []
    easiest = replace(plans.as_players_know(usual, planning.target_of(table, usual), rolls), ac=ArmourClass(WORST_AC))
    held = planning.plan(table, who, usual, easiest).attack_with(planning.strikes_of(who, usual)[0])
    if rules.judge(held, 20).hit:
        return None
    weapons = {who.key_of(weapon): weapon for weapon in plans.usable_weapons(table, who)}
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


def turn_has_ended(table: Table, fight: Fight, advice: str = "") -> Refusal:
    now = f"It is round {fight.round}. {is_up_sentence(turns.up(table, fight))}."
    return Refusal(f"That turn has already ended. {now}{advice}")


def _require_same_turn(table: Table, fight: Fight, round_number: int, turn: int | None) -> None:
    if (round_number, turn) != (fight.round, fight.current):
        raise turn_has_ended(table, fight)


def _end_early(table: Table, fight: Fight, up: list[Fighter]) -> list[Reply]:
    """A player who has acted out of order may give up the rest of their turn."""
    theirs = [place for place in order.participants(table, fight) if permissions.plays(table, place.who)]
    begun = [place for place in theirs if order.has_begun_turn(table, fight, place.slot)]
    if unfinished := [place for place in begun if not order.has_acted(table, fight, place.slot)]:
        for place in unfinished:
            turns.end(table, fight, place.who)
        who = [place.who for place in unfinished]
        summary = f"The turn of {roster.named_briefly(who)} ends early, in round {fight.round}"
        return [
            cards.done(journal.log(table, ActionKind.TURN, summary, who), ["It is ticked, and will be passed over."])
        ]
    ticked = f"The turn of {roster.named_briefly(place.who for place in begun)} is ticked already. " if begun else ""
    raise Refusal(f"{ticked}It is not your turn: {is_up_sentence(up)}. Only their player or the DM can end it.")


def _end_turn(table: Table, fight: Fight) -> list[Reply]:
    up = turns.up(table, fight)
    if not permissions.is_dm(table) and not any(permissions.plays(table, who) for who in up):
        return _end_early(table, fight, up)
    summary = f"Round {fight.round} passes"
    if up:
        whose = f"The turn of {roster.named_briefly(up)}" if len(up) > 1 else f"{up[0].name}'s turn"
        summary = f"{whose} ends in round {fight.round}"
    turns.end_current(table, fight)
    journal.log(table, ActionKind.TURN, summary)
    # The call to whoever is up next is the whole answer.
    return []


def end_turn(table: Table) -> list[Reply]:
    return _end_turn(table, roster.require_fight(table))


def press_next(table: Table, fight_id: int, round_number: int, turn: int | None) -> list[Reply]:
    fight = roster.running_fight(table, fight_id)
    _require_same_turn(table, fight, round_number, turn)
    return _end_turn(table, fight)


def _settle_depth(table: Table, who: Fighter, target: Fighter) -> None:
    """One tap aims by habit, so the depth of a first shot into the water is made their habit."""
    usual = targeting.aim_by_habit(who, target)
    if (aim := aiming.with_depth(table, who, usual, AttackRequest(), any_target=True)) != usual:
        who.last_aim = aim


def press_attack(table: Table, fight_id: int, round_number: int, turn: int, target_id: int) -> Action:
    """`target_id` is 0 for a group, whose members each choose their own."""
    fight = roster.fight_of_button(table, fight_id)
    _require_same_turn(table, fight, round_number, turn)
    attackers = attacks.attackers(table, fight)
    for who in turns.up(table, fight)[:1]:
        roster.require_able(table, who)
    if not attackers:
        raise Refusal("No attack is left in this turn. Press Next to end it.")
    target = table.fighter(target_id) or targeting.usual_target(table, fight, attackers[0])
    if target is None:
        raise Refusal("There is nobody left to attack. Press Next to end the turn.")
    if len(attackers) == 1:
        aiming.require_possible(table, attackers[0], targeting.aim_by_habit(attackers[0], target))
        _settle_depth(table, attackers[0], target)
    else:
        targets = targeting.standing_opponents(table, fight, attackers[0])
        attack.require_possible_together(table, attackers, targets, targeting.aim_by_habit)
        for who, victim in attacks.pair_off(table, attackers, targets):
            _settle_depth(table, who, victim)
    done = attacks.play_turn(table, fight, attackers, target, attack.manner_of(table))
    return attack.log(table, done, ["depth"] if table.caller.answers else [])
