"""The DM's corrections to a tally, to hit points and to a roll."""

from dataclasses import replace

import rules
from bot import names
from bot.errors import Refusal
from bot.game import aiming, armoury, attacks
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import Action, ActionKind
from bot.models.records import Character, Fight, Fighter, Foe
from bot.models.requests import FixRequest, HitPointRequest, SwingsRequest
from bot.models.results import Done, Tallied
from bot.models.rolls import Aim, Roll, Share, Target
from bot.models.words import changed

_ROLLS_REVIEWED = 500


def swings(table: Table, request: SwingsRequest) -> Tallied:
    table.require_dm("correct a tally")
    character = table.character(request.character)
    before = character.swings
    if (request.set is None) == (request.add is None):
        raise Refusal(f"{character.name} has {names.counted(before, 'swing')}. Give either set:11 or add:2.")
    if request.set is not None:
        table.ledger.checkpoint(character, "swings", request.set)
    else:
        character.swings += request.add or 0
    if not 0 <= character.swings <= limits.SWINGS:
        raise Refusal(f"{character.name} has {before}, and a tally stays from 0 to {limits.SWINGS}.")
    summary = changed(f"{character.name}'s swings", before, character.swings)
    action = table.log(ActionKind.SWINGS, summary, [character], reason=request.reason)
    return Tallied(action, before, table.progress(character))


def hit_points(table: Table, request: HitPointRequest) -> Done:
    table.require_dm("heal or hurt")
    who = names.find(request.name, table.fighters(table.fight), "character or foe here")
    if request.change == 0:
        raise Refusal("A change of 0 does nothing. Use change:5 to heal, or change:-5 to hurt.")
    who.wounds = max(0, who.wounds - request.change)
    hurt = max(0, -request.change)
    summary = f"{who.name} takes {hurt} damage" if hurt else f"{who.name} is healed by {request.change}"
    share = {who.id: Share(taken=hurt)} if isinstance(who, Character) else {}
    note = f"{who.name}: {who.health or 'unhurt'}."
    if who.hp is None:
        note += " The sheet has no hit points; /character edit takes hp."
    return Done(table.log(ActionKind.HP, summary, share, reason=request.reason), [note])


def _outdated(roll: Roll, swings: int, house: rules.HouseRules) -> bool:
    for strike in roll.strikes:
        attack = replace(roll, house=house).attack_with(strike.weapon).after(swings)
        if rules.total(rules.to_hit(attack)) != rules.total(strike.verdict.modifiers):
            return True
        swings += strike.earned
    return False


def outdated_rolls(table: Table, number: int, tallies: set[int], *, new_rules: bool = False) -> list[str]:
    """A note of the standing rolls after an action whose penalty its undoing or fixing has changed."""
    trails = {character_id: table.ledger.trail(character_id, "swings") for character_id in tallies}
    outdated = []
    for action in table.history.page(number, _ROLLS_REVIEWED, newer=True) if trails or new_rules else ():
        roll = action.roll
        if roll is None or action.void or action.kind != ActionKind.ATTACK:
            continue
        trail = trails.get(roll.attacker_id)
        if trail or new_rules:
            tally = max(step for step in trail if step[0] < action.number)[1] if trail else roll.attacker.swings
            if _outdated(roll, tally, table.setup.house if new_rules else roll.house):
                outdated.append(f"roll {action.number}")
    return [f"Made at a penalty that no longer holds, and left as rolled: {names.listed(outdated, 30)}."] * bool(
        outdated
    )


def checkpoint_note(table: Table, character_id: int, number: int) -> list[str]:
    character = table.get(Character, character_id)
    later = table.ledger.values_set_after(number).get((character_id, "swings"))
    if character is None or later is None:
        return []
    return [f"{character.name}'s tally was set afterwards (number {later}), so it stays at {character.swings}."]


