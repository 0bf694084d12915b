"""Whose rehearsal runs when, for how long, and what they are told meanwhile."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from bot import worker, workers
from bot.cogs.rehearsal.plays import Findings, Scenario, rehearse
from bot.errors import Refusal

log = logging.getLogger(__name__)

WORKERS = 2
"""How many run at once in all servers together. A server has only one, so it cannot hold up a small one elsewhere."""
LARGE = 100
"""Above this `Scenario.size` they run one at a time, since two would take the bot past 250 MB."""
PROGRESS_SECONDS = 2.0
PATIENCE_SECONDS = 14 * 60 - workers.MOST_SECONDS
"""For the wait alone. It leaves the worker all of its time, within the 15 minutes for which Discord takes an answer."""

_ALREADY = "This server is already rehearsing a fight. Try again when that one has been answered."
_DIED = "The rehearsal stopped before it had an answer. Nothing was changed, so you can try it again."
_SHUTTING_DOWN = "The bot is shutting down, so the rehearsal was stopped. Nothing was changed. Try again in a minute."
_TOO_LARGE = (
    "That rehearsal is too large to play through even once, so I have no figure for it. "
    "Try fewer foes, characters or powers, or leave out any warm-up."
)
_TOO_LONG = "The bot is too busy with other rehearsals to begin this one. Try again in a few minutes."


class _Rehearsal:
    def __init__(self, scenario: Scenario, places: list[asyncio.Semaphore]) -> None:
        self.done = 0.0
        self.moved = asyncio.Event()
        """It is set whenever `done` rises, and when the task ends."""
        self.task = asyncio.create_task(self._play_in_turn(scenario, places))
        self.task.add_done_callback(lambda _: self.moved.set())

    async def _play_in_turn(self, scenario: Scenario, places: list[asyncio.Semaphore]) -> Findings:
        try:
            async with AsyncExitStack() as held:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    for place in places:
                        await held.enter_async_context(place)
                findings = await workers.run(partial(rehearse, scenario, worker.Progress()), self._note)
        except TimeoutError:
            raise Refusal(_TOO_LONG) from None
        except OSError as error:
            log.error("A rehearsal's worker failed: %s", error)
            raise Refusal(_DIED) from None
        if findings is None:
            raise Refusal(_TOO_LARGE)
        return findings

    def _note(self, done: float) -> None:
        self.done = done
        self.moved.set()

    async def is_still_going(self) -> bool:
        """Waits until progress is due, and says whether the rehearsal is still running.

        The offline table holds timers, so the worker's own reports also wake this.
        """
        began = time.perf_counter()
        while not self.task.done() and (left := began + PROGRESS_SECONDS - time.perf_counter()) > 0:
            self.moved.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left):
                    await self.moved.wait()
        return not self.task.done()

    async def stop(self) -> None:
        """Stops the rehearsal, and returns when its process is gone."""
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)


class Rehearsals:
    def __init__(self) -> None:
        self._running: dict[int, _Rehearsal] = {}
        self._places = asyncio.Semaphore(WORKERS)
        self._large_place = asyncio.Semaphore()
        self._closed = False

    async def run(self, server_id: int, scenario: Scenario, progress: Callable[[float], Awaitable[None]]) -> Findings:
        """Runs a rehearsal when a worker is free.

        `progress` is told how much is done, from 0 to 1, every two seconds. It is 0 during a wait for a worker.
        """
        if self._closed:
            raise Refusal(_SHUTTING_DOWN)
        if server_id in self._running:
            raise Refusal(_ALREADY)
        places = [self._large_place, self._places] if scenario.size > LARGE else [self._places]
        rehearsal = self._running[server_id] = _Rehearsal(scenario, places)
        try:
            while await rehearsal.is_still_going():
                await progress(rehearsal.done)
            if rehearsal.task.cancelled():
                raise Refusal(_SHUTTING_DOWN)
            return rehearsal.task.result()
        finally:
            del self._running[server_id]
            await rehearsal.stop()

    async def close(self) -> None:
        """Refuses those under way and any that follow. A rehearsal changes nothing, so none is worth waiting for."""
        self._closed = True
        await asyncio.gather(*(rehearsal.stop() for rehearsal in self._running.values()))
