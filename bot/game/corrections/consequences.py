"""What effects went on to do, which goes when their beginning is taken back and returns when that does."""

from collections.abc import Iterable, Sequence
from functools import cache

from bot.combat import effects, outcomes
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import Entry
from bot.models.attacks import Share
from bot.models.characters import Character
from bot.models.effects import BorneEffect, Consequence
from bot.models.events import Event, What
from bot.models.records import Operation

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
