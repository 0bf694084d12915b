"""The heaviest commands that the limits allow: how their cost grows, and how long another server waits for them."""

import asyncio
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial
from statistics import mean, median

from bot import limits
from tests.bench.measuring import interleaved, one, report, seat_party, sized, start
from tests.bench.seeding import multiply
from tests.loopback.payloads import DM
from tests.loopback.process import query, until

BYSTANDER = 1
ROLLS = 100_000
ROLLS_EACH = 5
GROWING = ("odds", "recap", "undo", "export")
REPEATABLE = ("recap", "export")


def party_sheet(characters):
    """No two characters have the same damage, so that no sum can be reused."""
    rows = ["name,class,level,ac,hp,weapons"]
    for number in range(characters):
        weapons = (f"Blade {n} [speed {n % 10}, slash, 100d5-{number + n}]" for n in range(limits.WEAPONS_CARRIED))
        rows.append(f'Hero {number},fighter,7,4,50,"{"; ".join(weapons)}"')
    return "\n".join(rows).encode()


async def answer(sending, saying):
    exchange = await (await sending).done(600)
    assert saying in exchange.text, exchange.text
    return exchange


async def confirm(discord, prompt, label, saying):
    """A long preview has its button on its last page."""
    await until(lambda: label in str(prompt.messages[-1]["components"]))
    await answer(discord.press(prompt.messages[-1], label, user=DM), saying)


async def seed(folder, name, characters, rolls):
    """Returns the number of an early roll whose attacker never rolls again. Every later roll changes its aim."""
    async with AsyncExitStack() as stack:
        bot = await start(stack, folder, f"{name}-template")
        preview = await bot.discord.import_file("party.csv", party_sheet(characters), server=0)
        await confirm(bot.discord, preview, "Apply", "Imported")
        await one(bot, "attack", user=DM, character="Hero 0", weapon="dagger", ac=3, die=1)
        ((early,),) = query(bot.database, "SELECT max(number) FROM actions")
        for turn in range(ROLLS_EACH):
            for number in range(1, characters):
                await one(bot, "attack", user=DM, character=f"Hero {number}", weapon="dagger", ac=turn, die=15)
    (folder / name).mkdir()
    repeats = rolls // (ROLLS_EACH * (characters - 1))
    rolls = multiply(bot.database, folder / name / "sealegs.db", 1, repeats, once=early)
    print(f"{name}: {characters} characters with {limits.WEAPONS_CARRIED} weapons of 100d5, and {rolls:,} rolls")
    return early


def deeds(discord, early):
    async def undo():
        await answer(discord.send("dm undo", user=DM, roll=early), "is void")

    async def erase():
        await confirm(discord, await discord.ask("dm erase", user=DM), "Erase everything", "is erased")

    async def bring_back():
        name = next(name for name in discord.uploads if name.startswith("campaign.json"))
        await confirm(discord, await discord.import_file(name, discord.uploads[name], server=0), "Apply", "imported")

    return {
        "odds": lambda: answer(discord.send("odds", user=DM, target="Giant crab"), "Hero 1"),
        "recap": lambda: answer(discord.send("dm recap", user=DM), "Hero 1"),
        "undo": undo,
        "export": lambda: answer(discord.send("dm export", user=DM), "campaign.json"),
        "erase": erase,
        "import": bring_back,
    }


async def timed(deed):
    began = time.perf_counter()
    await deed()
    return (time.perf_counter() - began) * 1000


async def beside_attacks(bot, deed):
    """How long the deed took, and the slowest of another server's attacks meanwhile."""
    doing, waits = asyncio.create_task(timed(deed)), []
    while not doing.done():
        await asyncio.sleep(0.005)
        waits.append(await one(bot, "attack", server=BYSTANDER, ac=3))
        await asyncio.wait([doing], timeout=0.015)
    return await doing, max(waits)


async def campaign(stack, folder, name, characters, rolls):
    early = await seed(folder, name, characters, rolls)
    bot = await start(stack, folder, name)
    await asyncio.sleep(3)
    await seat_party(bot, BYSTANDER)
    return bot, early


async def fairness(stack, folder):
    baseline = await start(stack, folder, "baseline", module="tests.bench.baseline")
    tenth = await campaign(stack, folder, "tenth", limits.CHARACTERS // 10, sized(ROLLS) // 10)
    whole = await campaign(stack, folder, "whole", limits.CHARACTERS, sized(ROLLS))
    lone, early = await campaign(stack, folder, "lone", 2, sized(ROLLS))
    samples, yardsticks = defaultdict(list), []
    pair = partial(one, baseline, "attack", ac=3), partial(one, lone, "attack", server=BYSTANDER, ac=3)
    for label in deeds(lone.discord, early):
        # The machine's speed drifts, so what can be done again is done on the two campaigns by turns.
        for bot, roll in [tenth, tenth, whole] * 3 + [tenth, tenth] if label in REPEATABLE else [tenth, whole]:
            samples[bot, label].append(await beside_attacks(bot, deeds(bot.discord, roll)[label]))
        yardsticks.append((await interleaved(50, *pair))[0])
    for label in deeds(lone.discord, early):
        slowest = max(wait for _, wait in samples[whole[0], label])
        report(f"Another's slowest attack during {label}", slowest, median(yardsticks), "ms", 250)
        costs = (mean(cost for cost, _ in samples[bot, label]) for bot, _ in (whole, tenth))
        report(f"{label}, at ten times the data", *costs, "ms", 12 if label in GROWING else None)
    _, slowest = await beside_attacks(lone, deeds(lone.discord, early + 1)["undo"])
    report("The same, in an undo where one made every roll", slowest, median(yardsticks), "ms", 250)
