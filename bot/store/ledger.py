"""Records, and the entries that say how each came to be as it is.

A record is its origin with its standing entries applied in order. Saving appends entries; undoing
voids some and replays the rest. That one rule gives every kind of undo, and makes a value that was
set later a checkpoint for whatever came before it.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

from bot.models.actions import Action, Entry
from bot.models.characters import Character
from bot.models.effects import BorneEffect, Consequence
from bot.models.fights import Fight, TurnSlot
from bot.models.foes import Foe
from bot.models.record_set import R, RecordSet
from bot.models.records import Operation, Record, tracking_of
from bot.models.settings import Setup
from bot.store import codec
from bot.store.entries import Entries
from bot.store.sql import AMONG, LARGEST_INTEGER

INSERT = """INSERT INTO records (campaign_id, id, kind, parent_id, listed, data, origin, data_version, origin_version)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_READ_TOGETHER: tuple[tuple[type[Record], ...], ...] = ((Setup, Fight, Character), (Foe, TurnSlot))
"""Nearly every action needs all of a group, and one query is quicker than several."""
# It must be spelled just as the index `effects_by_end` spells it.
_ENDS_AT = "CASE WHEN json_extract(data, '$.seconds') IS NULL THEN 9e99 ELSE json_extract(data, '$.ends_at') END"


