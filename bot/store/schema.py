"""Bringing a database file up to this release."""

import logging
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

import migrations
from bot.errors import Fatal
from bot.store import backups, catching_up, copies, files

log = logging.getLogger(__name__)

_STEPS_BETWEEN_CHECKS = 100_000
_SECONDS_BETWEEN_REPORTS = 5


def _progress_logger() -> Callable[[], int]:
    began = reported = time.monotonic()

    def report() -> int:
        nonlocal reported
        if (now := time.monotonic()) - reported >= _SECONDS_BETWEEN_REPORTS:
            reported = now
            log.info("Still migrating, after %d seconds", now - began)
        return 0

    return report


def prepare(db: sqlite3.Connection, path: Path) -> None:
    """The caller holds the database's lock."""
    version = files.checked_version(db, path)
    if not version:
        backups.require_no_copies(path)
    copies.remove_unfinished(path)
    files.make_private(path)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    # So that what /dm erase deletes cannot be read back out of the file's free pages.
    db.execute("PRAGMA secure_delete = ON")
    _migrate(db, path, version)
    db.execute("PRAGMA foreign_keys = ON")
    # SQLite opens a read-only file without complaint. Find out now, not at the first roll.
    db.executescript("BEGIN IMMEDIATE; DELETE FROM meta WHERE 0; ROLLBACK")


def _migrate(db: sqlite3.Connection, path: Path, version: int) -> None:
    scripts = migrations.scripts()
    if version == len(scripts):
        return
    if version:
        copy = copies.stamped(path, f"before-format-{len(scripts)}")
        log.info("Copying the database to %s before migrating it", copy)
        backups.copy(db, copy)
        log.info("Migrating from format %d to format %d", version, len(scripts))
        db.set_progress_handler(_progress_logger(), _STEPS_BETWEEN_CHECKS)
    # On a line of its own, in case a script ends in a comment.
    pending = "".join(f"{script}\n;\n" for script in scripts[version:])
    try:
        # executescript commits first, so the transaction has to be inside the script.
        db.executescript(f"BEGIN IMMEDIATE;\n{pending}PRAGMA user_version = {len(scripts)}")
        if version < catching_up.FORMAT:
            for (campaign_id,) in db.execute("SELECT id FROM campaigns").fetchall():
                catching_up.catch_up(db, campaign_id)
        db.commit()
    except sqlite3.Error as error:
        db.rollback()
        raise Fatal(f"The migration of {path} to format {len(scripts)} failed: {error}. It is unchanged.") from error
    finally:
        db.set_progress_handler(None, 0)
    if version:
        log.info("The database is now in format %d", len(scripts))
