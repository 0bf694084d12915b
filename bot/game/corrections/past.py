"""The scene in which an old action was taken, for the engine to play it again."""

from collections.abc import Iterable

from bot.combat.scene import Scene
from bot.game.table import Table
from bot.models.effects import BorneEffect
from bot.models.fights import Fight, Fighter, TurnSlot
from bot.models.record_set import RecordSet
from bot.models.records import Record, tracking_of
from bot.models.settings import Setup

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
