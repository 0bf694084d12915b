"""Judging the same d20 again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import rules
from bot import names
from bot.combat import planning, strikes
from bot.combat.scene import Scene
from bot.errors import NeedsTarget, Refusal
from bot.game import journal, permissions, roster, weapon_names
from bot.game.attacks import aiming, reports
from bot.game.corrections import afflictions, past, replaying
from bot.game.corrections.correction_notes import checkpoint_note, health_note, outdated_rolls, tally_note
from bot.game.roster import by_name
from bot.game.table import Table
from bot.models.actions import Action, ActionKind, Done, Entry
from bot.models.attacks import Aim, AttackRoll, Share, Target
from bot.models.characters import Character
from bot.models.corrections import FixRequest
from bot.models.fights import Fight, Fighter
from bot.models.group_attacks import Attacks, GroupAttack
from bot.models.resolutions import Resolution
from bot.names import Label, counted
from rules import Weapon


def _swings_earned(attacks: Attacks) -> dict[int, int]:
    return {who: amount for (who, counter), amount in attacks.counters().items() if counter == "swings"}


def restate(
    table: Table,
    action: Action,
    new: Attacks,
    struck: Sequence[Entry] = (),
    restored: Sequence[Entry] = (),
    *,
    played_in: Scene | None = None,
) -> list[str]:
    """Puts another roll in an action's place: its swings, its damage, its effects and its card.

    A fix gives the scene that the roll was `played_in`. Its undo or redo gives the entries to strike or restore.
    """
    old, mended = action.attack, replace(action, payload=new, summary=new.headline)
    never_had, borne = afflictions.never_had(table, action, new), afflictions.borne_by_victims(table, old)
    restated = table.ledger.restate(action, old.counters(), new.counters()) + afflictions.restate(table, action, new)
    table.history.amend(mended)
    table.history.reshare(action.number, old.shares(), new.shares())
    table.stale_cards.append(mended)
    notes = replaying.correct(table, struck, restored, restated) + afflictions.lifted(table, borne)
    if played_in:
        notes += afflictions.put_on(table, played_in, never_had)
    for who in sorted({who for who, _ in _swings_earned(old).items() ^ _swings_earned(new).items()}):
        since = table.ledger.entries.values_set_after(action.number, [who])
        notes += checkpoint_note(table, who, since) or [tally_note(table, who)]
        notes += outdated_rolls(table, action.number, {who})
    wounded = {who for (who, counter), _ in old.counters().items() ^ new.counters().items() if counter == "wounds"}
    return list(dict.fromkeys([*notes, *(health_note(table, who) for who in sorted(wounded))]))


def _which_roll(action: Action, typed: str | None) -> int:
    """Its place among those of the card. The strikes of a split routine are told apart by their targets."""
    if not (rolls := action.attack.rolls):
        raise Refusal(f"#{action.number} holds no roll to fix. /dm undo takes it away.")
    one_attacker = len({roll.attacker_id for roll in rolls}) == 1 and len(rolls) > 1
    called = {roll.target.name if one_attacker else roll.attacker_name: index for index, roll in enumerate(rolls)}
    if typed is None and len(rolls) > 1:
        raise Refusal(
            f"#{action.number} holds several attacks. Name one with the character option: {names.listed(called)}."
        )
    advice = f"It holds {names.listed(called)}."
    return (
        0 if typed is None else names.require_one(typed, called, f"attack in #{action.number}", advice, Label.FIGHTER)
    )


def _named_victim(table: Table, old: AttackRoll, request: FixRequest) -> Fighter | None:
    """Anyone who could have been attacked then, even a foe that has since died or left. With an AC, a whole name."""
    fight = table.get(Fight, old.fight_id) or table.fight
    gone = roster.departed_foes(table, fight) if fight else []
    candidates = {**by_name(gone), **roster.fighters(table, fight)}
    typed = request.target or ""
    if names.in_quotation_marks(typed):
        return None
    if request.ac is None:
        return roster.find_among(table, typed, candidates, fight)
    victim = names.find_whole_name(typed, candidates, Label.FIGHTER)
    alike = names.containing(typed, candidates) or names.near_misses(typed, candidates)
    if victim is None and alike and not names.is_name_of(typed, old.aim.label or ""):
        raise Refusal(f"Did you mean {' or '.join(alike[:3])}? Give the whole name, or the roll would wound nobody.")
    return victim


def _new_target(
    table: Table, scene: Scene, who: Fighter, old: AttackRoll, request: FixRequest, victim: Fighter | None
) -> tuple[Aim, Target]:
    aim, target = old.aim, old.target
    if victim:
        aiming.require_armour_class(who, victim, request.ac)
        large = aim.large if victim.id == aim.target_id else None
        aim = replace(aim, target_id=victim.id, label=None, ac=None, large=large)
        target = planning.target_of(scene, replace(aim, ac=request.ac))
    elif request.target is not None:
        try:
            pointed = aiming.point_at(table, table.fight, who, request.target, request.ac)
        except NeedsTarget as unknown:
            # Its button would make a new attack.
            raise Refusal(str(unknown)) from None
        aim = replace(aim, target_id=pointed.target_id, label=pointed.label, ac=pointed.ac)
        target = planning.target_of(scene, aim)
    elif request.ac is not None:
        # A victim's AC is corrected for this roll alone, so Again must not inherit it.
        aim = aim if aim.ac is None else replace(aim, ac=request.ac)
        unnamed = aim.target_id is None and aim.label is None
        target = replace(target, ac=rules.ArmourClass(request.ac), name=f"AC {request.ac}" if unnamed else target.name)
    return aim, target


def _played_again(scene: Scene, old: AttackRoll, plan: AttackRoll, weapon: Weapon | None = None) -> AttackRoll:
    """The old faces, for as many strikes as /attack would have made."""
    who = cast(Fighter, scene.fighter(old.attacker_id))
    made = old.strikes[: plan.aim.times * weapon.strikes if weapon else None]
    throws = [strikes.Throw(weapon or each.weapon, each.verdict.d20, each.damage, each.event_dice) for each in made]
    roll = strikes.strike(scene, who, replace(plan), throws)
    if isinstance(who, Character):
        who.swings += roll.earned
    return roll


def _fixed_roll(
    table: Table, scene: Scene, action: Action, old: AttackRoll, request: FixRequest, named: Fighter | None
) -> AttackRoll:
    who, then = cast(Fighter, table.fighter(old.attacker_id)), scene.fighter(old.attacker_id)
    aim, target = _new_target(table, scene, who, old, request, named)
    victim = scene.fighter(aim.target_id)
    if victim and victim.dead and victim.id != old.aim.target_id:
        raise Refusal(f"{victim.name} was already dead when #{action.number} was rolled.")
    weapon = weapon_names.find_weapon(who, request.weapon) if request.weapon else None
    bonus = aim.bonus if request.bonus is None else request.bonus
    aim = replace(aim, weapon=who.key_of(weapon) if weapon else aim.weapon, bonus=bonus)
    sparred = who.sparred - old.counters()[who.id, "sparred"]
    plan = replace(
        old,
        # The tally is the one that the history gives now, with all that has been corrected since.
        attacker=replace(old.attacker, swings=then.swings) if isinstance(then, Character) else old.attacker,
        aim=aim,
        target=target,
        swings_allowed=planning.swings_allowed(table, aim, target, sparred) if request.target else old.swings_allowed,
        strikes_as=rules.strikes_as(who.hit_dice) if target.needs_magic else 0,
        fixed=True,
    )
    new = _played_again(scene, old, plan, weapon)
    return new if request.target is None else replace(new, notes=tuple(reports.notes_on_aim(table, who, new)))


def _play_the_card(table: Table, action: Action, index: int, request: FixRequest) -> tuple[list[AttackRoll], Scene]:
    """The whole card is played again in the scene of its day, since one roll can change what the later ones bring."""
    rolls = action.attack.rolls
    named = _named_victim(table, rolls[index], request) if request.target is not None else None
    involved = (table.fighter(who) for roll in rolls for who in (roll.attacker_id, roll.aim.target_id))
    fight = table.get(Fight, rolls[index].fight_id)
    scene = past.scene_before(table, action.number, fight, filter(None, (named, *involved)))
    played = [
        _fixed_roll(table, scene, action, roll, request, named) if place == index else _played_again(scene, roll, roll)
        for place, roll in enumerate(rolls)
    ]
    return played, scene


def fix(table: Table, request: FixRequest) -> Done:
    permissions.require_dm(table, "fix a roll")
    action = table.history.numbered(request.roll)
    if action and not action.void and isinstance(action.payload, Resolution):
        raise Refusal(f"#{action.number} is not an attack. Undo it and do it again; /save takes the same d20 as die.")
    if action is None or action.kind != ActionKind.ATTACK or action.payload is None or action.void:
        raise Refusal(f"There is no standing attack numbered {request.roll}. /history gives the numbers.")
    index, options = _which_roll(action, request.character), request.given("roll", "reason", "character")
    whole, old = action.attack, action.attack.rolls[index]
    who = table.fighter(old.attacker_id)
    if who is None or not options:
        raise Refusal("Give the right target, ac, weapon or bonus.")
    rolls, scene = _play_the_card(table, action, index, request)
    new = rolls[index]
    if replace(new, fixed=old.fixed, notes=old.notes, health=old.health) == old:
        raise Refusal(f"That would change nothing in #{action.number}.")
    mended = replace(whole, rolls=tuple(rolls)) if isinstance(whole, GroupAttack) else rolls[0]
    notes = restate(table, action, mended, played_in=scene)
    if surplus := len(old.strikes) - len(new.strikes):
        notes.insert(0, f"{counted(surplus, 'strike')} dropped: the attack would have stopped sooner.")
    if who.last_aim == old.aim.for_next_time():
        who.last_aim = new.aim.for_next_time()
        if isinstance(who, Character):
            who.wielded = new.strikes[0].weapon.name
    # The summary names the options alone, because the AC may be a hidden one.
    summary = f"#{action.number} is fixed ({', '.join(options)}): {new.headline}"
    about = dict.fromkeys(old.shares() | new.shares(), Share())
    logged = journal.log(
        table,
        ActionKind.FIX,
        summary,
        about,
        reason=request.reason,
        payload=whole,
        refers_to=action.number,
        visibility=action.visibility,
    )
    return Done(
        logged, [f"It was: {old.headline}.", *notes], secret_options=request.ac is not None and new.target.hidden
    )
