import signal

import pytest

from tests.loopback.discord_server import TOKEN, Discord
from tests.loopback.process import Bot, add_garth


@pytest.fixture
async def discord():
    async with Discord() as server:
        yield server


@pytest.fixture
async def idle(discord, tmp_path):
    """A bot that is not started yet."""
    bot = Bot(discord, tmp_path)
    yield bot
    await bot.stop(signal.SIGKILL)
    assert bot.process is None or (TOKEN not in bot.log and "Traceback" not in bot.log), bot.log


@pytest.fixture
async def bot(idle, discord):
    """Running, with Garth in the first server."""
    await idle.start(SEALEGS_LOG_LEVEL="debug")
    await add_garth(discord)
    return idle
