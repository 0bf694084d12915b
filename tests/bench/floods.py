"""One server floods a bot that has 1 GB of memory, while another goes on playing."""

import asyncio
import json
import re
import string
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import psutil

from bot import limits
from tests.bench.heavy import BYSTANDER, answer, confirm, party_sheet, timed
from tests.bench.measuring import SERVERS, interleaved, one, report, seat_party, sized, start
from tests.loopback.payloads import DM
from tests.transfer import swollen
from tests.transfer.workbooks import workbook

CAP = 10**9
UPLOAD_BYTES = 24_000_000
CROWDED, EMPTY = 0, 2
TURNED_AWAY = ("already has several", "waited too long")


def ranges(length):
    """As in "a 0-99,b 0-99". Each stands for a hundred names."""
    words = ("".join(letters) for size in (1, 2) for letters in product(string.ascii_lowercase, repeat=size))
    return ",".join(f"{word} 0-99" for word in words)[: length + 1].rpartition(",")[0]


def large_workbook():
    """A full party, and a sheet of numbers that brings the file close to the limit on XML elements."""

    def add_numbers(book):
        sheet = book.create_sheet("Treasure")
        for row in range(sized(1900)):
            sheet.append([row] * 35)

    party = [[f"Hero {number}", "fighter", 7, "trident"] for number in range(limits.CHARACTERS)]
    return workbook([["Name", "Class", "Level", "Weapon"], *party], add_numbers)


async def exported(discord):
    await answer(discord.send("dm export", server=BYSTANDER, user=DM), "campaign.json")
    return json.loads(discord.uploads["campaign.json"])


