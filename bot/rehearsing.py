"""Running each rehearsal in a process of its own, so that no table waits for another's."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.errors import Refusal
from bot.models.rehearsals import Findings, Stage

log = logging.getLogger(__name__)

WORKERS = 1
"""How many run at once in all servers together. The rest wait, since two large ones would take the bot past 250 MB."""
PROGRESS_SECONDS = 2.0
PATIENCE_SECONDS = 300
"""For the wait and the work together. It is well within the 15 minutes for which Discord takes an answer."""

_ALREADY = "This server is already rehearsing a fight. Try again when that one has been answered."
_DIED = "The rehearsal stopped before it had an answer. Nothing was changed, so you can try it again."
_SHUTTING_DOWN = "The bot is shutting down, so the rehearsal was stopped. Nothing was changed. Try again in a minute."
_TOO_LONG = "The bot is too busy to finish this rehearsal, so it was stopped. Try again in a few minutes."

if sys.platform == "win32":
    _WINDOWS_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _WINDOWS_FLAGS = 0


@asynccontextmanager
async def _worker() -> AsyncIterator[asyncio.subprocess.Process]:
    """A new interpreter. One spawned by `multiprocessing` would import the bot's main script, and so all of the bot."""
    process = await asyncio.create_subprocess_exec(
        # With -P and this path it finds the very code that the bot runs, whatever is in the working folder.
        *(sys.executable, "-P", "-m", "bot.rehearsal_worker"),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C then reaches only the bot, which stops the worker and says why.
        process_group=0,
        creationflags=_WINDOWS_FLAGS,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


class _Rehearsal:
    def __init__(self, stage: Stage, places: asyncio.Semaphore) -> None:
        self.done = 0.0
        self.moved = asyncio.Event()
        """It is set whenever `done` rises, and when the task ends."""
        self.task = asyncio.create_task(self._play_in_turn(stage, places))
        self.task.add_done_callback(lambda _: self.moved.set())

    async def _play_in_turn(self, stage: Stage, places: asyncio.Semaphore) -> Findings:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS), places, _worker() as process:
                return await self._play(stage, process)
        except TimeoutError:
            raise Refusal(_TOO_LONG) from None
        except OSError as error:
            log.error("A rehearsal's worker failed: %s", error)
            raise Refusal(_DIED) from None

    async def _play(self, stage: Stage, process: asyncio.subprocess.Process) -> Findings:
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps(stage))
        while hundredths := (await process.stdout.readline()).strip():
            self.done = int(hundredths) / 100
            self.moved.set()
        answer = await process.stdout.read()
        if status := await process.wait():
            raise ChildProcessError(f"it ended with status {status}")
        findings: Findings = pickle.loads(answer)
        return findings

    async def is_still_going(self) -> bool:
        """Waits until it is time to tell its progress. The offline table holds timers, so its own lines count too."""
        began = time.perf_counter()
        while not self.task.done() and (left := began + PROGRESS_SECONDS - time.perf_counter()) > 0:
            self.moved.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left):
                    await self.moved.wait()
        return not self.task.done()

    async def stop(self) -> None:
        """Returns when its process is gone."""
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)


class Rehearsals:
    def __init__(self) -> None:
        self._running: dict[int, _Rehearsal] = {}
        self._places = asyncio.Semaphore(WORKERS)
        self._closed = False

    async def run(self, server_id: int, stage: Stage, progress: Callable[[float], Awaitable[None]]) -> Findings:
        """`progress` is told how much is done, from 0 to 1, every two seconds. It is 0 during a wait for a worker."""
        if self._closed:
            raise Refusal(_SHUTTING_DOWN)
        if server_id in self._running:
            raise Refusal(_ALREADY)
        rehearsal = self._running[server_id] = _Rehearsal(stage, self._places)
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
