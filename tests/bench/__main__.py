"""`make bench`: the real process against a baseline, interleaved, over loopback. docs/performance.md has the method."""

import argparse
import asyncio
import gc
import platform
import random
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import psutil

from bot.store import backups
from tests.bench.seeding import multiply
from tests.loopback.discord_server import Discord
from tests.loopback.payloads import DM, PLAYER
from tests.loopback.process import Bot

SERVERS, CAMPAIGNS = 20, 2500
PARTY = ("Garth", "Danica", "Rufus", "Vladimir", "Yoobiko", "Zoë")
EVERYDAY = {
    "/attack": ("attack", {"ac": 3}),
    "/status": ("status", {}),
    "/party": ("party", {}),
    "/history": ("history", {}),
    "/history character": ("history", {"character": "Garth"}),
    "autocomplete": ("attack", {"focused": "target", "target": "da"}),
}
missed = []


def report(measure, ours, theirs, unit, limit=None):
    ratio = ours / theirs
    verdict = "" if limit is None else f"at most {limit}: {'ok' if ratio <= limit else 'MISSED'}"
    print(f"{measure:<48}{ours:8.2f} /{theirs:8.2f} {unit:<3}= {ratio:5.2f}  {verdict}", flush=True)
    if limit and ratio > limit:
        missed.append(measure)


def megabytes(bot):
    return psutil.Process(bot.process.pid).memory_info().rss / 2**20


async def start(stack, folder, name, *, guilds=SERVERS, module="bot.cli"):
    bot = Bot(await stack.enter_async_context(Discord(guilds)), folder / name, module)
    # An empty stand-in for the day's backup, which would otherwise compete for the disk while timing.
    backups.folder_of(bot.database).mkdir(parents=True, exist_ok=True)
    (backups.folder_of(bot.database) / f"daily-{datetime.now(UTC).date()}.db").touch()
    stack.push_async_callback(bot.stop)
    return await bot.start(SEALEGS_COMMANDS_PER_MINUTE="1000000")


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
    samples, shuffler = {trial: [] for trial in trials}, random.Random(1)
    for _ in range(rounds + rounds // 10):
        for trial in shuffler.sample(trials, len(trials)):
            samples[trial].append(await trial())
    return [median(samples[trial][-rounds:]) for trial in trials]


async def speed(stack, folder):
    bot, baseline = (
        await start(stack, folder, "bot"),
        await start(stack, folder, "baseline", module="tests.bench.baseline"),
    )
    await asyncio.sleep(3)
    report("Memory after start", megabytes(bot), megabytes(baseline), "MB", 1.6)
    for server in range(SERVERS):
        await seat_party(bot, server)
    single = await interleaved(1000, lambda: one(bot, "attack", ac=3), lambda: one(baseline, "attack", ac=3))
    report("One /attack", *single, "ms", 4)
    bursts = await interleaved(20, lambda: burst(bot), lambda: burst(baseline))
    report("A burst of 200 over 20 servers", *bursts, "ms", 5)
    await bot.discord.ask("fight start", user=DM)
    await bot.discord.ask("fight add", user=DM, creature="Shark", count=4, hp=9999)

    async def in_a_fight():
        """The whole cost of a hit: from the interaction to the tracker's edit."""
        began, edits = time.perf_counter(), len(bot.discord.edits)
        await bot.discord.ask("attack", target="Shark 1", die=20)
        while len(bot.discord.edits) == edits:
            await asyncio.sleep(0)
        elapsed = time.perf_counter() - began
        await asyncio.sleep(0.002)
        return elapsed * 1000

    await asyncio.sleep(0.2)
    fighting = await interleaved(500, in_a_fight, lambda: one(baseline, "attack", ac=3))
    report("A hit in a fight, with its tracker edit", *fighting, "ms")


async def growth(stack, folder):
    bot, sizes = await start(stack, folder, "growth"), {}
    for server in range(SERVERS):
        await seat_party(bot, server)
    for attacks in range(200, 50_001, 200):
        await burst(bot)
        sizes[attacks] = megabytes(bot)
    report("Memory at the 50,000th attack / the 5,000th", sizes[50_000], sizes[5_000], "MB", 1.1)


async def played(folder, name, rolls):
    async with AsyncExitStack() as stack:
        bot = await start(stack, folder, name)
        await seat_party(bot, 0)
        for roll in range(rolls):
            await bot.discord.ask("attack", ac=3, user=PLAYER + roll % len(PARTY))
    return bot.database


async def scale(stack, folder):
    # Even the new database has rolls enough to fill a page of one character's history.
    young, template = await played(folder, "young", 66), await played(folder, "template", 400)
    shapes = {"new": (young, 1, 1), "wide": (template, CAMPAIGNS, 1), "deep": (template, 1, 250)}
    rolls, bots = {}, {}
    for name, (source, campaigns, repeats) in shapes.items():
        (folder / name).mkdir()
        rolls[name] = multiply(source, folder / name / "sealegs.db", campaigns, repeats)
    for name in shapes:
        bots[name] = await start(stack, folder, name, guilds=CAMPAIGNS)
    await asyncio.sleep(3)
    size = bots["wide"].database.stat().st_size
    print(f"wide: {rolls['wide']:,} rolls over {CAMPAIGNS:,} campaigns, {size // rolls['wide']:,} bytes a roll")
    print(f"deep: {rolls['deep']:,} rolls in one campaign")
    anywhere = random.Random(2)
    # /attack goes last, so that the new database is still new for the others.
    for label, (command, options) in reversed(EVERYDAY.items()):
        new, wide, deep = await interleaved(
            400,
            *(
                lambda name=name, command=command, options=options: one(
                    bots[name], command, server=anywhere.randrange(shapes[name][1]), **options
                )
                for name in shapes
            ),
        )
        report(f"{label}, wide / new", wide, new, "ms", 1.25)
        report(f"{label}, deep / new", deep, new, "ms", 1.25)


async def main():
    parts = {part.__name__: part for part in (speed, scale, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    print(f"Python {platform.python_version()}, {platform.system()}, {psutil.cpu_count()} cores")
    # A collection in this process would be timed as the bot's delay.
    gc.disable()
    for part in [parts[only]] if only else parts.values():
        # Beside the checkout: /tmp may be in memory, where a commit costs nothing.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
            async with AsyncExitStack() as stack:
                await part(stack, Path(folder).resolve())
    return f"Missed: {', '.join(missed)}" if missed else 0


sys.exit(asyncio.run(main()))
