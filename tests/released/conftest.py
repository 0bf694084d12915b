import logging

import pytest

from tests.released.kept import FIXTURES, open_copy, snapshots

pytest.register_assert_rewrite("tests.released.pins")


@pytest.fixture(params=list(snapshots()))
def label(request):
    return request.param


@pytest.fixture
def release(label):
    """What that release offered and showed."""
    return snapshots()[label]


@pytest.fixture(params=["database", "campaign.json"])
def source(request):
    return request.param


@pytest.fixture
def nothing_is_logged_as_an_error(caplog):
    yield
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
async def old(label, tmp_path, nothing_is_logged_as_an_error):
    """Today's bot, on a copy of that release's database."""
    async with open_copy(FIXTURES / f"release-{label}.db", tmp_path) as table:
        yield table
