"""Running a job in a process of its own. On a thread, long work in Python would slow every other server's."""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from bot.errors import Refusal

T = TypeVar("T")

if sys.platform == "win32":
    _WINDOWS_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _WINDOWS_FLAGS = 0


@asynccontextmanager
async def _worker() -> AsyncIterator[asyncio.subprocess.Process]:
    """A new interpreter. One spawned by `multiprocessing` would import the bot's main script, and so all of the bot."""
    process = await asyncio.create_subprocess_exec(
        # With -P and this path it finds the very code that the bot runs, whatever is in the working folder.
        *(sys.executable, "-P", "-m", "bot.worker"),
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


async def run(job: Callable[[], T], progress: Callable[[float], object] = lambda _: None) -> T:
    """The job and its result must pickle. It raises the job's refusal, or an `OSError` if the worker fails.

    However it ends, the process is gone by then.
    """
    async with _worker() as process:
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps(job))
        while hundredths := (await process.stdout.readline()).strip():
            progress(int(hundredths) / 100)
        answer = await process.stdout.read()
        if status := await process.wait():
            raise ChildProcessError(f"it ended with status {status}")
    result: T | Refusal = pickle.loads(answer)
    if isinstance(result, Refusal):
        raise result
    return result