class Ledger(RecordSet):
    """Reads records as they are asked for, and notices how they change."""

    def __init__(self, db: sqlite3.Connection, campaign_id: int) -> None:
        super().__init__()
        self._db = db
        self._campaign = campaign_id
        self.entries = Entries(db, campaign_id)
        self._loaded: set[tuple[type[Record], int]] = set()
        self._as_noticed: dict[int, dict[str, Any]] = {}
        self._changes: list[Entry] = []
        self._follow_on = False
        self._different: set[int] = set()
        self.touched: set[int] = set()
        """The records that have been written in this transaction."""

    def held(self, kind: type[R], parent_id: int = 0, owner_id: int | None = None) -> list[R]:
        if (kind, parent_id) not in self._loaded:
            self._loaded.add((kind, parent_id))
            if kind is BorneEffect:
                # Effects that ran out stay active, and there can be any number of them.
                clock = next((setup.clock for setup in self.all(Setup)), 0)
                self._load(f"kind = 'effect' AND listed = 1 AND {_ENDS_AT} >= ?", clock)
            else:
                kinds = next((together for together in _READ_TOGETHER if kind in together), (kind,))
                self._loaded.update((each, parent_id) for each in kinds)
                condition = f"kind IN ({', '.join('?' * len(kinds))}) AND parent_id = ? AND listed >= ?"
                self._load(condition, *(each.KIND for each in kinds), parent_id, not parent_id)
        return super().held(kind, parent_id, owner_id)

    def unlisted(self, kind: type[R]) -> list[R]:
        """Those out of use, oldest first, with this transaction's changes."""
        self._load("kind = ? AND parent_id = 0 AND listed = 0", kind.KIND)
        return [record for record in self.held(kind) if not record.active]

    def between(self, kind: type[R], field: str, lowest: int, highest: int = LARGEST_INTEGER) -> list[R]:
        """Those whose stored field is in this range, oldest first, whether they are in use or not."""
        condition = "kind = ? AND parent_id = 0 AND json_extract(data, ?) BETWEEN ? AND ? ORDER BY +id"
        return cast(list[R], self._load(condition, kind.KIND, f"$.{field}", lowest, highest))

    def consequences(self, first: int, last: int, bearers: Collection[int] | None = None) -> list[Consequence]:
        """Returns those of a range of actions in order, whether they stand or not. With `bearers`, only theirs."""
        condition = f"""kind = 'consequence' AND parent_id BETWEEN ? AND ?
                        AND (? OR json_extract(data, '$.bearer') {AMONG}) ORDER BY +id"""
        found = self._load(condition, first, last, bearers is None, json.dumps(list(bearers or ())))
        return cast(list[Consequence], found)

    def newest_unlisted(self, kind: type[R], flag: str, most: int) -> list[R]:
        """Of those out of use, in any fight, the newest in which this stored field is true. They come oldest first."""
        condition = "kind = ? AND listed = 0 AND json_extract(data, ?) ORDER BY +id DESC LIMIT ?"
        return cast(list[R], self._load(condition, kind.KIND, f"$.{flag}", most))[::-1]

    def get(self, record_id: int) -> Record | None:
        if record_id not in self._records:
            self._load("id = ?", record_id)
        return self._records.get(record_id)

    def _load(self, condition: str, *values: object) -> list[Record]:
        query = f"SELECT id, kind, data_version, data FROM records WHERE campaign_id = ? AND {condition}"
        rows = self._db.execute(query, (self._campaign, *values)).fetchall()
        for record_id, kind, version, data in rows:
            if record_id not in self._records:
                self._hold(codec.decode_record(kind, version, data))
        return [self._records[row[0]] for row in rows]

    def _hold(self, record: Record) -> None:
        super()._hold(record)
        self._as_noticed[record.id] = vars(record).copy()

    def add(self, record: R, *, permanent: bool = False) -> R:
        """Unless it is permanent, a record begins inactive, so that undoing its action puts it away."""
        # A campaign that was copied from another host may already hold ids beyond this host's serial numbers.
        (record.id,) = self._db.execute(
            """SELECT 1 + max(coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'records'), 0),
                              coalesce((SELECT max(id) FROM records WHERE campaign_id = ?), 0))""",
            (self._campaign,),
        ).fetchone()
        record.active = permanent
        text, version = codec.encode_record(record), codec.VERSION
        place = (self._campaign, record.id, record.KIND, record.parent_id, record.active)
        self._db.execute(INSERT, (*place, text, text, version, version))
        self._hold(record)
        record.active = True
        return record

    def _keep(self, record: Record, field: str, operation: Operation, value: Any) -> None:
        self._changes.append(Entry(0, record.id, type(record), field, operation, value, self._follow_on))
        if self._as_noticed[record.id][field] != (now := getattr(record, field)):
            self._as_noticed[record.id][field] = now
            self._different.add(record.id)

    def _notice(self, records: Iterable[Record]) -> None:
        """Keeps whatever has been assigned to these records since they were last looked at."""
        for record in records:
            if vars(record) == (before := self._as_noticed[record.id]):
                continue
            for field, value in vars(record).items():
                if value != before[field] and tracking_of(type(record), field).counter:
                    self._keep(record, field, Operation.ADD, value - before[field])
                elif value != before[field]:
                    self._keep(record, field, Operation.SET, value)

    def change(self, record: Record, field: str, operation: Operation, value: Any) -> None:
        self._notice([record])
        super().change(record, field, operation, value)
        self._keep(record, field, operation, value)

    def begin_follow_on(self) -> None:
        self._notice(self._records.values())
        self._follow_on = True

    @contextmanager
    def caused_by(self, consequence: Record) -> Iterator[None]:
        start = len(self.unsaved())
        yield
        caused = self.unsaved()[start:]
        self.add(consequence)
        self._changes[start:] = [entry._replace(cause=consequence.id) for entry in caused]

    def unsaved(self) -> list[Entry]:
        self._notice(self._records.values())
        return self._changes

    def save(self, action: int) -> None:
        """Writes every change that was made to a record, in order, as entries of this action."""
        entries = [entry._replace(action=action, step=step) for step, entry in enumerate(self.unsaved(), 1)]
        self._changes = []
        relisted = {entry.record_id for entry in entries if entry.field == "active"}
        # A habit has an entry even when it is the same as before, but its record need not be written again.
        while self._different:
            record_id = self._different.pop()
            self._write(self._records[record_id], relist=record_id in relisted)
        self.entries.insert(entries)

    def _write(self, record: Record, *, relist: bool = True) -> None:
        key = (self._campaign, record.id)
        self._db.execute(
            "UPDATE records SET data = ?, data_version = ? WHERE campaign_id = ? AND id = ?",
            (codec.encode_record(record), codec.VERSION, *key),
        )
        # Setting an indexed column, even to its old value, would add the index's page to the commit.
        if relist:
            self._db.execute("UPDATE records SET listed = ? WHERE campaign_id = ? AND id = ?", (record.active, *key))
        self.touched.add(record.id)

    def _states(self, record_ids: Collection[int], before: int) -> dict[int, dict[str, Any]]:
        """The records' fields just before an action, by the history that stands now."""
        query = "SELECT kind, origin_version, origin FROM records WHERE campaign_id = ? AND id = ?"
        origins = {key: self._db.execute(query, (self._campaign, key)).fetchone() for key in record_ids}
        states = {key: vars(codec.decode_record(*origin)) for key, origin in origins.items()}
        for entry in self.entries.for_replay(record_ids, before):
            states[entry.record_id][entry.field] = entry.applied_to(states[entry.record_id])
        return states

    def as_before(self, records: Sequence[R], action: int) -> list[R]:
        """Copies of the records as they stood just before an action."""
        states = self._states({record.id for record in records}, action)
        return [record.copy(**states[record.id]) for record in records]

    def trail(self, record_id: int, field: str, start: int, until: int) -> list[tuple[int, int]]:
        """The value of a counter with no ceiling after the first of these actions, and after each that changed it."""
        state = self._states([record_id], start + 1)[record_id]
        trail = [(start, state[field])]
        for entry in self.entries.of_counter(record_id, field, start, until):
            state[field] = entry.applied_to(state)
            trail.append((entry.action, state[field]))
        return trail

    def replay(self, record_ids: Collection[int]) -> None:
        """Works these records out again, after their entries have been voided, restored or replaced."""
        for record_id, state in self._states(record_ids, LARGEST_INTEGER).items():
            record = cast(Record, self.get(record_id))
            # In place, because the game may be holding this very object.
            vars(record).update(state)
            self._as_noticed[record_id] = state
            self._write(record)
        # The clock may have gone back to when other effects were running.
        self._loaded.discard((BorneEffect, 0))

    def restate(
        self, action: Action, old: Iterable[tuple[int, str]], new: Mapping[tuple[int, str], int]
    ) -> list[Entry]:
        """Replaces what an action added to counters, in its own place. Returns the entries that went and came."""
        removed = self.entries.delete(action.number, {*old, *new})
        added = [
            Entry(action.number, record_id, type(cast(Record, self.get(record_id))), field, Operation.ADD, amount)
            for (record_id, field), amount in new.items()
        ]
        self.entries.insert_first(action.number, added, action.voided_by)
        return [*removed, *added]
