"""A rehearsal that is still under way whenever a test looks."""

import asyncio
import time

from bot.cogs.rehearsal.queue import Rehearsals


class EndlessStage:
    """The engine never gets past its first look at this. `begun` is a file that appears when it has looked."""

    def __init__(self, begun, size=0):
        self.begun, self.size = begun, size

    @property
    def records(self):
        self.begun.touch()
        time.sleep(600)

    foes = warm_up = records


async def unheard(_):
    pass


def wait_for_one(begun):
    asyncio.run(Rehearsals().run(1, EndlessStage(begun), unheard))
