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


def scene_before(table: Table, number: int, fight: Fight | None, fighters: Iterable[Fighter]) -> Scene:
    """It holds copies of these fighters, their effects and the fight, so nothing that is done in it is kept."""
    records: dict[int, Record] = {who.id: who for who in fighters}
    for fighter_id in list(records):
        records |= {each.id: each for each in table.ledger.between(BorneEffect, "bearer", fighter_id, fighter_id)}
    slots = table.ledger.held(TurnSlot, fight.id) if fight else []
    others = (table.setup if table.setup.id else None, fight, *slots, *(table.fighter(slot.who) for slot in slots))
    records |= {record.id: record for record in others if record}
    then = table.ledger.as_before(list(records.values()), number)
    return Scene(RecordSet(map(_as_it_was, records.values(), then)), table.dice)
