"""The one gate for heavy jobs, so that no server can fill the threads or the memory that all of them share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.errors import Refusal


class Heavy(Enum):
    """Each kind has places of its own, so that odds never wait for other servers' files."""

    WORK = auto()
    """Long work on what is stored, such as odds, a chart or a recap."""
    FILE = auto()
    """Taking in or sending out a file, which can hold a few hundred megabytes."""


PLACES = {Heavy.WORK: 3, Heavy.FILE: 2}
"""How many run at once in all servers together."""
MOST_WAITING = 7
"""In one server. It is enough for a whole table to ask for odds together."""
PATIENCE_SECONDS = 120
"""Longer than the largest import, and well within the 15 minutes for which Discord takes an answer."""

_FULL = (
    "This server already has several charts, odds or files waiting, so this was not done. "
    "Try again when they have been answered. Rolls work as usual."
)
_TOO_LONG = "This waited too long behind other charts, odds or files, so it was not done. Try again in a minute."


@dataclass
class _Line:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    way_out: asyncio.Lock = field(default_factory=asyncio.Lock)
    jobs: int = 0


class Gate:
    def __init__(self) -> None:
        self._lines: dict[int, _Line] = {}
        self._places = {kind: asyncio.Semaphore(count) for kind, count in PLACES.items()}

    @asynccontextmanager
    async def turn(self, guild_id: int, kind: Heavy) -> AsyncIterator[None]:
        """A server's jobs run one at a time, in order. Only the first of them competes with other servers."""
        line = self._lines.setdefault(guild_id, _Line())
        if line.jobs > MOST_WAITING:
            # Each refusal is a request to Discord. They leave in single file, so that others' answers pass between.
            async with line.way_out:
                await asyncio.sleep(0)
            raise Refusal(_FULL)
        line.jobs += 1
        try:
            async with AsyncExitStack() as held:
                try:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        await held.enter_async_context(line.front)
                        await held.enter_async_context(self._places[kind])
                except TimeoutError:
                    raise Refusal(_TOO_LONG) from None
                yield
        finally:
            line.jobs -= 1
            if not line.jobs:
                del self._lines[guild_id]
