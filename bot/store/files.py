"""Checks on a database file, who may read it, and the lock that keeps it to one process."""

import logging
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

import migrations
from bot.errors import Fatal
from bot.store import copies

log = logging.getLogger(__name__)

APPLICATION_ID = 1399152972


def restore_command(copy: Path) -> str:
    # Double quotes, because every shell reads them, on Windows too.
    return f'sealegs restore "{copy}"' if " " in str(copy) else f"sealegs restore {copy}"


class Damaged(Fatal):
    def __init__(self, path: Path, how: str | None = None) -> None:
        self.problem = f"{path} is damaged: {how}." if how else f"{path} is damaged or is not a database."
        if newest := copies.newest(path):
            self.mend = f"To go back to the newest copy, stop the bot and run: {restore_command(newest)}"
        else:
            self.mend = "Move it elsewhere to start afresh, or replace it with: sealegs restore FILE"
        super().__init__(f"{self.problem} {self.mend}")


@contextmanager
def explaining(path: Path, doing: str) -> Iterator[None]:
    """Turns whatever goes wrong with a file into one line."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise Fatal(f"Cannot {doing} {path}: {error}. Check its folder, permissions and free space.") from error
    except sqlite3.DatabaseError as error:
        raise Damaged(path) from error


def require_present(path: Path) -> None:
    if path.is_dir():
        raise Fatal(f"{path} is a folder, not a database. Name a file in it.")
    if not path.is_file():
        raise Fatal(f"There is no database at {path}.")


def _lock_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.lock")


def make_private(database: Path) -> None:
    """Takes every right to the database, its log, its lock and its copies away from other users."""
    folder = copies.folder_of(database)
    for path in (*copies.with_side_files(database.resolve()), _lock_of(database), folder, *folder.glob("*.db*")):
        try:
            if path.exists() and (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
                path.chmod(mode & ~0o077)
        except OSError as error:
            # Only its owner can change it, and a refusal to start would not hide it.
            log.warning("Other users may be able to read %s, which cannot be made private: %s", path, error.strerror)


def lock(path: Path) -> FileLock:
    """The operating system releases it even after kill -9."""
    held = FileLock(_lock_of(path), mode=0o600, thread_local=False)
    try:
        held.acquire(blocking=False)
    except Timeout:
        raise Fatal(f"Another sealegs process is using {path}. Stop it first.") from None
    return held


def known_version(db: sqlite3.Connection, path: Path) -> int:
    """The schema version of a Sea Legs database that this release can read; 0 for an empty file."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    known = len(migrations.scripts())
    if version > known:
        raise Fatal(
            f"{path} was written by a newer Sea Legs (format {version}; this one reads up to {known}). "
            "Upgrade, or restore an older backup."
        )
    empty = not version and db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
    if not empty and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise Fatal(f"{path} belongs to another program, not to Sea Legs.")
    return version


def log_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def require_whole_pages(db: sqlite3.Connection, path: Path) -> None:
    """SQLite reads the missing end of a page as zeros, and does not complain."""
    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    wal = log_of(path)
    # A full disk can leave half a page, which does no harm while the log holds the whole of it.
    if path.stat().st_size % page_size and not (wal.exists() and wal.stat().st_size):
        raise Damaged(path, "its end is cut off")


def checked_version(db: sqlite3.Connection, path: Path) -> int:
    """The version, after checking the file's pages but not what is stored in them. It writes nothing."""
    version = known_version(db, path)
    require_whole_pages(db, path)
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise Damaged(path)
    return version
