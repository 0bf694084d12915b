"""Voiding an action: its entries are struck out, and the records that they touched are replayed."""

from dataclasses import replace

from bot import names
from bot.combat import effects, turns
from bot.errors import Refusal
from bot.game import journal, people, permissions, posted_cards
from bot.game.corrections import correction_notes, fix, replaying
from bot.game.effects import listing
from bot.game.table import Table
from bot.models.actions import KEPT_DM, Action, ActionKind, Done, Entry, Visibility
from bot.models.attacks import Share
from bot.models.characters import Character
from bot.models.corrections import UndoRequest
from bot.models.effects import BorneEffect
from bot.models.fights import Fight, TurnSlot
from bot.models.foes import Foe

_UNSPOKEN = ("active", "used", "bound_at", "died_of_wounds", "harmed_in")
"""The fields that mean nothing to a DM by name."""


def undo(table: Table, request: UndoRequest) -> Done:
    permissions.require_dm(table, "undo")
    action = table.history.latest_undoable() if request.roll is None else table.history.numbered(request.roll)
    if action is None:
        missing = "to undo" if request.roll is None else f"numbered {request.roll}"
        raise Refusal(f"There is nothing {missing}. /history gives the numbers.")
    done = _void(table, action, request.reason)
    if request.roll is None and not permissions.is_dm(table):
        how = f"If you mean it, type /dm undo roll:{action.number}"
        raise Refusal(f"The latest action, #{action.number}, made you the DM, so undoing it would lock you out. {how}")
    return done


def undo_card(table: Table, card_id: int) -> Done:
    permissions.require_dm(table, "undo")
    return _void(table, posted_cards.action_of_card(table, card_id), None)


def _entries_to_void(table: Table, action: Action) -> list[Entry]:
    """The action's own and those of its fixes. The turn that it opened goes too, unless that has been played in."""
    numbers = [action.number, *(each.number for each in table.history.fixes_of(action.number) if action.has_card)]
    entries = [entry for number in numbers for entry in table.ledger.entries.of_action(number, standing=False)]
    fights = [fight for fight in table.fights if any(e.follow_on and e.record_id == fight.id for e in entries)]
    since = table.ledger.entries.values_set_after(action.number, [fight.id for fight in fights])
    moves = {entry.action for entry in since if entry.follow_on} - set(numbers)
    if played := table.history.played_among(moves):
        if action.kind == ActionKind.TURN:
            raise Refusal(f"The fight has moved on since, most lately at #{max(played)}. Undo turns newest first.")
    elif action.kind == ActionKind.TURN or not any(turns.is_under_way(table, fight) for fight in fights):
        # Undos may have moved the turn further, and so may actions that are void. That goes back along with this.
        return entries + [e for number in sorted(moves) for e in table.ledger.entries.of_action(number) if e.follow_on]
    return [entry for entry in entries if not entry.follow_on]


def _require_latest_fix(table: Table, action: Action) -> None:
    latest = table.history.fixes_of(action.refers_to or 0)[-1]
    if latest.number != action.number:
        raise Refusal(f"#{action.refers_to} was fixed again at #{latest.number}. Undo that first.")


def _departures(table: Table, entries: list[Entry]) -> list[str]:
    """With their tallies, in case they have fought since and the DM wants to enter them again."""
    touched = (table.get(Character, entry.record_id) for entry in entries if entry.field == "active")
    gone = [f"{who.name} ({names.counted(who.swings, 'swing')})" for who in touched if who and not who.active]
    return [f"No longer in the party: {names.listed(gone, 30)}."] if gone else []


def _run_out_since(table: Table, entries: list[Entry]) -> list[str]:
    restored = (table.get(BorneEffect, entry.record_id) for entry in entries if entry.field == "active")
    over = dict.fromkeys(each.name for each in restored if each and each.active and effects.is_over(table, each))
    return [f"{name} would have run out by now, so it stays over." for name in over]


