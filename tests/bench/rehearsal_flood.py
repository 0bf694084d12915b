"""One server runs its worst rehearsals back to back on a bot with 1 GB of memory, while another goes on playing."""

import asyncio
from functools import partial

import psutil

from bot import limits
from tests.bench.floods import CAP, bytes_of_workers, meanwhile, peak_bytes
from tests.bench.heavy import BYSTANDER, answer, timed
from tests.bench.measuring import interleaved, one, report, sized, start
from tests.bench.rehearsals import HORDE, card_of, heaviest_table
from tests.loopback.payloads import DM

MINUTE = 60_000
SWARM = "Swarm"


async def rehearsal_flood(stack, folder):
    if not psutil.LINUX:
        print("The flood of rehearsals is left out, since it needs Linux's limit on memory.")
        return
    baseline = await start(stack, folder, "baseline", module="tests.bench.baseline")
    bot = await heaviest_table(stack, folder)
    psutil.Process(bot.process.pid).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
    swarm = {
        "count": sized(limits.FOES_IN_A_FIGHT),
        "hp": limits.HIT_POINTS,
        "damage": f"{limits.STRIKES_IN_A_ROUTINE} claws 1d4",
        "powers": "; ".join(f"hit: save poison or {number + 1} damage" for number in range(limits.POWERS)),
    }
    await answer(bot.discord.send("fight add", user=DM, creature="Sahuagin", encounter=SWARM, **swarm), SWARM)

    async def flood():
        for options in ({"name": SWARM, "warm_up": SWARM}, {"name": HORDE}):
            began = asyncio.get_running_loop().time()
            card = await card_of(bot, **options)
            assert "Played" in card or "too large to play through" in card, card
            took = asyncio.get_running_loop().time() - began
            print(f"{options}: {'played' if 'Played' in card else 'refused'} after {took:.0f} s", flush=True)

    async def small_rehearsal():
        card = await card_of(bot, server=BYSTANDER, name="4 barracudas")
        assert "Played" in card, card

    attack = partial(timed, lambda: answer(bot.discord.send("attack", server=BYSTANDER, ac=3, die=1), "Garth"))
    yardstick, _ = await interleaved(60, partial(one, baseline, "attack", ac=3), attack)
    trials = attack, partial(timed, small_rehearsal), partial(bytes_of_workers, bot)
    attacks, rehearsals, workers = await meanwhile(flood(), *trials)
    report("Worst rehearsals: slowest /attack", max(attacks), yardstick, "ms", 250)
    report(f"Worst rehearsals: slowest of {len(rehearsals)} small ones", max(rehearsals), MINUTE, "ms", 1)
    report("Worst rehearsals: peak memory", (peak_bytes(bot.process.pid) + max(workers)) / 10**6, CAP / 10**6, "MB", 1)
    assert "Traceback" not in bot.log, bot.log
