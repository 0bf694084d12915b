import logging
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.table import open_table

# They send POSIX signals and set POSIX limits.
collect_ignore = ["process"] if sys.platform == "win32" else []

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
async def table(tmp_path, caplog):
    async with open_table(tmp_path / "test.db") as table:
        yield table
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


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
