"""Committing writes: those that wait together share one commit, and each is still all or nothing."""

import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

# Few enough that the first of a burst is not kept waiting for the last.
_BATCH = 64


class CommitQueue:
    """Filled on the event loop and emptied on the database thread."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Job[Any], Future[Any]]] = deque()

    def add(self, job: Job[T]) -> Job[T]:
        """Queues a write, and returns the job that waits for it to be on disk."""
        outcome: Future[T] = Future()
        self._waiting.append((job, outcome))

        def committed(db: sqlite3.Connection) -> T:
            while not outcome.done():
                self._commit_batch(db)
            return outcome.result()

        return committed

    def _commit_batch(self, db: sqlite3.Connection) -> None:
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _BATCH))]
        try:
            db.execute("BEGIN IMMEDIATE")
            results = [_attempt(db, job) for job, _ in batch]
            db.execute("COMMIT")
        except sqlite3.Error as error:
            results = [error] * len(batch)
        for (_, outcome), result in zip(batch, results, strict=True):
            if isinstance(result, BaseException):
                outcome.set_exception(result)
            else:
                outcome.set_result(result)
        db.rollback()


def _attempt(db: sqlite3.Connection, job: Job[T]) -> T | BaseException:
    """A job that fails takes back its own changes and no others."""
    db.execute("SAVEPOINT job")
    result: T | BaseException
    try:
        result = job(db)
    except BaseException as error:
        # A full or failing disk ends the whole transaction, and so the whole batch.
        if not db.in_transaction:
            raise sqlite3.OperationalError(str(error)) from error
        db.execute("ROLLBACK TO job")
        result = error
    db.execute("RELEASE job")
    return result
