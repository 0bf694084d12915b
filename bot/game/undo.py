"""Voiding an action: its entries are struck out, and the records that they touched are replayed."""

from dataclasses import replace

from bot import names
from bot.errors import Refusal
from bot.game import aftermath, attacks, characters, fix
from bot.game.table import Table
from bot.models.actions import Action, ActionKind, Entry
from bot.models.records import Character, Effect, Fight, Foe, Seat
from bot.models.requests import UndoRequest
from bot.models.results import Done
from bot.models.rolls import Share

_AIM = {"last", "wielded"}
_TURN = {"round", "current", "acted"}
_NEW_ROUND = {"initiative", "weapon", "clock", "elapsed"}
_UNREMARKED = {"swings", "active", "weapon", *_AIM, *_TURN}


def undo(table: Table, request: UndoRequest) -> Done:
    table.require_dm("undo")
    action = table.history.latest_undoable() if request.roll is None else table.history.numbered(request.roll)
    if action is None:
        missing = "to undo" if request.roll is None else f"numbered {request.roll}"
        raise Refusal(f"There is nothing {missing}. /history gives the numbers.")
    return _void(table, action, request.reason)


def undo_card(table: Table, card_id: int) -> Done:
    table.require_dm("undo")
    return _void(table, attacks.card(table, card_id), None)


def _fields_to_keep(table: Table, action: Action, entries: list[Entry], later: dict[tuple[int, str], int]) -> set[str]:
    """What the action set that later play has built on, and so has to stay."""
    kept: set[str] = set()
    # A later roll at the same target changed nothing, and so left no entry of its own to fall back on.
    if action.roll and any(
        r.attacker_id == action.attack.attacker_id for r in table.history.rolls_after(action.number)
    ):
        kept |= _AIM
    fights = {entry.record_id for entry in entries if entry.field in ("round", "current")}
    moves = [later[fight, field] for fight in fights for field in ("round", "current") if (fight, field) in later]
    if moves and action.kind == ActionKind.TURN:
        raise Refusal(f"The fight has moved on since, most lately at number {max(moves)}. Undo turns newest first.")
    # A death can end a turn. Once the fight has moved past that, half a change of turn would be nonsense.
    if moves:
        kept |= _TURN | (_NEW_ROUND if any(entry.field == "round" for entry in entries) else set())
    return kept


def _unfix(table: Table, action: Action) -> list[str]:
    fixed = table.history.numbered(action.refers_to or 0)
    latest = table.history.latest_fix(action.refers_to or 0)
    if latest and latest.number != action.number:
        raise Refusal(f"Roll {action.refers_to} was fixed again at number {latest.number}. Undo that first.")
    return fix.restate(table, fixed, fixed.attack, action.attack) if fixed else []


def _require_sense(table: Table, entries: list[Entry]) -> None:
    """What comes back must not collide with what has taken its place."""
    for record_id in {entry.record_id for entry in entries if not entry.adds}:
        if (character := table.get(Character, record_id)) and character.active:
            try:
                characters.require_free_name(table, character)
                characters.require_thac0(character)
            except Refusal as clash:
                raise Refusal(f"That cannot be undone as things now stand ({clash})") from None
    places: list[object] = [fight.channel_id for fight in table.fights]
    for fight in table.fights:
        places += [(fight.id, names.fold(foe.name)) for foe in table.foes(fight)]
        places += [(fight.id, seat.who) for seat in table.ledger.all(Seat, fight.id)]
    if len(set(places)) < len(places):
        raise Refusal("That would bring back a fight or a fighter whose place is taken. End or remove that first.")


def _departures(table: Table, entries: list[Entry]) -> list[str]:
    """With their tallies, in case they have fought since and the DM wants to enter them again."""
    touched = (table.get(Character, entry.record_id) for entry in entries if entry.field == "active")
    gone = [f"{who.name} ({names.counted(who.swings, 'swing')})" for who in touched if who and not who.active]
    return [f"No longer in the party: {names.listed(gone, 30)}."] if gone else []


def _notes(table: Table, action: Action, entries: list[Entry], later: dict[tuple[int, str], int]) -> list[str]:
    notes, tallies = _departures(table, entries), set()
    for entry in entries:
        record = table.ledger.get(entry.record_id)
        if entry.field == "swings" and (entry.record_id, "swings") in later:
            notes += aftermath.checkpoint_note(table, entry.record_id, action.number)
        elif entry.field in ("swings", "wounds"):
            notes.append(aftermath.standing(table, entry.record_id, entry.field))
            tallies |= {entry.record_id} if entry.field == "swings" else set()
        elif (entry.record_id, entry.field) in later and entry.field not in _UNREMARKED:
            owner = f"{record.name}'s " if isinstance(record, Character | Foe) else "The "
            notes.append(f"{owner}{entry.field.replace('_', ' ')} was changed again later, and stays as it is.")
        elif isinstance(record, Effect) and record.listed and record.remaining <= (entry.value if entry.adds else 0):
            notes.append(f"{record.title} is running again.")
        elif isinstance(record, Fight) and entry.field == "round" and record.active:
            notes.append(f"It is round {record.round} again.")
    new_rules = action.kind == ActionKind.SETUP
    return notes + aftermath.outdated_rolls(table, action.number, tallies, new_rules=new_rules)


def _void(table: Table, action: Action, reason: str | None) -> Done:
    noun = "Roll" if action.kind == ActionKind.ATTACK else "Number"
    if action.void:
        raise Refusal(f"{noun} {action.number} has already been undone.")
    if action.kind == ActionKind.UNDO:
        raise Refusal("An undo cannot be undone. Roll again with die, or correct with /dm swings and /dm hp.")
    later = table.ledger.values_set_after(action.number)
    entries = table.ledger.entries_of(action.number)
    kept = _fields_to_keep(table, action, entries, later)
    entries = [entry for entry in entries if entry.field not in kept]
    notes = _unfix(table, action) if action.kind == ActionKind.FIX else []
    table.ledger.void(entries)
    _require_sense(table, entries)
    logged = table.log(
        ActionKind.UNDO,
        f"{noun} {action.number} is void: {action.summary}",
        dict.fromkeys(table.history.sharers(action.number), Share()),
        reason=reason,
        refers_to=action.number,
    )
    voided = replace(action, voided_by=logged.number)
    table.history.amend(voided)
    if action.kind == ActionKind.ATTACK:
        table.news.stale_cards.append(voided)
    notes = [f"It was: {names.clip(action.summary, 300)}.", *notes, *_notes(table, action, entries, later)]
    return Done(logged, notes, title=f"{noun} {action.number} is void")
