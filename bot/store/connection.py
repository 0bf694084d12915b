"""The ways to open the database: plainly, as a snapshot, or through aiosqlite with a whole job in each visit."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import quote

import aiosqlite

from bot.store.actions import ActionKind

T = TypeVar("T")

BUSY_SECONDS = 10

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list of any length as one JSON parameter."""
UNDO_OR_REDO = f"('{ActionKind.UNDO}', '{ActionKind.REDO}')"
LARGEST_INTEGER = 2**63 - 1
"""Stands for no upper bound."""


def uri_of(path: PurePath) -> str:
    """Return a path's URI. `as_uri` would make a Windows share's server the host, and SQLite accepts no host."""
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"


def connect(path: Path, mode: str) -> sqlite3.Connection:
    """Open a database in SQLite's mode ro, rw or rwc. Transactions are begun and ended by hand."""
    db = sqlite3.connect(f"{uri_of(path.resolve())}?mode={mode}", uri=True, isolation_level=None, timeout=BUSY_SECONDS)
    # On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
    db.execute("PRAGMA fullfsync = ON")
    return db


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a read-only connection that sees the database as it was at its first query."""
    with closing(connect(path, "ro")) as db:
        db.execute("BEGIN")
        yield db


class Connection(aiosqlite.Connection):
    """A connection that runs whole jobs on its thread, since a hop there costs about as much as a commit.

    The thread takes jobs one at a time, so none sees another half done, and cancelling a task cannot leave a
    transaction open.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(partial(connect, path, "rwc"), iter_chunk_size=64)

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        result: T = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result
