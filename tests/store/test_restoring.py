"""Backups and restores that are given odd names, or find odd leftovers."""

import pytest

from bot.errors import Fatal
from bot.store import backups
from bot.store.database import Store


@pytest.fixture
async def database(tmp_path):
    async with Store.open(tmp_path / "a.db"):
        return tmp_path / "a.db"


async def test_a_log_left_without_its_database_is_kept(database, tmp_path):
    backups.backup(database, tmp_path / "copy.db")
    database.unlink()
    (tmp_path / "a.db-wal").write_bytes(b"the latest rolls")
    assert backups.restore(database, tmp_path / "copy.db").read_bytes() == b"the latest rolls"
    assert not (tmp_path / "a.db-wal").exists()


async def test_names_that_cannot_be_a_copy_are_refused(database, tmp_path):
    with pytest.raises(Fatal, match="for the database itself"):
        backups.backup(database, tmp_path / "a.db-journal")
    with pytest.raises(Fatal, match="is a folder"):
        backups.restore(database, tmp_path)
