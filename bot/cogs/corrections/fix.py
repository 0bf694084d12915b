"""The scene in which an old action was taken, for the engine to play it again."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple, cast

import rules
from bot import names, words
from bot.cogs.attack import aiming, attack
from bot.cogs.corrections import replay
from bot.cogs.corrections.tallies import checkpoint_note, health_note, outdated_rolls, tally_note
from bot.combat import attacks, effects, outcomes, planning, powers
from bot.combat.records.base import Record, RecordSet, tracking_of
from bot.combat.records.characters import Character
from bot.combat.records.effects import BorneEffect
from bot.combat.records.events import What
from bot.combat.records.fights import Fight, Fighter, TurnSlot
from bot.combat.records.rolls import Aim, AttackRoll, Attacks, GroupAttack, Resolution, Share, Target
from bot.combat.records.settings import Setup
from bot.combat.scene import Scene
from bot.errors import NeedsTarget, Refusal
from bot.names import Label
from bot.store.actions import Action, ActionKind, Entry
from bot.table import journal, permissions, roster, weapon_names
from bot.table.roster import by_name
from bot.table.table import Table
from bot.ui import cards
from bot.ui.reply import Audience, Reply
from bot.ui.requests import AC, Bonus, Number, Option, ReasonOption, Request, Typed
from bot.words import counted
from rules import Weapon


class FixRequest(Request):
    roll: Annotated[Number, Option("The attack's number, as on its card")]
    target: Annotated[Typed | None, Option("The right target")] = None
    ac: Annotated[AC | None, Option("The right AC")] = None
    weapon: Annotated[Typed | None, Option("The right weapon")] = None
    bonus: Annotated[Bonus | None, Option("The right situational bonus")] = None
    reason: ReasonOption = None
    character: Annotated[
        Typed | None, Option("On a card of several, whose attack: its attacker, or the target of a split routine")
    ] = None


_STATE = ("active", "position", "dead", "killed", "died_of_wounds", "bound_at")


def _as_it_was(now: Record, then: Record) -> Record:
    """Fighters keep their figures as since corrected, and an effect keeps its end as the clock now is."""
    if isinstance(now, Fight | TurnSlot | Setup):
        return then
    counters = [field for field in vars(now) if tracking_of(type(now), field).counter and field != "ends_at"]
    return now.copy(**{field: value for field, value in vars(then).items() if field in (*_STATE, *counters)})


def _slots(table: Table, fight: Fight, number: int, involved: Iterable[int]) -> list[TurnSlot]:
    """Returns every slot of those who were in the fight at the time, had had a turn in that round, or are involved."""
    ledger = table.ledger
    ledger.recall_left_since(fight.id, number)
    ledger.recall_turns_had(fight.id, ledger.as_before([fight], number)[0].round)
    owners = {*involved, *(slot.who for slot in ledger.held(TurnSlot, fight.id))}
    return [slot for owner in owners for slot in ledger.held(TurnSlot, fight.id, owner)]


def scene_before(table: Table, number: int, fight: Fight | None, fighters: Iterable[Fighter]) -> Scene:
    """It holds copies of these fighters, their effects and the fight, so nothing that is done in it is kept."""
    records: dict[int, Record] = {who.id: who for who in fighters}
    for fighter_id in list(records):
        records |= {each.id: each for each in table.ledger.between(BorneEffect, "bearer", fighter_id, fighter_id)}
    slots = _slots(table, fight, number, list(records)) if fight else []
    others = (table.setup if table.setup.id else None, fight, *slots, *(table.fighter(slot.who) for slot in slots))
    records |= {record.id: record for record in others if record}
    then = table.ledger.as_before(list(records.values()), number)
    return Scene(RecordSet(map(_as_it_was, records.values(), then)), table.dice)


class Affliction(NamedTuple):
    """An effect that a hit began or ended, or a death."""

    bearer: int
    what: What
    name: str
    holder: int = 0
    """Each holder has a grab of its own."""

    def is_effect(self, effect: BorneEffect) -> bool:
        return effect.bearer == self.bearer and self.name in effect.names and self.holder in (0, effect.source)

    def wrote(self, table: Table, entry: Entry) -> bool:
        if self.what == What.KILLED:
            return entry.record_id == self.bearer and entry.field in ("dead", "killed", "died_of_wounds")
        effect = table.get(BorneEffect, entry.record_id)
        if effect is None or entry.field != "active" or not self.is_effect(effect):
            return False
        return self.what != What.WOKE or not entry.value


def _of(attacks: Attacks) -> set[Affliction]:
    found = set()
    for roll in attacks.rolls:
        victim = roll.aim.target_id or 0
        if roll.dealt:
            found.add(Affliction(victim, What.WOKE, outcomes.ASLEEP))
        if roll.stunned:
            found.add(Affliction(victim, What.STUNNED, outcomes.STUN))
        for event in (event for strike in roll.strikes for event in strike.events):
            if event.what in (What.AFFLICTED, What.DOOMED, What.KILLED) and not event.amount:
                found.add(Affliction(victim, event.what, event.name, roll.attacker_id * (event.name == powers.GRABBED)))
    return found


def _entries(table: Table, action: Action, afflictions: Collection[Affliction], *, withdrawn: bool) -> list[Entry]:
    """Returns the entries that the attack and its fixes have for these afflictions."""
    stored, found = table.ledger.entries, []
    for each in (action, *table.history.fixes_of(action.number)):
        found += stored.withdrawn(each.number) if withdrawn else stored.of_action(each.number, standing=False)
    return [entry for entry in found if not entry.follow_on and any(each.wrote(table, entry) for each in afflictions)]


def _restate_afflictions(table: Table, action: Action, new: Attacks) -> list[Entry]:
    """Withdraws the entries for what `new` does not bring, and restores those for what it brings again."""
    before, after = _of(action.attack), _of(new)
    going = _entries(table, action, before - after, withdrawn=False)
    returning = _entries(table, action, after - before, withdrawn=True)
    table.ledger.entries.mark_void(going, action.number)
    table.ledger.entries.mark_void(returning, action.voided_by or 0)
    return [*going, *returning]


def _new_afflictions(table: Table, action: Action, new: Attacks) -> list[Affliction]:
    """Returns what `new` brings that the attack has no entries for."""
    return [
        each for each in sorted(_of(new) - _of(action.attack)) if not _entries(table, action, [each], withdrawn=True)
    ]


def borne_by_victims(table: Table, attacks: Attacks) -> list[BorneEffect]:
    victims = filter(None, (table.fighter(who) for who in dict.fromkeys(r.aim.target_id for r in attacks.rolls)))
    return [effect for who in victims for effect in effects.borne_by(table, who)]


def lifted(table: Table, borne: Iterable[BorneEffect]) -> list[str]:
    """Says which of these effects have gone."""
    gone = (effect for effect in borne if not effects.with_renewals(table, effect))
    return [f"{effect.name} is lifted from {who.name}." for effect in gone if (who := table.fighter(effect.bearer))]


def _put_on(table: Table, scene: Scene, affliction: Affliction) -> str | None:
    who, name, fight = table.fighter(affliction.bearer), affliction.name, table.fight
    begun = [each for each in scene.happened.effects_begun if affliction.is_effect(each)]
    # What follows from damage has been seen to.
    if who is None or affliction.what == What.WOKE or outcomes.WOUNDS in (name, *(each.cause for each in begun)):
        return None
    if affliction.what == What.KILLED:
        outcomes.kill(table, who)
        return f"{who.name} dies."
    effect = begun[-1].copy(begun_by=table.action_number, active=True)
    if affliction.what == What.STUNNED:
        if fight is None or scene.fight is None or (fight.id, fight.round) != (scene.fight.id, scene.fight.round):
            return f"That round has passed, so {who.name} loses no turn for the stun."
        outcomes.stun(table, who, table.fighter(effect.source))
    elif effects.is_over(table, effect) and not effect.fatal:
        return f"{name} would be over by now, so {who.name} is spared it."
    else:
        outcomes.apply(table, [outcomes.PutOn(effect)], who)
    return f"{who.name} is under {name}." if effect.fatal else f"{who.name} is {name}."


def put_on(table: Table, scene: Scene, afflictions: Iterable[Affliction]) -> list[str]:
    """Puts on what the fixed card began in `scene`. Each keeps its end, so one that is over by now is left off."""
    return [note for each in afflictions if (note := _put_on(table, scene, each))]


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
    never_had, borne = _new_afflictions(table, action, new), borne_by_victims(table, old)
    restated = table.ledger.restate(action, old.counters(), new.counters()) + _restate_afflictions(table, action, new)
    table.history.amend(mended)
    table.history.reshare(action.number, old.shares(), new.shares())
    table.stale_cards.append(mended)
    notes = replay.correct(table, struck, restored, restated) + lifted(table, borne)
    if played_in:
        notes += put_on(table, played_in, never_had)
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
            f"#{action.number} holds several attacks. Name one with the character option: {words.listed(called)}."
        )
    advice = f"It holds {words.listed(called)}."
    return (
        0 if typed is None else names.require_one(typed, called, f"attack in #{action.number}", advice, Label.FIGHTER)
    )


def _named_victim(table: Table, old: AttackRoll, request: FixRequest) -> Fighter | None:
    """Anyone who could have been attacked then, even a foe that has since died or left. With an AC, a whole name."""
    fight = table.get(Fight, old.fight_id) or table.fight
    gone = roster.departed_foes(table, fight) if fight else []
    candidates = {**by_name(gone), **roster.fighters(table, fight)}
    typed = request.target or ""
    if words.in_quotation_marks(typed):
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
    throws = [attacks.Throw(weapon or each.weapon, each.verdict.d20, each.damage, each.event_dice) for each in made]
    roll = attacks.strike(scene, who, replace(plan), throws)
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
    return new if request.target is None else replace(new, notes=tuple(attack.notes_on_aim(table, who, new)))


def _play_the_card(table: Table, action: Action, index: int, request: FixRequest) -> tuple[list[AttackRoll], Scene]:
    """The whole card is played again in the scene of its day, since one roll can change what the later ones bring."""
    rolls = action.attack.rolls
    named = _named_victim(table, rolls[index], request) if request.target is not None else None
    involved = (table.fighter(who) for roll in rolls for who in (roll.attacker_id, roll.aim.target_id))
    fight = table.get(Fight, rolls[index].fight_id)
    scene = scene_before(table, action.number, fight, filter(None, (named, *involved)))
    played = [
        _fixed_roll(table, scene, action, roll, request, named) if place == index else _played_again(scene, roll, roll)
        for place, roll in enumerate(rolls)
    ]
    return played, scene


def fix(table: Table, request: FixRequest) -> Reply:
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
    reply = cards.done(logged, [f"It was: {old.headline}.", *notes])
    # Discord may let the readers of an answer open the options of its command.
    holds_a_secret = request.ac is not None and new.target.hidden and not logged.private
    return replace(reply, audience=Audience.CHANNEL) if holds_a_secret else reply
