"""What effects went on to do, which goes when their beginning is taken back and returns when that does."""

from collections.abc import Iterable, Sequence
from functools import cache

from bot import limits, words
from bot.cogs.characters import sheets
from bot.cogs.corrections.tallies import counter_note
from bot.cogs.effects import wounds
from bot.combat import effects, order, outcomes, turns
from bot.combat.records.base import Operation
from bot.combat.records.characters import Character
from bot.combat.records.effects import BorneEffect, Consequence
from bot.combat.records.events import PHRASES, Event, What
from bot.combat.records.fights import Deeds, Fight, TurnSlot
from bot.combat.records.rolls import Share
from bot.errors import Refusal
from bot.store.actions import Entry
from bot.table.table import Table

_LISTED = 12


def in_words(table: Table, consequences: Iterable[Consequence]) -> list[str]:
    return [each.in_words(who.name) for each in consequences if each.events and (who := table.fighter(each.bearer))]


def bearers(table: Table, entries: Iterable[Entry]) -> set[int]:
    """Returns the ids of the fighters whose health or effects these entries bear on."""
    found = set()
    for entry in entries:
        record = table.ledger.get(entry.record_id)
        if isinstance(record, BorneEffect | Consequence):
            found.add(record.bearer or 0)
        elif entry.field in ("hp", "wounds", "dead", "killed", "bound_at"):
            found.add(entry.record_id)
    return found - {0}


def _has_begun(table: Table, effect: BorneEffect) -> bool:
    """Whether its beginning stands. Bleeding from wounds also needs its blow to have felled its bearer."""
    if not any(entry.value for entry in table.ledger.entries.of_field([effect.id], "active")):
        return False
    who = table.get(Character, effect.bearer) if effect.cause == outcomes.WOUNDS else None
    return who is None or table.ledger.as_before([who], effect.begun_by + 1)[0].down


def _untraced(table: Table, changed: Sequence[Entry]) -> list[str]:
    """Says what is left for the DM, where an effect that an earlier release began has been taken back."""
    notes = []
    for entry in changed:
        effect = table.get(BorneEffect, entry.record_id) if entry.field == "active" and entry.value else None
        who = table.fighter(effect.bearer) if effect and not effect.traced else None
        if effect is None or who is None or _has_begun(table, effect):
            continue
        began = f"{effect.name} began before I kept track of what effects go on to do."
        if who.dead and (effect.fatal or effect.each_round):
            how = f"/effect remove name:Dead on:{who.name}" if isinstance(who, Character) else "/heal"
            notes.append(f"{began} If it killed {who.name}, bring them back with {how}")
        elif effect.each_round and who.wounds:
            notes.append(f"{began} Any damage that it did to {who.name} back then stays until you /heal it.")
    return notes


def revise(table: Table, changed: Sequence[Entry]) -> tuple[list[Entry], list[str]]:
    """Voids or restores the consequences of entries that have just changed. Returns theirs, and notes for the card.

    They are taken in order, since one can begin the effect that causes the next, as a grab's damage begins Bleeding.
    """

    @cache
    def has_begun(effect_id: int) -> bool:
        effect = table.get(BorneEffect, effect_id)
        return effect is not None and _has_begun(table, effect)

    revised: list[Entry] = []
    by_outcome: dict[bool, list[Consequence]] = {False: [], True: []}
    since = min((entry.action for entry in changed), default=table.action_number)
    for each in table.ledger.consequences(since, limits.LARGEST, bearers(table, changed)):
        stands = each.active and any(map(has_begun, each.causes))
        if entries := table.ledger.entries.of_consequence(each, standing=not stands):
            table.ledger.entries.mark_void(entries, 0 if stands else table.action_number)
            revised += entries
            by_outcome[stands].append(each)
            if table.get(Character, each.bearer):
                harm, sign = Share.of_harm(each.events), 1 if stands else -1
                table.history.add_harm(each.action, each.bearer, sign * harm.taken, sign * harm.excess_taken)
    table.ledger.replay({entry.record_id for entry in revised})
    notes = []
    for stands, heading in ((False, "These go with it"), (True, "These stand again")):
        if said := in_words(table, by_outcome[stands]):
            more = f"; and {len(said) - _LISTED} more" if len(said) > _LISTED else ""
            notes.append(f"{heading}: {'; '.join(said[:_LISTED])}{more}.")
    spared = (table.fighter(each.bearer) for each in by_outcome[False] if Event(What.KILLED) in each.events)
    notes += [f"{who.name} is still dead, of another cause." for who in spared if who and who.dead]
    return revised, [*notes, *_untraced(table, changed)]


def wake_the_wounded(table: Table, fighter_ids: Iterable[int]) -> list[str]:
    """Wakes each sleeper whom a standing blow has hurt since they fell asleep. The waking becomes part of that blow."""
    notes = []
    for who in filter(None, map(table.fighter, fighter_ids)):
        for sleep in (effect for effect in effects.layers(table, who) if outcomes.ASLEEP in effect.names):
            since = table.ledger.entries.of_counter(who.id, "wounds", sleep.begun_by, table.action_number)
            if blow := next((entry for entry in since if entry.operation == Operation.ADD and entry.value > 0), None):
                waking = Entry(blow.action, sleep.id, BorneEffect, "active", Operation.SET, False, blow.follow_on)
                table.ledger.entries.insert_first(blow.action, [waking._replace(cause=blow.cause)])
                table.ledger.replay([sleep.id])
                notes += [] if who.dead else [f"#{blow.action} wakes {who.name}."]
    return notes