def _turn_not_given_back(table: Table, entry: Entry) -> list[str]:
    """The fight does not go back to a round that later play has left behind."""
    slot = table.get(TurnSlot, entry.record_id) if entry.field == "deeds" and not entry.follow_on else None
    fight = table.get(Fight, slot.fight_id) if slot else None
    if fight is None or not fight.active:
        return []
    spent = [number for number, done in entry.value.items() if done.spent and number < fight.round]
    return [f"Round {number} is over, so that turn is not played again." for number in spent]


def _notes(table: Table, action: Action, entries: list[Entry], since: list[Entry]) -> list[str]:
    later = {(entry.record_id, entry.field) for entry in since if entry not in entries}
    notes, tallies = _departures(table, entries), set()
    for entry in entries:
        record, overridden = table.ledger.get(entry.record_id), (entry.record_id, entry.field) in later
        if entry.field == "swings" and overridden:
            notes += correction_notes.checkpoint_note(table, entry.record_id, since)
        elif reported := correction_notes.counter_note(table, entry):
            notes += reported
            tallies |= {entry.record_id} if entry.field == "swings" else set()
        elif isinstance(record, Fight) and entry.field == "round" and record.active:
            notes.append(f"It is round {record.round} again.")
        elif isinstance(record, TurnSlot):
            notes += _turn_not_given_back(table, entry)
        elif overridden and not entry.follow_on and entry.field not in _UNSPOKEN:
            owner = f"{record.name}'s " if isinstance(record, Character | Foe) else "The "
            notes.append(f"{owner}{entry.field.replace('_', ' ')} was changed again later, and stays as it is.")
    new_rules = action.kind == ActionKind.SETUP
    return list(dict.fromkeys(notes)) + correction_notes.outdated_rolls(
        table, action.number, tallies, new_rules=new_rules
    )


def _void(table: Table, action: Action, reason: str | None) -> Done:
    if action.void:
        raise Refusal(f"#{action.number} has already been undone.")
    if action.kind == ActionKind.UNDO:
        raise Refusal(f"#{action.number} is an undo. To take it back, type /dm redo roll:{action.number}")
    if action.kind == ActionKind.REDO:
        raise Refusal(f"#{action.number} is a redo. To void its action again, type /dm undo roll:{action.refers_to}")
    if action.once_key and action.once_key.startswith(KEPT_DM):
        raise Refusal(f"Undoing #{action.number} would let an imported file choose the DM. Use /dm setup for that.")
    entries = _entries_to_void(table, action)
    since = table.ledger.entries.values_set_after(action.number, {entry.record_id for entry in entries})
    as_fixed = table.history.numbered(action.refers_to or 0) if action.kind == ActionKind.FIX else None
    effects_before = {effect.likeness for effect in effects.running(table)}
    if as_fixed:
        _require_latest_fix(table, action)
        notes = fix.restate(table, as_fixed, action.attack, struck=entries)
    else:
        notes = replaying.correct(table, entries)
    again = (each for each in listing.running(table) if each.effect.likeness not in effects_before)
    notes += [f"{each.title} is running again." for each in again if each.effect.begun_by != table.action_number]
    notes += _run_out_since(table, entries)
    logged = journal.log(
        table,
        ActionKind.UNDO,
        f"#{action.number} is void: {action.summary}",
        dict.fromkeys(table.history.sharers(action.number), Share()),
        reason=reason,
        payload=as_fixed.payload if as_fixed else None,
        refers_to=action.number,
        visibility=Visibility.PRIVATE if action.private else Visibility.PUBLIC,
    )
    voided = replace(action, voided_by=logged.number)
    table.history.amend(voided)
    if action.has_card:
        table.stale_cards.append(voided)
    notes = [
        f"It was: {names.clip(people.with_names(table, action.summary), 300)}.",
        *dict.fromkeys([*notes, *_notes(table, action, entries, since)]),
    ]
    return Done(logged, notes, title=f"#{action.number} is void")
