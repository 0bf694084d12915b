"""An aiosqlite connection that can run a whole job in one visit to its thread."""

import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import aiosqlite

T = TypeVar("T")

BUSY_SECONDS = 10


def connect(path: Path, mode: str) -> sqlite3.Connection:
    """`mode` is SQLite's: ro, rw or rwc. Transactions are begun and ended by hand."""
    return sqlite3.connect(
        f"{path.resolve().as_uri()}?mode={mode}", uri=True, isolation_level=None, timeout=BUSY_SECONDS
    )


class Connection(aiosqlite.Connection):
    """Each awaited statement is a thread hop that costs about as much as a commit, so jobs go whole.

    The thread takes them one at a time, so none sees another half done, and cancelling a task cannot
    leave a transaction open.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(partial(connect, path, "rwc"), iter_chunk_size=64)

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        result: T = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result
