"""Consistent copies, made with SQLite's backup API: copying a live WAL file loses data."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path

from bot.errors import Fatal
from bot.store import copies, files, soundness
from bot.store.connection import connect
from bot.store.copies import folder_of, stamped

DAILY_COPIES = 7
_STAMPED_COPIES_LAST = timedelta(days=30)
_SMALLEST_DATABASE = 512


@contextmanager
def _copying(source: sqlite3.Connection, target: Path) -> Iterator[sqlite3.Connection]:
    """Yields the copy before it is given its name, which it gets only if the block succeeds."""
    partial = copies.partial(target)
    with files.explaining(target, "write"):
        target.parent.mkdir(parents=True, exist_ok=True)
        copies.remove(partial)
        try:
            with closing(connect(partial, "rwc")) as destination:
                # The copy begins in WAL mode, which otherwise needs shared memory that a network share lacks.
                destination.execute("PRAGMA locking_mode = EXCLUSIVE")
                source.backup(destination)
                destination.execute("PRAGMA journal_mode = DELETE")
                yield destination
            partial.replace(target)
        finally:
            copies.remove(partial)


def copy(source: sqlite3.Connection, target: Path) -> None:
    """The target is one self-contained file, which appears whole or not at all."""
    with _copying(source, target):
        pass


def _copy_checked(source: Path, target: Path) -> None:
    """The copy is what is checked, so that the live database's log is not held open for that long."""
    files.require_present(source)
    with files.explaining(source, "read"), closing(connect(source, "ro")) as db:
        files.known_version(db, source)
        files.require_whole_pages(db, source)
        with _copying(db, target) as copied, files.explaining(source, "check the copy of"):
            soundness.require_sound(copied, source)


def backup(database: Path, target: Path) -> None:
    """Safe while the bot runs."""
    if os.path.lexists(target):
        raise Fatal(f"{target} already exists. Choose a new name.")
    if target.resolve() in copies.with_side_files(database.resolve()):
        raise Fatal(f"SQLite uses the name {target} for the database itself. Choose another.")
    if not target.parent.is_dir() and target.parent != folder_of(database):
        raise Fatal(f"There is no folder {target.parent}. Make it first, or choose another.")
    try:
        _copy_checked(database, target)
    except files.Damaged as damage:
        raise Fatal(f"{damage.problem} No copy was made, and the older ones are all kept. {damage.mend}") from damage


def require_no_copies(database: Path) -> None:
    """For a database that holds nothing. If it were taken for a new one, its copies would push out the good ones."""
    if newest := copies.newest(database):
        state, aside = ("is damaged or empty", "it and ") if database.exists() else ("is missing", "")
        raise Fatal(
            f"{database} {state}, but it has backups. To start afresh, move {aside}the folder {folder_of(database)} "
            f"elsewhere. To carry on from the newest copy, run: {files.restore_command(newest)}"
        )


def require_not_emptied(database: Path) -> None:
    """Before SQLite opens it, since that would create the file, and delete a log that may hold the latest rolls."""
    if not database.exists() or database.stat().st_size < _SMALLEST_DATABASE:
        require_no_copies(database)


def daily(database: Path, today: date) -> Path | None:
    """Makes today's copy if there is none yet. Only once it has proved sound are old copies dropped."""
    target = folder_of(database) / f"daily-{today}.db"
    if target.exists():
        return None
    backup(database, target)
    for old in sorted(folder_of(database).glob("daily-*.db"))[:-DAILY_COPIES]:
        old.unlink()
    # Otherwise they would keep for ever what people have asked to have deleted.
    for old in copies.all_stamped(database):
        if today - copies.day_of(old) > _STAMPED_COPIES_LAST:
            old.unlink()
    return target


def _set_aside(database: Path) -> Path:
    aside = stamped(database, copies.BEFORE_RESTORE)
    try:
        _copy_checked(database, aside)
    except Fatal:
        # It may be damaged, which is the usual reason to restore. Keep its bytes for a rescue.
        aside.parent.mkdir(exist_ok=True)
        for part, kept in zip(copies.with_side_files(database), copies.with_side_files(aside), strict=True):
            if part.exists():
                part.replace(kept)
    return next((kept for kept in copies.with_side_files(aside) if kept.exists()), aside)


def _prepare(source: Path, incoming: Path) -> None:
    try:
        _copy_checked(source, incoming)
    except files.Damaged as damage:
        raise Fatal(f"{damage.problem} Nothing was replaced. Choose another copy.") from damage
    # What the backup remembers having registered with Discord may no longer be there.
    with closing(connect(incoming, "rw")) as db:
        db.execute("DELETE FROM meta")


def restore(database: Path, source: Path) -> Path | None:
    """Returns where the database that was replaced has been kept."""
    database = database.resolve()
    if source.resolve() == database:
        raise Fatal(f"{source} is the database itself, so nothing was replaced. Name a backup.")
    incoming = copies.incoming(database)
    with files.explaining(database, "replace"):
        held = files.lock(database)
        try:
            _prepare(source, incoming)
            anything_left = any(part.exists() for part in copies.with_side_files(database))
            aside = _set_aside(database) if anything_left else None
            # A log left by the old database would be replayed into the new one.
            for suffix in copies.SIDE_FILES:
                Path(f"{database}{suffix}").unlink(missing_ok=True)
            incoming.replace(database)
            files.make_private(database)
        finally:
            copies.remove_unfinished(database)
            held.release()
    return aside
