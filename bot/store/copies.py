"""Where a database's copies are kept, and what they are called."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

BEFORE_RESTORE = "before-restore"
SIDE_FILES = ("-wal", "-shm", "-journal")
_DATE_IN_NAME = re.compile(r"\d{4}-?\d\d-?\d\d")
_STAMPED_NAME = re.compile(rf"before-(format-\d+|restore)-\d{{8}}-\d{{6}}-\d{{6}}\.db({'|'.join(SIDE_FILES)})?")


def folder_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.backups")


def stamped(database: Path, label: str) -> Path:
    return folder_of(database) / f"{label}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def all_stamped(database: Path) -> list[Path]:
    """The copies from before a migration or a restore, with their side files, and none that the host named."""
    return [path for path in folder_of(database).glob("before-*") if _STAMPED_NAME.fullmatch(path.name)]


def day_of(copy: Path) -> date:
    """The day of a copy, from its name where possible: moving a folder can change every file's time."""
    if found := _DATE_IN_NAME.search(copy.name):
        with suppress(ValueError):
            return date.fromisoformat(found[0])
    return datetime.fromtimestamp(copy.stat().st_mtime, UTC).date()


def of(database: Path) -> list[Path]:
    return [copy for copy in folder_of(database).glob("*.db") if copy.is_file() and copy.stat().st_size]


def newest(database: Path) -> Path | None:
    """What a restore replaced is the last choice, since it was replaced for a reason."""
    return max(
        of(database),
        key=lambda copy: (not copy.name.startswith(BEFORE_RESTORE), day_of(copy), copy.stat().st_mtime),
        default=None,
    )


def partial(target: Path) -> Path:
    return target.with_name(f"{target.name}.partial")


def incoming(database: Path) -> Path:
    """Where a restore prepares the file that will replace the database."""
    return Path(f"{database.resolve()}.restoring")


def with_side_files(path: Path) -> list[Path]:
    return [path, *(Path(f"{path}{suffix}") for suffix in SIDE_FILES)]


def remove(path: Path) -> None:
    for part in with_side_files(path):
        part.unlink(missing_ok=True)


def remove_unfinished(database: Path) -> None:
    """Removes what a killed copy or restore left. The caller holds the database's lock, so none is being written."""
    folder = folder_of(database)
    left = [*folder.glob("daily-*.partial*"), *folder.glob("before-*.partial*")]
    for path in (incoming(database), partial(incoming(database)), *left):
        # A file that cannot be removed only wastes room, which is no reason to refuse a start.
        with suppress(OSError):
            remove(path)
