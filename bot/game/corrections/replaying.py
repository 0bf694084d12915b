"""Taking entries back and letting them stand again, which is what an undo, a redo and a fix have in common."""

from collections.abc import Sequence

from bot import names
from bot.combat import effects, order, turns
from bot.errors import Refusal
from bot.game.characters import sheets
from bot.game.corrections import consequences
from bot.game.corrections.correction_notes import counter_note
from bot.game.effects import death
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import Entry
from bot.models.characters import Character
from bot.models.effects import BorneEffect
from bot.models.events import PHRASES, What
from bot.models.fights import Deeds, Fight, TurnSlot
from bot.models.records import Operation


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
        places += [(fight.id, names.fold(foe.name)) for foe in table.foes(fight)]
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
    entries, before = [*struck, *restored, *restated], death.vitals(table)
    were_dead = [who for who in table.everyone(table.fight) if who.dead]
    table.ledger.entries.mark_void(struck, table.action_number)
    table.ledger.entries.mark_void(restored, 0)
    table.ledger.replay({entry.record_id for entry in entries})
    followed, notes = consequences.revise(table, entries)
    concerned = consequences.bearers(table, entries)
    notes += consequences.wake_the_wounded(table, concerned)
    lost = [] if restored else _lost_turns(table, [*entries, *followed])
    table.ledger.entries.mark_void(lost, table.action_number)
    table.ledger.replay({entry.record_id for entry in lost})
    _move_later_effects(table, struck, -1)
    _move_later_effects(table, restored, 1)
    results = death.follow_hit_points(table, before, concerned)
    notes += [f"{who.name} {PHRASES[What.REVIVED]}." for who in were_dead if who.active and not who.dead]
    notes += [f"{each.name} {PHRASES[e.what].format(name=e.name)}." for each in results for e in each.events]
    _require_no_collision(table, entries)
    _require_room(table, entries)
    return [*notes, *(note for entry in followed for note in counter_note(table, entry))]
