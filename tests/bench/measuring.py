"""What the parts of the benchmark share: starting a process, timing it, and reporting against a limit."""

import asyncio
import gc
import random
import time
from datetime import UTC, datetime
from statistics import median

import psutil

from bot.store import files
from tests.bench.files import DiscordWithFiles
from tests.loopback.payloads import PLAYER
from tests.loopback.process import ROOT, Bot

SERVERS = 20
PARTY = ("Garth", "Danica", "Rufus", "Vladimir", "Yoobiko", "Zoë")
missed = []
quick = False


def sized(count):
    """A quick run takes a twentieth of the samples and of the data."""
    return max(1, count // 20) if quick else count


def report(measure, ours, theirs, unit, limit=None):
    ratio = ours / theirs
    verdict = "" if limit is None or quick else f"at most {limit}: {'ok' if ratio <= limit else 'MISSED'}"
    print(f"{measure:<48}{ours:8.2f} /{theirs:8.2f} {unit:<3}= {ratio:5.2f}  {verdict}", flush=True)
    if limit and ratio > limit and not quick:
        missed.append(measure)


def megabytes(bot):
    return psutil.Process(bot.process.pid).memory_info().rss / 2**20


async def start(stack, folder, name, *, guilds=SERVERS, module="bot.app.cli", source=ROOT):
    bot = Bot(await stack.enter_async_context(DiscordWithFiles(guilds)), folder / name, module)
    bot.folder.mkdir(exist_ok=True)
    if bot.database.exists():
        # An empty stand-in for the day's backup, which would otherwise compete for the disk while timing.
        files.folder_of(bot.database).mkdir(exist_ok=True)
        (files.folder_of(bot.database) / f"daily-{datetime.now(UTC).date()}.db").touch()
    stack.push_async_callback(bot.stop)
    return await bot.start(SEALEGS_COMMANDS_PER_MINUTE="1000000", PYTHONPATH=str(source))


async def seat_party(bot, server):
    for number, name in enumerate(PARTY):
        sheet = {"class": "fighter", "level": 7, "ac": 4, "hp": 50, "strength": "17", "dexterity": 16}
        await bot.discord.ask(
            "character add", server=server, user=PLAYER + number, name=name, weapon="trident", **sheet
        )


async def one(bot, command, **options):
    exchange = await bot.discord.ask(command, **options)
    assert command != "attack" or "focused" in options or not exchange.private, exchange.text
    del bot.discord.exchanges[exchange.payload["token"]]
    # The process still has Discord's response to read. It must not be charged to whoever is timed next.
    await asyncio.sleep(0.002)
    return exchange.seconds * 1000


async def burst(bot):
    began = time.perf_counter()
    sent = [
        await bot.discord.send("attack", server=n % SERVERS, user=PLAYER + n // SERVERS % 6, ac=3) for n in range(200)
    ]
    for exchange in sent:
        assert not (await exchange.done()).private, exchange.text
    bot.discord.exchanges.clear()
    elapsed = max(exchange.acknowledged_at for exchange in sent) - began
    await asyncio.sleep(0.05)
    gc.collect()
    return elapsed * 1000


async def interleaved(rounds, *trials):
    """The median of each trial, taken in a shuffled order each round, after a tenth as many to warm up."""
    rounds = sized(rounds)
    samples, shuffler = {trial: [] for trial in trials}, random.Random(1)
    for _ in range(rounds + rounds // 10):
        for trial in shuffler.sample(trials, len(trials)):
            samples[trial].append(await trial())
    return [median(samples[trial][-rounds:]) for trial in trials]
