"""What the DM sees when the real process, or its worker, is stopped in mid-rehearsal."""

import psutil

from tests.loopback.payloads import DM
from tests.loopback.process import until


async def long_rehearsal(bot, discord):
    """Returns its exchange, and its worker, which is paused so that it cannot finish."""
    exchange = await discord.send("fight rehearse", user=DM, name="12 sahuagin")
    process = psutil.Process(bot.process.pid)
    await until(lambda: any("bot.worker" in child.cmdline() for child in process.children()))
    (worker,) = process.children()
    worker.suspend()
    return exchange, worker


async def test_a_dead_worker_and_then_a_shutdown_each_tell_the_dm_and_leave_no_process(bot, discord):
    await discord.ask("character edit", character="Garth", ac=4, hp=50)
    exchange, worker = await long_rehearsal(bot, discord)
    await until(lambda: "Rehearsing" in exchange.text)
    worker.kill()
    await until(lambda: "stopped before it had an answer" in exchange.text)
    assert exchange.private and not worker.is_running()

    exchange, worker = await long_rehearsal(bot, discord)
    assert await bot.stop() == 0
    assert "shutting down" in exchange.text and exchange.private and not worker.is_running()
