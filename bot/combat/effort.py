"""Counting all of a rehearsal's work in steps, which come to the same on any machine."""

from collections.abc import Iterable

from bot.models.record_set import R, RecordSet
from bot.models.records import Record

LOOK_UP, DIE = 8, 60
"""The steps in each, by how long it takes with what follows from it. Going through one record is one step."""


class Exhausted(Exception):
    """The steps ran out, perhaps in the middle of a move."""


class Effort:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Exhausted


class CountedRecords(RecordSet):
    """The engine can do little without looking at its records, so this sees the work that throws no dice."""

    def __init__(self, records: Iterable[Record], effort: Effort) -> None:
        super().__init__(records)
        self._spend = effort.spend

    def held(self, kind: type[R], parent_id: int = 0, owner_id: int | None = None) -> list[R]:
        found = RecordSet.held(self, kind, parent_id, owner_id)
        self._spend(LOOK_UP + len(found))
        return found
