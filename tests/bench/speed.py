"""An attack, a burst and a hit in a fight: beside an earlier release, the floor and the baseline."""

import asyncio
import compileall
import io
import subprocess
import time
import zipfile
from functools import partial

from tests.bench.measuring import SERVERS, burst, interleaved, megabytes, one, report, seat_party, start
from tests.loopback.payloads import DM
from tests.loopback.process import ROOT, until

RELEASE = "9094e7e"
TIMES_THE_RELEASE = 1.1
_EDIT_SECONDS = 30
_QUIET_SECONDS = 1


def unpack_release(folder):
    archive = subprocess.run(["git", "archive", "--format=zip", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"This part needs a git clone that has commit {RELEASE}. {archive.stderr.decode().strip()}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


async def begin_fight(bot):
    await bot.discord.ask("fight start", user=DM)
    # Revealed, so that every hit changes the tracker.
    await bot.discord.ask("fight add", user=DM, creature="Shark", count=4, hp=9999, reveal=True)
    for name, bearers in (("Bless", "party"), ("Haste", "Garth"), ("Water breathing", "party")):
        assert not (await bot.discord.ask("effect add", user=DM, name=name, on=bearers, minutes=60)).private
    await asyncio.sleep(0.2)


async def hit_in_a_fight(bot):
    """The whole cost of a hit: from the interaction to the tracker's edit."""
    began, edits = time.perf_counter(), len(bot.discord.edits)
    card = await bot.discord.ask("attack", target="Shark 1", die=20)
    while len(bot.discord.edits) == edits:
        assert time.perf_counter() - began < _EDIT_SECONDS, f"The tracker was not edited after: {card.text}"
        await asyncio.sleep(0)
    elapsed = time.perf_counter() - began
    await asyncio.sleep(0.002)
    return elapsed * 1000


async def one_tap(discord, server=0):
    """Starts a fight, taps the first call's Attack, and counts the requests and the new messages that follow."""
    await discord.ask("fight add", server=server, user=DM, creature="Shark", hp=9999, encounter="Reef")
    start = await discord.ask("fight start", server=server, user=DM, name="Reef")
    await until(lambda: len(start.messages) > 1 and discord.posted)
    call = next(message for message in start.messages if "sl:turn" in str(message["components"]))
    await asyncio.sleep(_QUIET_SECONDS)
    requests, posted = len(discord.requests), len(discord.posted)
    tap = await discord.press(call, call["components"][0]["components"][0]["label"], server=server, user=DM)
    assert not (await tap.done()).private, tap.text
    await asyncio.sleep(_QUIET_SECONDS)
    return len(discord.requests) - requests, len(tap.messages) + len(discord.posted) - posted


async def compare(measure, rounds, *trials):
    ours, release, floor, baseline = await interleaved(rounds, *trials)
    report(f"{measure} / release {RELEASE}", ours, release, "ms", TIMES_THE_RELEASE)
    report(f"{measure} / floor", ours, floor, "ms")
    report(f"{measure} / baseline", ours, baseline, "ms")


async def speed(stack, folder):
    source = unpack_release(folder / "source")
    # An installed bot has its bytecode, as the libraries under the baseline do. Compiling would count as memory.
    for package in ("bot", "rules", "migrations"):
        for root in (ROOT, source):
            compileall.compile_dir(root / package, quiet=1)
    bot, release = (
        await start(stack, folder, "bot"),
        await start(stack, folder, "release", module="bot.cli", source=source),
    )
    floor = await start(stack, folder, "floor", module="tests.bench.floor")
    baseline = await start(stack, folder, "baseline", module="tests.bench.baseline")
    await asyncio.sleep(3)
    report("Memory after start / baseline", megabytes(bot), megabytes(baseline), "MB", 1.6)
    whole_bots, bare_bots = (bot, release), (floor, baseline)
    for each in whole_bots:
        for server in range(SERVERS):
            await seat_party(each, server)
    attacks = {each: partial(one, each, "attack", ac=3) for each in (*whole_bots, *bare_bots)}
    await compare("One /attack", 1000, *attacks.values())
    await compare("A burst of 200", 20, *(partial(burst, each) for each in attacks))
    requests, messages = await one_tap(bot.discord, server=1)
    report("Requests for one tap / allowed", requests, 2, "", 1)
    report("New messages for one tap / allowed", messages, 1, "", 1)
    for each in whole_bots:
        await begin_fight(each)
    hits = [partial(hit_in_a_fight, each) for each in whole_bots]
    await compare("A hit in a fight", 500, *hits, *(attacks[each] for each in bare_bots))
