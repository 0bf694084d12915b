"""The open database: one job at a time, and all or nothing for each job that writes."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.errors import StorageFailure
from bot.store import files, schema
from bot.store.campaign import Campaign
from bot.store.commits import CommitQueue, Job
from bot.store.connection import Connection

T = TypeVar("T")
log = logging.getLogger(__name__)

# Behind a lock that never lifts, each of a server's waiting jobs would otherwise sit out its own busy timeout.
PATIENCE_SECONDS = 30
_BUSY = "The bot's database is busy, so nothing was changed. Try again in a moment."
_BROKEN = (
    "The bot could not use its database, so nothing was saved or changed. "
    "Its disk may be full or read-only: tell whoever hosts the bot."
)


class Store:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._commits = CommitQueue()
        self._cards: list[tuple[int, int]] = []

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator["Store"]:
        """Creates and migrates the file. The connection must be closed, or its thread outlives the program."""
        with files.explaining(path, "use"):
            path.parent.mkdir(parents=True, exist_ok=True)
            held = files.lock(path)
        connection = Connection(path)
        try:
            with files.explaining(path, "use"):
                await connection
                await connection.run(lambda db: schema.prepare(db, path))
            store = cls(connection)
            try:
                yield store
            finally:
                await store.flush()
        finally:
            await connection.close()
            held.release()

    async def read(self, guild_id: int, job: Callable[[Campaign], T]) -> T:
        async with self._turn_of(guild_id):
            return await self._run(lambda db: job(Campaign.of(db, guild_id)))

    async def write(self, guild_id: int, job: Callable[[Campaign], T]) -> T:
        """Returns once the job's changes are on disk. If it raises, there are none."""
        async with self._turn_of(guild_id):
            return await self._transact(lambda db: job(Campaign.of(db, guild_id, create=True)))

    @asynccontextmanager
    async def _turn_of(self, guild_id: int) -> AsyncIterator[None]:
        """A server has one job in the queue at a time, so its backlog delays nobody else."""
        asked = time.perf_counter()
        async with self._turns.setdefault(guild_id, asyncio.Lock()):
            if time.perf_counter() - asked > PATIENCE_SECONDS:
                raise StorageFailure(_BUSY)
            yield

    def remember_card(self, interaction_id: int, message_id: int) -> None:
        """Saved with the next write or flush, so that an attack costs one commit and not two."""
        self._cards.append((message_id, interaction_id))

    async def flush(self) -> None:
        if self._cards:
            with suppress(StorageFailure):
                await self._transact(lambda db: None)

    async def recall(self, key: str) -> str | None:
        row = await self._run(lambda db: db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone())
        return str(row[0]) if row else None

    async def remember(self, key: str, value: str) -> None:
        await self._transact(lambda db: db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value)).rowcount)

    async def _transact(self, job: Job[T]) -> T:
        cards, self._cards = self._cards, []

        def with_cards(db: sqlite3.Connection) -> T:
            if cards:
                db.executemany("UPDATE actions SET message_id = ? WHERE interaction_id = ?", cards)
            return job(db)

        try:
            return await self._run(self._commits.add(with_cards))
        except Exception:
            self._cards += cards
            raise

    async def _run(self, job: Job[T]) -> T:
        try:
            return await self._connection.run(job)
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            log.error("The database could not be used: %s", error)
            raise StorageFailure(_BUSY if "locked" in str(error) else _BROKEN) from error
