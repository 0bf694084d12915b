"""Consistent copies, made with SQLite's backup API: copying a live WAL file loses data."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

from bot.errors import Fatal
from bot.store import files
from bot.store.connection import connect

DAILY_COPIES = 7
_SIDE_FILES = ("-wal", "-shm")


def folder_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.backups")


def stamped(database: Path, label: str) -> Path:
    return folder_of(database) / f"{label}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def _partial(target: Path) -> Path:
    return target.with_name(f"{target.name}.partial")


def copy(source: sqlite3.Connection, target: Path) -> None:
    """The target is one self-contained file, which appears whole or not at all."""
    partial = _partial(target)
    with files.explaining(target, "write"):
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        try:
            with closing(connect(partial, "rwc")) as destination:
                source.backup(destination)
                destination.execute("PRAGMA journal_mode = DELETE")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _copy_checked(source: Path, target: Path) -> None:
    if not source.is_file():
        raise Fatal(f"There is no database at {source}.")
    with files.explaining(source, "read"), closing(connect(source, "ro")) as db:
        if not files.checked_version(db, source):
            raise Fatal(f"{source} is empty: it holds no Sea Legs data.")
        copy(db, target)


def backup(database: Path, target: Path) -> None:
    """Safe while the bot runs."""
    if os.path.lexists(target):
        raise Fatal(f"{target} already exists. Choose a new name.")
    _copy_checked(database, target)


def require_not_emptied(database: Path) -> None:
    """SQLite would take an emptied file for a new one, and its daily copies would push out the good ones."""
    if database.is_file() and not database.stat().st_size and any(folder_of(database).glob("*.db")):
        raise files.Damaged(database)


def daily(database: Path, today: date) -> Path | None:
    """Makes today's copy if there is none yet, and only then drops the oldest."""
    target = folder_of(database) / f"daily-{today}.db"
    if target.exists():
        return None
    backup(database, target)
    for old in sorted(folder_of(database).glob("daily-*.db"))[:-DAILY_COPIES]:
        old.unlink()
    return target


def _set_aside(database: Path) -> Path:
    aside = stamped(database, "before-restore")
    try:
        _copy_checked(database, aside)
    except Fatal:
        # It may be damaged, which is the usual reason to restore. Keep its bytes for a rescue.
        aside.parent.mkdir(exist_ok=True)
        for suffix in ("", *_SIDE_FILES):
            if (part := Path(f"{database}{suffix}")).exists():
                part.replace(f"{aside}{suffix}")
    return aside


def restore(database: Path, source: Path) -> Path | None:
    """Returns where the database that was replaced has been kept."""
    database = database.resolve()
    incoming = database.with_name(f"{database.name}.restoring")
    with files.explaining(database, "replace"):
        held = files.lock(database)
        try:
            _copy_checked(source, incoming)
            # What the backup remembers having registered with Discord may no longer be there.
            with closing(connect(incoming, "rw")) as db:
                db.execute("DELETE FROM meta")
            aside = _set_aside(database) if database.exists() else None
            # A log left by the old database would be replayed into the new one.
            for suffix in _SIDE_FILES:
                Path(f"{database}{suffix}").unlink(missing_ok=True)
            incoming.replace(database)
        finally:
            held.release()
    return aside
