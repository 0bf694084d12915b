"""`make bench`: the real process beside its yardsticks, over loopback. docs/performance.md has the method."""

import argparse
import asyncio
import gc
import platform
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import psutil

from tests.bench import measuring
from tests.bench.departures import departures
from tests.bench.everyday import growth, scale
from tests.bench.floods import floods, zips
from tests.bench.heavy import fairness
from tests.bench.practice import practice
from tests.bench.rehearsal_flood import rehearsal_flood
from tests.bench.rehearsals import engine, profile, rehearsal
from tests.bench.speed import speed


async def main():
    every_run = (speed, fairness, floods, zips, departures, scale, growth, rehearsal, rehearsal_flood)
    parts = {part.__name__: part for part in every_run}
    usual = list(parts)
    parts |= {part.__name__: part for part in (engine, profile, practice)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=usual, help="the parts to run")
    parser.add_argument("--quick", action="store_true", help="only check that it runs; the figures mean nothing")
    options = parser.parse_args()
    measuring.quick = options.quick
    print(f"Python {platform.python_version()}, {platform.system()}, {psutil.cpu_count()} cores")
    # A collection in this process would be timed as the bot's delay.
    gc.disable()
    for name in options.only:
        # Beside the checkout: /tmp may be in memory, where a commit costs nothing.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
            async with AsyncExitStack() as stack:
                await parts[name](stack, Path(folder).resolve())
    return f"Missed: {'; '.join(measuring.missed)}" if measuring.missed else 0


sys.exit(asyncio.run(main()))