def _require_room(table: Table, entries: list[Entry]) -> None:
    revived = (table.ledger.get(entry.record_id) for entry in entries if entry.field == "active")
    kinds = {(type(record), record.parent_id) for record in revived if record and record.active}
    counts = [(len(table.ledger.all(kind, parent_id)), kind.MOST) for kind, parent_id in kinds if kind.MOST]
    if any(count > limits.LEEWAY * most for count, most in (*counts, (len(effects.layers(table)), limits.BEARERS))):
        raise Refusal("That would bring back far more than a campaign can hold. Remove some of what is here first.")


def _require_no_collision(table: Table, entries: list[Entry]) -> None:
    """What comes back must not collide with what has taken its place."""
    for record_id in {entry.record_id for entry in entries if entry.sets}:
        if (character := table.get(Character, record_id)) and character.active:
            try:
                sheets.require_free_name(table, character)
                sheets.require_thac0(character)
            except Refusal as clash:
                raise Refusal(f"That cannot be done as things now stand ({clash})") from None
    revived = {entry.record_id for entry in entries if entry.kind is Fight and entry.field == "active"}
    for fight in (fight for fight in table.fights if fight.id in revived):
        for other in table.campaign.server.campaigns():
            if other.id != table.campaign.id and fight.channel_id in other.channel_ids:
                raise Refusal(f"That would bring back a fight in a channel that now plays {other.name}.")
    places: list[object] = [fight.channel_id for fight in table.fights]
    for fight in table.fights:
        places += [(fight.id, words.fold(foe.name)) for foe in table.foes(fight)]
        places += [(fight.id, slot.who) for slot in table.ledger.all(TurnSlot, fight.id)]
    if len(set(places)) < len(places):
        raise Refusal("That would bring back a fight or a fighter whose place is taken. End or remove that first.")


def _move_later_effects(table: Table, entries: Sequence[Entry], sign: int) -> None:
    """Moves the ends of effects with any time that passed before they began, since that time is part of their ends.

    A round that is undone will be played again, so what began in the next round stays there.
    """
    for entry in (entry for entry in entries if entry.field == "clock" and not entry.follow_on):
        for effect in table.ledger.between(BorneEffect, "begun_by", entry.action + 1):
            if effect.seconds is not None:
                effect.ends_at += sign * entry.value


def _lost_turns(table: Table, struck: Sequence[Entry]) -> list[Entry]:
    """Returns the entries by which the victims of these entries, who can now act, lost this round's turn."""
    begun = (table.get(BorneEffect, entry.record_id) for entry in struck if entry.field == "active")
    victims = {effect.bearer for effect in begun if effect and not effect.active}
    victims |= {entry.record_id for entry in struck if entry.field == "wounds" and entry.operation == Operation.ADD}
    victims |= {entry.record_id for entry in struck if entry.field in ("dead", "killed") and entry.value}
    first, lost = min((entry.action for entry in struck), default=0), []
    for fight in table.fights:
        for who in filter(None, map(table.fighter, victims)):
            if (slot := order.slot_of(table, fight, who)) and not turns.hindrance(table, fight, who):
                since = table.ledger.entries.of_counter(slot.id, "deeds", first - 1, table.action_number)
                lost += [entry for entry in since if entry.value.get(fight.round, Deeds()).passed_over]
    return lost


def correct(
    table: Table, struck: Sequence[Entry] = (), restored: Sequence[Entry] = (), restated: Sequence[Entry] = ()
) -> list[str]:
    """Voids some entries and restores others, with all that followed from them. Returns notes for the card.

    `restated` are those that a fix has already replaced or withdrawn.
    """
    entries, before = [*struck, *restored, *restated], wounds.vitals(table)
    were_dead = [who for who in table.everyone(table.fight) if who.dead]
    table.ledger.entries.mark_void(struck, table.action_number)
    table.ledger.entries.mark_void(restored, 0)
    table.ledger.replay({entry.record_id for entry in entries})
    followed, notes = revise(table, entries)
    concerned = bearers(table, entries)
    notes += wake_the_wounded(table, concerned)
    lost = [] if restored else _lost_turns(table, [*entries, *followed])
    table.ledger.entries.mark_void(lost, table.action_number)
    table.ledger.replay({entry.record_id for entry in lost})
    _move_later_effects(table, struck, -1)
    _move_later_effects(table, restored, 1)
    results = wounds.follow_hit_points(table, before, concerned)
    notes += [f"{who.name} {PHRASES[What.REVIVED]}." for who in were_dead if who.active and not who.dead]
    notes += [f"{each.name} {PHRASES[e.what].format(name=e.name)}." for each in results for e in each.events]
    _require_no_collision(table, entries)
    _require_room(table, entries)
    return [*notes, *(note for entry in followed for note in counter_note(table, entry))]
