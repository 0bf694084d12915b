"""Taking back an undo: the entries that it struck out stand again."""

from dataclasses import replace
from typing import cast

from bot import names
from bot.errors import Refusal
from bot.game import journal, people, permissions
from bot.game.corrections import correction_notes, fix, replaying
from bot.game.table import Table
from bot.models.actions import Action, ActionKind, Done, Entry
from bot.models.attacks import Share
from bot.models.corrections import UndoRequest
from bot.models.fights import Deeds, Fight


def _find_undo(table: Table, number: int | None) -> Action:
    """The number may be that of the undo, or of the action that it voided."""
    if number is None:
        if (latest := table.history.latest_undo()) is None:
            raise Refusal("There is no recent undo to take back. For an older one, give its number from /history.")
        return latest
    if (action := table.history.numbered(number)) is None:
        raise Refusal(f"There is nothing numbered {number}. /history gives the numbers.")
    if action.kind == ActionKind.UNDO:
        if action.void:
            raise Refusal(f"That undo has already been taken back, at #{action.voided_by}.")
        return action
    if (undo := table.history.numbered(action.voided_by or 0)) is None:
        raise Refusal(f"#{number} has not been undone, so there is nothing to redo.")
    return undo


def _changed_since(table: Table, action: Action, later: int) -> Refusal:
    changed = table.history.numbered(later)
    what = names.clip(people.with_names(table, changed.summary), 200) if changed else ""
    return Refusal(f"#{action.number} cannot be redone, because of what has changed since.\n#{later}: {what}")


def _has_used_the_turn_again(table: Table, undo: Action, entry: Entry) -> int | None:
    """The number of the later action that used up a turn which this entry would also take.

    One who is up may roll more attacks than are due, so an action that left their turn open doubles no turn.
    """
    since = table.ledger.entries.of_counter(entry.record_id, "deeds", undo.number, table.action_number)
    for number in (number for number, done in entry.value.items() if done.ended or (done.spent and not done.while_up)):
        used = Deeds()
        for later in since:
            if (used := used.plus(later.value.get(number, Deeds()))).uses_the_turn:
                return later.action
    return None


def _require_no_conflict(table: Table, action: Action, undo: Action, entries: list[Entry]) -> None:
    fields = {(entry.record_id, entry.field) for entry in entries if entry.sets and not entry.tracking.habit}
    # A change of round and a change of turn are one thing, whichever of the two fields each touched.
    fights = {entry.record_id for entry in entries if entry.kind is Fight and entry.follow_on}
    begins_a_round = any(entry.field == "round" for entry in entries)

    def collides(entry: Entry) -> bool:
        return (entry.record_id, entry.field) in fields or entry.record_id in fights

    records = {entry.record_id for entry in entries}
    for entry in reversed(table.ledger.entries.values_set_after(undo.number, records)):
        if collides(entry):
            raise _changed_since(table, action, entry.action)
    for entry in entries:
        if entry.field == "deeds" and (used_at := _has_used_the_turn_again(table, undo, entry)):
            raise _changed_since(table, action, used_at)
    for later in reversed(table.history.standing_undos_after(undo.number)):
        struck = table.ledger.entries.voided_by(later) if (later.refers_to or 0) < action.number else []
        # A round must not end on someone who has been given their turn back.
        turn_is_owed = begins_a_round and any(entry.field == "deeds" for entry in struck)
        if turn_is_owed or any(collides(e) or (e.field == "active" and e.record_id in records) for e in struck):
            raise Refusal(
                f"#{action.number} built on #{later.refers_to}, which is void. "
                f"First type /dm redo roll:{later.refers_to}"
            )
    if action.once_key and (again := table.history.of_press(action.once_key)):
        raise _changed_since(table, action, again.number)


def _attack_to_fix_again(table: Table, action: Action, undo: Action) -> Action:
    attack = table.history.numbered(action.refers_to or 0)
    if attack is None or undo.payload is None:
        raise Refusal(f"#{action.number} was undone before fixes could be redone. Make it again with /dm fix.")
    if attack.payload != action.payload:
        raise _changed_since(table, action, [attack, *table.history.fixes_of(attack.number)][-1].number)
    return attack


def redo(table: Table, request: UndoRequest) -> Done:
    permissions.require_dm(table, "redo")
    undo = _find_undo(table, request.roll)
    action = cast(Action, table.history.numbered(undo.refers_to or 0))
    entries, its_own = table.ledger.entries.voided_by(undo), table.ledger.entries.of_action(undo.number)
    _require_no_conflict(table, action, undo, [*entries, *its_own])
    # The ends of effects stay as the undo moved them, and move forward again with the clock.
    struck = [entry for entry in its_own if entry.field != "ends_at"]
    if action.kind == ActionKind.FIX:
        notes = fix.restate(table, _attack_to_fix_again(table, action, undo), undo.attack, struck, entries)
    else:
        notes = replaying.correct(table, struck, entries)
    if request.roll is None and not permissions.is_dm(table):
        raise Refusal(
            f"Redoing #{action.number} would lock you out as DM. If you mean it, type /dm redo roll:{action.number}"
        )
    logged = journal.log(
        table,
        ActionKind.REDO,
        f"#{action.number} stands again: {action.summary}",
        dict.fromkeys(table.history.sharers(action.number), Share()),
        reason=request.reason,
        refers_to=action.number,
        visibility=undo.visibility,
    )
    restored = replace(action, voided_by=None)
    table.history.amend(restored)
    table.history.amend(replace(undo, voided_by=logged.number))
    if action.has_card:
        table.stale_cards.append(restored)
    notes += [note for entry in entries for note in correction_notes.counter_note(table, entry)]
    what = f"{names.clip(people.with_names(table, action.summary), 300)}."
    return Done(logged, [what, *dict.fromkeys(notes)], title=f"#{action.number} stands again")
