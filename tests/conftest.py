import asyncio
import logging
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings
from simcord import interactions

from bot.store.database import Store
from tests.table import open_table, rehearse_briefly
from tests.understudy import understudy_for

_MEMORY = "/dev/shm"

# They send POSIX signals and set POSIX limits.
collect_ignore = ["process"] if sys.platform == "win32" else []

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def limits_left_to_the_bot(monkeypatch):
    """Discord stops a value outside an option's registered limits. Tests send it on, to reach the bot's own checks."""
    validate = interactions.validate_option_value

    def without_limits(command, option, value):
        kept = {key: each for key, each in option.items() if key not in ("min_value", "max_value", "max_length")}
        return validate(command, kept, value)

    monkeypatch.setattr(interactions, "validate_option_value", without_limits)
    return validate


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    """Migrated once, since copying the file is much quicker."""

    async def create(path):
        async with Store.open(path):
            return path

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(create(tmp_path_factory.mktemp("blank") / "test.db"))


@pytest.fixture
def table_file(blank_database):
    """Each commit waits for the disk, so the file is kept in memory where the system has a folder for that."""
    with TemporaryDirectory(dir=_MEMORY if os.access(_MEMORY, os.W_OK) else None) as folder:
        yield shutil.copy(blank_database, Path(folder, "test.db"))


@pytest.fixture
async def table(table_file, caplog):
    async with open_table(table_file) as table:
        yield table
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
def few_plays(table, monkeypatch):
    rehearse_briefly(table, monkeypatch)


@pytest.fixture
def understudy(table):
    return understudy_for(table)


@pytest.fixture
def dm(table):
    return table.dm


@pytest.fixture
def bob(table):
    return table.bob


@pytest.fixture
async def ann(table):
    """Player1, with Garth."""
    await table.ann("/character add name:Garth class:fighter level:7 ac:4 hp:50 weapon:trident")
    return table.ann


@pytest.fixture
async def fight(table, ann, bob, dm):
    """Round 1, in this order: Shark (AC 6, 20 hit points), Bob's Vladimir, Garth."""
    await bob("/character add name:Vladimir class:mage level:5 ac:4 hp:16 dexterity:17 weapon:staff")
    await dm("/fight start", 9, 9)
    await dm("/fight add creature:Shark", 8, 8, 4, 10)
