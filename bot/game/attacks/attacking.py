"""/attack, and the Again button."""

from dataclasses import replace

from bot.combat import attacks, figures, targeting, turns, volleys
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions, posted_cards, roster
from bot.game.attacks import aiming, reports
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import Action
from bot.models.attacks import Aim, AttackRequest, AttackRoll
from bot.models.fighters import CATALOGUE
from bot.models.fights import Fighter
from bot.models.foes import Foe

_FOR_ONE_ROLL = ("die", "ac", "backstab")


def _if_several(table: Table, typed: str | None) -> list[Fighter] | None:
    """Those whom a list or a group's word means. None for one name, which the usual attack reads in its own way."""
    return name_lists.find(table, typed) if typed is not None and name_lists.is_list_or_group(table, typed) else None


def _attackers(table: Table, request: AttackRequest) -> list[Fighter] | None:
    if request.character is not None:
        return _if_several(table, request.character)
    fight = table.fight
    if fight is None or not roster.acts_as_dm(table) or len(up := turns.up(table, fight)) < 2:
        return None
    return [who for who in up if turns.attacks_left(table, fight, who)] or up


def _attack_one(table: Table, who: Fighter, request: AttackRequest, victim: Fighter | None) -> Action:
    if request.die is not None:
        permissions.require_table_dice(table)
        if (request.times or 1) > 1:
            raise Refusal("die is one d20 for one strike. Leave out times, or leave out die.")
    aim, private = aiming.take_aim(table, who, request, victim), bool(request.private)
    aiming.require_possible(table, who, aim)
    aiming.require_plain_label(table, who, request, aim)
    aim = aiming.with_depth(table, who, aim, request)
    blow = attacks.attack(table, who, aim, reports.manner_of(table, request.die, private=private))
    return reports.log(table, blow, request.given(), private=private)


def require_possible_together(
    table: Table, attackers: list[Fighter], targets: list[Fighter], aim_at: volleys.AimAt
) -> None:
    if not (pairs := volleys.pair_off(table, attackers, targets)):
        raise Refusal("None of them can act. To roll for one all the same, name it alone.")
    strikes = sum(aiming.require_possible(table, who, aim_at(who, target)) for who, target in pairs)
    if strikes > limits.STRIKES_ON_A_CARD:
        raise Refusal(
            f"That is {strikes} strikes, and one card holds {limits.STRIKES_ON_A_CARD}. Name fewer attackers."
        )


def _attack_together(
    table: Table, attackers: list[Fighter], targets: list[Fighter] | None, request: AttackRequest
) -> Action:
    permissions.require_dm(table, "attack with several at once")
    for who in attackers:
        roster.require_able(table, who)
    if option := next((option for option in _FOR_ONE_ROLL if option in request.given()), None):
        raise Refusal(f"{option} is for one attacker and one target. Name one of each, or leave out {option}.")
    picked = targets is None and request.target is None
    if targets is None and request.target is not None:
        targets = name_lists.find(table, request.target)
    elif targets is None and table.fight:
        targets = targeting.standing_opponents(table, table.fight, attackers[0])
    if not targets:
        raise Refusal("There is nobody for them to attack. Name a target.")
    if friend := next((target for target in targets if any(who.hostile == target.hostile for who in attackers)), None):
        if len({who.hostile for who in attackers}) > 1:
            raise Refusal(f"{name_lists.named_briefly(attackers)} are not all on one side. Name those of one side.")
        raise Refusal(f"{friend.name} is on the attackers' own side. Name the attacker with the character option.")

    def aim_at(who: Fighter, target: Fighter) -> Aim:
        aim = aiming.take_aim(table, who, request, target)
        if who.position == target.position == "dry":
            return replace(aim, depth=0)
        return aiming.with_depth(table, who, aim, request, any_target=True)

    manner = reports.manner_of(table, private=bool(request.private))
    if len(attackers) > 1:
        require_possible_together(table, attackers, targets, aim_at)
        volley = volleys.together(table, attackers, targets, aim_at, manner, picked)
    elif min(aiming.require_possible(table, attackers[0], aim_at(attackers[0], target)) for target in targets) == 1:
        raise Refusal(f"{attackers[0].name} has one strike, so name one target, or give times.")
    else:
        volley = volleys.split(table, attackers[0], targets, aim_at, manner)
    return reports.log(table, volley, private=bool(request.private))


def attack(table: Table, request: AttackRequest) -> Action:
    if request.private:
        permissions.require_dm(table, "roll an attack in private")
    attackers = _attackers(table, request)
    # A player who names a kind of foe is asked which one, and with an AC the target is a label.
    targets = _if_several(table, request.target) if permissions.is_dm(table) and request.ac is None else None
    if len(attackers or ()) > 1 or len(targets or ()) > 1:
        return _attack_together(table, attackers or [roster.actor(table, request.character)], targets, request)
    victim = targets[0] if targets else None
    who = attackers[0] if attackers else aiming.attacker_for(table, request, victim)
    roster.require_able(table, who)
    return _attack_one(table, who, request, victim)


def _require_same_weapon(who: Fighter, earlier: AttackRoll) -> None:
    weapon = earlier.strikes[0].weapon
    if isinstance(who, Foe) and weapon.name in who.actions:
        return
    if earlier.aim.weapon is None or weapon.name in who.own_weapons:
        return
    # A roll of the first release does not say where its weapon came from, but a changed one came from the sheet.
    plain = weapon if earlier.aim.weapon == weapon.name else replace(weapon, magic=0)
    if earlier.from_the_sheet or plain != CATALOGUE.get(weapon.name):
        raise Refusal(f"{who.name} no longer carries the {weapon.name.lower()}. Use /attack for the weapon in hand.")


def again(table: Table, card_id: int) -> Action:
    action = posted_cards.action_of_card(table, card_id)
    (earlier, *_) = action.attack.rolls
    who = table.fighter(earlier.attacker_id)
    if who is None or action.void:
        raise Refusal(f"#{action.number} was undone. Start afresh with /attack.")
    roster.require_able(table, who)
    journal.once(
        table,
        f"again:{card_id}",
        "Again has already been used on this card, for #{number}. Use the button on that card.",
    )
    # A backstab is a surprise, and cannot be repeated.
    aim = replace(earlier.aim, backstab=False)
    _require_same_weapon(who, earlier)
    if earlier.attacker.in_water != figures.combatant(table, who).in_water:
        aim = aim.at_close_quarters()
    aiming.require_possible(table, who, aim)
    aim = aiming.with_depth(table, who, aim, AttackRequest(character=who.name))
    blow = attacks.attack(table, who, aim, reports.manner_of(table, private=action.private))
    return reports.log(table, blow, private=action.private)
