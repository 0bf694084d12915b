"""Limits heavy jobs and floods of commands, so that no server or user can use up what all of them share."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.errors import Refusal


class Heavy(Enum):
    """The kinds of heavy job. Each has places of its own, so that odds never wait for other servers' files."""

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
_MINUTE = 60
_TOO_LONG = "This waited too long behind other charts, odds or files, so it was not done. Try again in a minute."


@dataclass
class _Line:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    refusing: asyncio.Lock = field(default_factory=asyncio.Lock)
    jobs: int = 0


class Gate:
    def __init__(self) -> None:
        self._lines: dict[int, _Line] = {}
        self._places = {kind: asyncio.Semaphore(count) for kind, count in PLACES.items()}

    @asynccontextmanager
    async def turn(self, guild_id: int, kind: Heavy) -> AsyncIterator[None]:
        """Waits for a place. A server's jobs run one at a time, and only the first competes with other servers."""
        line = self._lines.setdefault(guild_id, _Line())
        if line.jobs > MOST_WAITING:
            # Send the refusals one at a time, so that other servers are not kept waiting.
            async with line.refusing:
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


class Throttle:
    """A token bucket: a minute's allowance can be spent at once, and refills evenly. 0 is no limit."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[int, tuple[float, float]] = OrderedDict()

    def wait(self, user_id: int, now: float) -> float:
        """Spends one of the user's commands, or returns the seconds until there is one to spend."""
        if not self._per_minute:
            return 0
        # A bucket left alone for a minute is full, which is the same as having none.
        while self._buckets and now - next(iter(self._buckets.values()))[1] >= _MINUTE:
            self._buckets.popitem(last=False)
        left, then = self._buckets.pop(user_id, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * self._per_minute / _MINUTE)
        self._buckets[user_id] = (left - 1 if left >= 1 else left, now)
        return max(0, 1 - left) * _MINUTE / self._per_minute