async def large_campaign(discord):
    """A sound campaign.json that is filled with retired characters, since an import holds every record in memory."""
    campaign = await exported(discord)
    sheet = next(row for row in campaign["records"] if row["kind"] == "character")["now"] | {"active": False}

    def row(number):
        return {"kind": "character", "origin": sheet | {"id": number}, "now": sheet | {"id": number}}

    first = 100_000
    campaign["records"] += map(row, range(first, first + sized(UPLOAD_BYTES) // len(json.dumps(row(first)))))
    return json.dumps(campaign).encode()


async def crowd(discord):
    """Fills one server with the largest party and fight, and returns the card that has its Chart button."""
    preview = await discord.import_file("party.csv", party_sheet(sized(limits.CHARACTERS)), server=CROWDED)
    await confirm(discord, preview, "Apply", "Imported")
    await discord.ask("fight start", user=DM)
    for _ in range(limits.FOES_IN_A_FIGHT // 20):
        await answer(discord.send("fight add", user=DM, creature="Shark", count=20), "Shark")
    return (await discord.ask("party", user=DM)).messages[-1]


async def all_answered(label, sendings, saying):
    """Each must get the answer that it would get alone, or be turned away in private."""
    exchanges = [await exchange.done(600) for exchange in await asyncio.gather(*sendings)]
    served = [each for each in exchanges if not (each.private and any(words in each.text for words in TURNED_AWAY))]
    assert served
    for exchange in served:
        assert saying in exchange.text and "went wrong" not in exchange.text, exchange.text
    print(f"{label}: {len(served)} answered, {len(exchanges) - len(served)} turned away")


async def long_lists(discord):
    for command, option, length, others in (
        ("damage", "on", limits.NAMES_LENGTH, {"amount": "1"}),
        ("fight remove", "name", limits.OPTION_LENGTH, {}),
        ("fight edit", "creature", limits.OPTION_LENGTH, {"ac": 3}),
    ):
        sent = [await discord.send(command, user=DM, **{option: ranges(length)}, **others) for _ in range(sized(20))]
        for exchange in sent:
            assert (await exchange.done(600)).private and "went wrong" not in exchange.text, exchange.text


async def meanwhile(flood, *trials):
    """The times of each trial, which is made again and again for as long as the flood lasts."""
    flooding = asyncio.create_task(flood)

    async def repeat(trial):
        times = [await trial()]
        while not flooding.done():
            await asyncio.wait([flooding], timeout=0.02)
            times.append(await trial())
        return times

    times = await asyncio.gather(*map(repeat, trials))
    await flooding
    return times


def peak_bytes(pid):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


async def bytes_of_workers(bot):
    """The sum of the peaks of those that are running. One may end as it is looked at."""
    total, pid = 0, bot.process.pid
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(OSError, TypeError):
            total += peak_bytes(child)
    return total


async def capped(stack, folder):
    """The baseline, and a bot under the cap with a party in the other server."""
    baseline = await start(stack, folder, "baseline", module="tests.bench.baseline")
    bot = await start(stack, folder, "floods")
    psutil.Process(bot.process.pid).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
    await asyncio.sleep(3)
    await seat_party(bot, BYSTANDER)
    return baseline, bot


async def floods(stack, folder):
    if not psutil.LINUX:
        print("The floods are left out, since they need Linux's limit on memory.")
        return
    baseline, bot = await capped(stack, folder)
    discord = bot.discord
    party, campaign, book = await crowd(discord), await large_campaign(discord), large_workbook()

    def uploads(label, name, data, servers, saying):
        return all_answered(label, [discord.import_file(name, data, server=server) for server in servers], saying)

    def taps(label):
        return all_answered(label, [discord.press(party, "Chart") for _ in range(60)], "progress")

    campaigns = partial(uploads, name="campaign.json", data=campaign, saying="whole campaign")
    books = partial(uploads, name="party.xlsx", data=book, saying="This import ")
    attack = partial(timed, lambda: answer(discord.send("attack", server=BYSTANDER, ac=3, die=1), "Garth"))
    # To the card with its chart, and not to the deferral that comes before it.
    odds = partial(timed, lambda: answer(discord.send("odds", server=BYSTANDER, ac=3), "Garth"))
    await odds()
    for label, flood, from_one_server in (
        ("40 uploads of 24 MB", partial(campaigns, servers=[EMPTY] * 40), True),
        ("18 workbooks", partial(books, servers=[EMPTY] * 18), True),
        ("60 taps on Chart", taps, True),
        ("Long lists of names", lambda _: long_lists(discord), True),
        ("24 MB from 18 servers", partial(campaigns, servers=range(EMPTY, SERVERS)), False),
    ):
        yardstick, usual = await interleaved(60, partial(one, baseline, "attack", ac=3), odds)
        attacks, reckonings, workers = await meanwhile(flood(label), attack, odds, partial(bytes_of_workers, bot))
        report(f"{label}: slowest /attack", max(attacks), yardstick, "ms", 250 if from_one_server else None)
        report(f"{label}: median /odds", median(reckonings), usual, "ms")
        report(f"{label}: slowest /odds", max(reckonings), usual, "ms", 5 if from_one_server else None)
        peak = peak_bytes(bot.process.pid) + max(workers)
        report(f"{label}: peak memory", peak / 10**6, CAP / 10**6, "MB", 1)
    assert "Traceback" not in bot.log, bot.log


def cpu_seconds(bot):
    """Those of the bot, and of its workers that have ended."""
    return sum(psutil.Process(bot.process.pid).cpu_times()[:4])


async def zips(stack, folder):
    """Small zips that are past a limit, alone and then as a flood."""
    if not psutil.LINUX:
        print("The zips are left out, since they need Linux's limit on memory.")
        return
    baseline, bot = await capped(stack, folder)
    discord, campaign = bot.discord, await exported(bot.discord)
    attack = partial(timed, lambda: answer(discord.send("attack", server=BYSTANDER, ac=3, die=1), "Garth"))
    senders = []
    for label, data, limit in (
        ("Long summaries", swollen.long_summaries(campaign), "times its size"),
        ("Many entries", swollen.many_entries(campaign, sized(160)), "times its size"),
        ("Padded summaries", swollen.long_summaries(campaign, padding=200_000), "at most 2000000 characters"),
        ("Padded entries", swollen.many_entries(campaign, 1, 60_000, padding=50_000), "at most 50000 items"),
    ):
        send = partial(discord.import_file, "campaign.json.zip", data, server=EMPTY)
        before = cpu_seconds(bot)
        await answer(send(), limit)
        report(f"{label}, {len(data) // 1000} kB: CPU to refuse", cpu_seconds(bot) - before, 5, "s", 1)
        senders.append(send)
    (yardstick,) = await interleaved(60, partial(one, baseline, "attack", ac=3))
    flood = all_answered("40 zips", [send() for send in senders * sized(10)], "cannot be imported")
    attacks, workers = await meanwhile(flood, attack, partial(bytes_of_workers, bot))
    report("40 zips: slowest /attack", max(attacks), yardstick, "ms", 250)
    report("40 zips: peak memory", (peak_bytes(bot.process.pid) + max(workers)) / 10**6, CAP / 10**6, "MB", 1)
    assert "Traceback" not in bot.log, bot.log
