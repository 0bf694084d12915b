"""Records held in memory. The engine needs no more than this; the ledger extends it with a database."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, TypeVar

from bot.models.records import Operation, Record, after_change

R = TypeVar("R", bound=Record)

_ID = attrgetter("id")


class RecordSet:
    def __init__(self, records: Iterable[Record] = ()) -> None:
        self._records: dict[int, Record] = {}
        self._index: defaultdict[tuple[type[Record], int, int | None], list[Any]] = defaultdict(list)
        self.last_id = 0
        for record in records:
            self._hold(record)

    def _hold(self, record: Record) -> None:
        self.last_id = max(self.last_id, record.id)
        self._records[record.id] = record
        insort(self._index[type(record), record.parent_id, None], record, key=_ID)
        if record.owner_id:
            insort(self._index[type(record), record.parent_id, record.owner_id], record, key=_ID)

    def held(self, kind: type[R], parent_id: int = 0, owner_id: int | None = None) -> list[R]:
        """Oldest first. Only those in use are surely here, and every slot that one fighter has had in a fight."""
        return self._index[kind, parent_id, owner_id]

    def all(self, kind: type[R], parent_id: int = 0) -> list[R]:
        """Those in use, oldest first."""
        return [record for record in self.held(kind, parent_id) if record.active]

    def get(self, record_id: int) -> Record | None:
        return self._records.get(record_id)

    def recall_turn(self, fight_id: int, turn: int) -> None:
        """Makes sure that the slots of those who shared this turn, and have left, are held."""

    def recall_turns_had(self, fight_id: int, round_number: int) -> None:
        """Makes sure that the slots of the latest to leave are held, if they had their turn in this round."""

    def recall_first_move(self, fight_id: int) -> None:
        """Makes sure that one slot is held of those who acted in round 1 and have left, if any did."""

    def recall_fled(self, fight_id: int) -> None:
        """Makes sure that as many hostile foes who fled are held as there are of their kind in the fight, or all."""

    def add(self, record: R, *, permanent: bool = False) -> R:
        record.id = self.last_id + 1
        self._hold(record)
        return record

    def change(self, record: Record, field: str, operation: Operation, value: Any) -> None:
        """For a change that an assignment cannot express, since an undo must know how it was meant."""
        setattr(record, field, after_change(type(record), vars(record), field, operation, value))

    def begin_follow_on(self) -> None:
        """Marks where an action's own changes end, and those of the turn that it opens begin."""

    @contextmanager
    def caused_by(self, consequence: Record) -> Iterator[None]:
        """Marks the changes that are made meanwhile as this consequence's, so that a correction can find them."""
        yield