def restate(table: Table, action: Action, old: Roll, new: Roll) -> list[str]:
    """Puts one roll in the place of another: its swings, its damage and its card."""
    table.ledger.restate(action.number, old.counters(), new.counters(), void=action.void)
    victim = table.fighter(new.aim.target_id)
    new = replace(new, health=victim.health if victim and new.dealt else None)
    mended = replace(action, roll=new, summary=new.headline)
    table.history.amend(mended)
    table.history.reshare(action.number, new.shares())
    table.news.stale_cards.append(mended)
    notes = []
    if old.earned != new.earned:
        notes = checkpoint_note(table, new.attacker_id, action.number) or [standing(table, new.attacker_id, "swings")]
        notes += outdated_rolls(table, action.number, {new.attacker_id})
    wounded = {who for roll in (old, new) for who, field in roll.counters() if field == "wounds"}
    return notes + [standing(table, who, "wounds") for who in sorted(wounded)]


def standing(table: Table, fighter_id: int, counter: str) -> str:
    """Where a tally or hit points now stand."""
    who = table.fighter(fighter_id)
    if isinstance(who, Character) and counter == "swings":
        house = table.setup.house
        tally = f"{min(who.swings, house.swings_to_adapt)} of {house.swings_to_adapt}"
        return f"{who.name}: {tally}, penalty {house.penalty(who.swings)}."
    return f"{who.name}: {who.health or 'unhurt'}." if who else ""


def _new_target(table: Table, who: Fighter, old: Roll, request: FixRequest) -> tuple[Aim, Target]:
    aim, target = old.aim, old.target
    if request.target is not None:
        fight = table.get(Fight, old.fight_id) or table.fight
        pointed = aiming.point_at(table, fight, who, request.target, request.ac)
        aim = replace(aim, target_id=pointed.target_id, label=pointed.label, ac=pointed.ac)
        # The same victim is fair even if this very roll killed it.
        if aim.target_id is None or aim.target_id != old.aim.target_id:
            return aim, aiming.target_of(table, fight, who, aim)
    if request.ac is not None:
        aim = replace(aim, ac=request.ac)
        unnamed = aim.target_id is None and aim.label is None
        target = replace(target, ac=rules.ArmourClass(request.ac), name=f"AC {request.ac}" if unnamed else target.name)
    return aim, target


def fix(table: Table, request: FixRequest) -> Done:
    table.require_dm("fix a roll")
    action = table.history.numbered(request.roll)
    if action is None or action.kind != ActionKind.ATTACK or action.roll is None or action.void:
        raise Refusal(f"There is no standing attack numbered {request.roll}. /history gives the numbers.")
    old, options = action.roll, request.given("roll", "reason")
    who = table.fighter(old.attacker_id)
    if who is None or not options:
        raise Refusal("Give the right target, ac, weapon or bonus.")
    aim, target = _new_target(table, who, old, request)
    weapon = armoury.find_weapon(who, request.weapon) if request.weapon else None
    aim = replace(aim, weapon=weapon.name if weapon else aim.weapon, bonus=options.get("bonus", aim.bonus))
    sparred = 0 if isinstance(who, Foe) else who.sparred - old.counters().get((who.id, "sparred"), 0)
    allowed = attacks.swings_allowed(table, aim, target, sparred) if request.target else old.swings_allowed
    new = replace(old, aim=aim, target=target, strikes=(), swings_allowed=allowed, fixed=True)
    for strike in old.strikes:
        new = attacks.with_strike(new, weapon or strike.weapon, strike.verdict.d20, table.dice, strike.damage)
    notes = restate(table, action, old, new)
    if who.last == old.aim.for_next_time():
        who.last = aim.for_next_time()
        if isinstance(who, Character):
            who.wielded = aim.weapon
    # The summary names the options alone, because the AC may be a hidden one.
    summary = f"Roll {action.number} is fixed ({', '.join(options)}): {new.headline}"
    about = dict.fromkeys(old.shares() | new.shares(), Share())
    logged = table.log(ActionKind.FIX, summary, about, reason=request.reason, roll=old, refers_to=action.number)
    return Done(logged, [f"It was: {old.headline}.", *notes])
