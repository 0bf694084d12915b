"""One server adds 100 foes and removes them, 30 times over, while another goes on playing."""

import asyncio
from functools import partial

import psutil

from bot import limits
from tests.bench.floods import CAP, meanwhile, peak_bytes
from tests.bench.heavy import BYSTANDER, answer
from tests.bench.measuring import interleaved, one, report, seat_party, sized, start
from tests.loopback.payloads import DM

WORN, FRESH = 0, 2


async def come_and_go(discord):
    for _ in range(sized(30)):
        adding = discord.send("fight add", server=WORN, user=DM, creature="Shark", count=limits.FOES_IN_A_FIGHT)
        await answer(adding, "Shark")
        await answer(discord.send("fight remove", server=WORN, user=DM, name="sharks"), "Shark")


async def attack(discord, server, target):
    """Unlike `one`, it keeps the exchange, since the call of a turn may follow the card."""
    exchange = await discord.ask("attack", server=server, target=target, die=1)
    assert not exchange.private, exchange.text
    await asyncio.sleep(0.002)
    return exchange.seconds * 1000


async def departures(stack, folder):
    if not psutil.LINUX:
        print("The departures are left out, since they need Linux's limit on memory.")
        return
    baseline = await start(stack, folder, "baseline", module="tests.bench.baseline")
    bot = await start(stack, folder, "departures")
    psutil.Process(bot.process.pid).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
    discord = bot.discord
    await asyncio.sleep(3)
    for server in (WORN, FRESH, BYSTANDER):
        await seat_party(bot, server)
    for server in (WORN, FRESH):
        await discord.ask("fight start", server=server, user=DM)
    bystander = partial(one, bot, "attack", server=BYSTANDER, ac=3)
    yardstick, _ = await interleaved(60, partial(one, baseline, "attack", ac=3), bystander)
    (waits,) = await meanwhile(come_and_go(discord), bystander)
    report("3,000 foes come and go: slowest /attack", max(waits), yardstick, "ms", 250)
    for server in (WORN, FRESH):
        await answer(discord.send("fight add", server=server, user=DM, creature="Giant crab", hp=9999), "crab")
    for label, target in (("a whole name", "Giant crab"), ("a fragment", "crab")):
        trials = (partial(attack, discord, server, target) for server in (WORN, FRESH))
        report(f"/attack by {label} after they have left", *await interleaved(200, *trials), "ms", 1.5)
    report("3,000 foes come and go: peak memory", peak_bytes(bot.process.pid) / 10**6, CAP / 10**6, "MB", 1)
    assert "Traceback" not in bot.log, bot.log
