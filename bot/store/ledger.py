"""Records, and the entries that say how each came to be as it is.

A record is its origin with its standing entries applied in order. Saving appends entries; undoing
voids some and replays the rest. That one rule gives every kind of undo, and makes a value that was
set later a checkpoint for whatever came before it.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

from pydantic_core import to_json

from bot.models.actions import Entry
from bot.models.records import COUNTERS, KINDS, Record

R = TypeVar("R", bound=Record)


class Ledger:
    def __init__(self, db: sqlite3.Connection, campaign_id: int) -> None:
        self._db = db
        self._campaign = campaign_id
        self._records: dict[int, Record] = {}
        self._as_stored: dict[int, dict[str, Any]] = {}
        self._loaded: set[tuple[str, int]] = set()
        self._stated: dict[tuple[int, str], tuple[bool, int]] = {}

    def all(self, kind: type[R], parent_id: int = 0) -> list[R]:
        """Those in use, oldest first, with this transaction's changes."""
        if (kind.KIND, parent_id) not in self._loaded:
            self._loaded.add((kind.KIND, parent_id))
            self._load("kind = ? AND parent_id = ? AND listed = 1", kind.KIND, parent_id)
        found = (r for r in self._records.values() if type(r) is kind and r.parent_id == parent_id and r.listed)
        return sorted(found, key=lambda record: record.id)

    def unlisted(self, kind: type[R], parent_id: int = 0) -> list[R]:
        return cast(list[R], self._load("kind = ? AND parent_id = ? AND listed = 0", kind.KIND, parent_id))

    def get(self, record_id: int) -> Record | None:
        if record_id not in self._records:
            self._load("id = ?", record_id)
        return self._records.get(record_id)

    def _load(self, condition: str, *values: object) -> list[Record]:
        query = f"SELECT id, kind, data FROM records WHERE campaign_id = ? AND {condition}"
        rows = self._db.execute(query, (self._campaign, *values)).fetchall()
        for record_id, kind, data in rows:
            if record_id not in self._records:
                self._track(KINDS[kind].model_validate_json(data))
        return [self._records[row[0]] for row in rows]

    def _track(self, record: Record) -> None:
        self._records[record.id] = record
        self._as_stored[record.id] = dict(vars(record))

    def add(self, record: R, *, permanent: bool = False) -> R:
        """Unless it is permanent, a record begins inactive, so that undoing its action puts it away."""
        cursor = self._db.execute(
            "INSERT INTO records (campaign_id, kind, parent_id, listed, data, origin) VALUES (?, ?, ?, 0, '', '')",
            (self._campaign, record.KIND, record.parent_id),
        )
        record.id, record.active = cursor.lastrowid or 0, permanent
        self._db.execute("UPDATE records SET origin = ? WHERE id = ?", (record.model_dump_json(), record.id))
        self._write(record)
        record.active = True
        return record

    def checkpoint(self, record: Record, field: str, value: int) -> None:
        """Sets a counter outright, where assigning to it would be kept as a difference."""
        setattr(record, field, value)
        self._stated[record.id, field] = (False, value)

    def reduce(self, record: Record, field: str, amount: int) -> None:
        """Lowers a counter, to no less than 0. The whole amount is kept, since an undo may make room for it."""
        setattr(record, field, max(0, getattr(record, field) - amount))
        self._stated[record.id, field] = (True, -amount)

    def _write(self, record: Record) -> None:
        values = (record.model_dump_json(), record.listed, record.id)
        self._db.execute("UPDATE records SET data = ?, listed = ? WHERE id = ?", values)
        self._track(record)

    def _changes(self, record: Record, action: int) -> Iterable[Entry]:
        stored = self._as_stored[record.id]
        for field, value in vars(record).items():
            if stated := self._stated.get((record.id, field)):
                yield Entry(action, record.id, field, *stated)
            elif value != stored[field]:
                adds = field in COUNTERS
                yield Entry(action, record.id, field, adds, value - stored[field] if adds else value)

    def save(self, action: int) -> list[Entry]:
        """Writes every change that was made to a record, as entries of this action."""
        entries: list[Entry] = []
        for record in list(self._records.values()):
            untouched = vars(record) == self._as_stored[record.id] and not self._stated
            if not untouched and (changes := list(self._changes(record, action))):
                entries += changes
                self._write(record)
        self._insert(entries)
        return entries

    def _insert(self, entries: Iterable[Entry], *, void: bool = False) -> None:
        self._db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(self._campaign, *entry[:-1], to_json(entry.value).decode(), void) for entry in entries],
        )

    def _standing(self, condition: str, *values: object) -> list[Entry]:
        rows = self._db.execute(
            f"""SELECT action, record_id, field, adds, value FROM entries
                WHERE campaign_id = ? AND NOT void AND {condition} ORDER BY action""",
            (self._campaign, *values),
        )
        return [
            Entry(action, record, field, bool(adds), json.loads(value)) for action, record, field, adds, value in rows
        ]

    def entries_of(self, action: int) -> list[Entry]:
        return self._standing("action = ?", action)

    def values_set_after(self, action: int) -> list[Entry]:
        return self._standing("action > ? AND NOT adds", action)

    def _origin(self, record_id: int) -> dict[str, Any]:
        query = "SELECT origin FROM records WHERE campaign_id = ? AND id = ?"
        origin: dict[str, Any] = json.loads(self._db.execute(query, (self._campaign, record_id)).fetchone()[0])
        return origin

    def trail(self, record_id: int, field: str) -> list[tuple[int, int]]:
        """A counter's value after each action that changed it, from its origin as action 0."""
        trail = [(0, self._origin(record_id)[field])]
        for entry in self._standing("record_id = ? AND field = ?", record_id, field):
            trail.append((entry.action, entry.applied_to(trail[-1][1])))
        return trail

    def void(self, entries: list[Entry]) -> None:
        self._db.executemany(
            "UPDATE entries SET void = 1 WHERE campaign_id = ? AND action = ? AND record_id = ? AND field = ?",
            [(self._campaign, entry.action, entry.record_id, entry.field) for entry in entries],
        )
        self._replay({entry.record_id for entry in entries})

    def restate(
        self, action: int, old: Iterable[tuple[int, str]], new: Mapping[tuple[int, str], int], *, void: bool
    ) -> None:
        """Replaces what an action added to counters, in its own place in the order."""
        keys = {*old, *new}
        self._db.executemany(
            "DELETE FROM entries WHERE campaign_id = ? AND action = ? AND record_id = ? AND field = ?",
            [(self._campaign, action, *key) for key in keys],
        )
        self._insert((Entry(action, *key, True, amount) for key, amount in new.items()), void=void)
        self._replay({record_id for record_id, _ in keys})

    def _replay(self, record_ids: set[int]) -> None:
        states = {record_id: self._origin(record_id) for record_id in record_ids}
        for entry in self._standing("record_id IN (SELECT value FROM json_each(?))", json.dumps(list(states))):
            state = states[entry.record_id]
            state[entry.field] = entry.applied_to(state.get(entry.field))
        for record_id, state in states.items():
            record = cast(Record, self.get(record_id))
            # In place, because the game may be holding this very object.
            vars(record).update(vars(record.model_validate(state)))
            self._write(record)
