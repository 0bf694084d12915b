"""Who can read the bot's files, and how long its automatic copies keep what was deleted."""

import asyncio
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from bot.errors import Fatal
from bot.store import backups, files
from bot.store.database import Store
from tests.loopback.process import ROOT, add_garth, until

OLD_RELEASE = ROOT / "tests/fixtures/release-168eebf.db"
needs_modes = pytest.mark.skipif(os.name != "posix", reason="needs file modes")
UNDER_THE_USUAL_UMASK = ("sh", "-c", 'umask 022 && exec "$@"', "sh")


def shared(folder):
    paths = [path for path in folder.rglob("*") if not path.name.startswith("log-")]
    return sorted(path.name for path in paths if path.stat().st_mode & 0o077)


async def run(idle, *arguments):
    await idle.launch(*UNDER_THE_USUAL_UMASK, arguments=arguments)
    assert await asyncio.wait_for(idle.process.wait(), 60) == 0, idle.log


@needs_modes
async def test_new_files_are_private(idle, discord):
    await idle.start(*UNDER_THE_USUAL_UMASK)
    await add_garth(discord)
    await until(lambda: "Made the daily copy" in idle.log)
    assert (idle.folder / "sealegs.db-wal").exists() and shared(idle.folder) == []
    await idle.stop()
    await run(idle, "backup", "elsewhere/copy.db")
    assert (idle.folder / "elsewhere/copy.db").exists() and shared(idle.folder) == []


@needs_modes
async def test_older_files_become_private_and_their_neighbours_are_left_alone(idle):
    folder = files.folder_of(idle.database)
    folder.mkdir()
    folder.chmod(0o755)
    for path in (idle.database, folder / "daily-2020-01-01.db", idle.folder / "sealegs.db.lock", idle.folder / "mine"):
        shutil.copy(OLD_RELEASE, path)
        path.chmod(0o644)
    await idle.start()
    assert list(folder.glob("before-format-*.db")) and (idle.folder / "sealegs.db-wal").exists()
    assert shared(idle.folder) == ["mine"]


@needs_modes
def test_a_damaged_database_that_a_restore_sets_aside_becomes_private(tmp_path):
    database = tmp_path / "sealegs.db"
    database.write_text("Dear diary" * 500)
    database.chmod(0o644)
    assert backups.restore(database, OLD_RELEASE).exists()
    assert shared(tmp_path) == []


@pytest.fixture
async def migrated_and_restored(tmp_path):
    database = tmp_path / "sealegs.db"
    shutil.copy(OLD_RELEASE, database)
    async with Store.open(database):
        pass
    replaced = backups.restore(database, OLD_RELEASE)
    replaced.with_name(f"{replaced.name}-wal").touch()
    shutil.copy(OLD_RELEASE, files.folder_of(database) / "before-restore-2020-01-01.db")
    return database


def kept(database):
    return sorted(path.name for path in files.folder_of(database).glob("before-*"))


def in_days(days):
    return datetime.now(UTC).date() + timedelta(days=days)


def test_automatic_copies_go_after_30_days_and_the_hosts_own_stay(migrated_and_restored):
    database = migrated_and_restored
    backups.daily(database, in_days(30))
    assert len(kept(database)) == 4
    backups.daily(database, in_days(31))
    assert kept(database) == ["before-restore-2020-01-01.db"]


def test_no_copy_goes_without_a_newer_sound_one(migrated_and_restored):
    database = migrated_and_restored
    database.write_text("Dear diary" * 500)
    with pytest.raises(Fatal, match="older ones are all kept"):
        backups.daily(database, in_days(400))
    assert len(kept(database)) == 4
