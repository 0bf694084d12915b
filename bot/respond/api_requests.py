"""One request to Discord: how long it may take, when it is tried again, and what its errors mean."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, TypeVar

import aiohttp
import discord

from bot.respond import payload
from bot.respond.payload import Page

T = TypeVar("T")

PATIENCE_SECONDS = 10.0
FILE_PATIENCE_SECONDS = 180.0

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

# From the JSON error codes in Discord's documentation.
UNKNOWN_CHANNEL = 10003
UNKNOWN_MEMBER = 10007
UNKNOWN_USER = 10013
DAILY_COMMAND_LIMIT = 30034
ALREADY_ACKNOWLEDGED = 40060
MISSING_ACCESS = 50001
THREAD_ARCHIVED = 50083
THREAD_LOCKED = 160005


class Unconfirmed(OSError):
    """The request hung or was cut off, so Discord may or may not have acted on it."""


class _PromptBucket(discord.http.Ratelimit):
    _refilling: ClassVar[set[asyncio.Task[None]]] = set()

    async def __aexit__(self, *error: Any) -> None:
        task = asyncio.create_task(super().__aexit__(*error))
        self._refilling.add(task)
        task.add_done_callback(self._refilling.discard)


def hand_over_answers_at_once() -> None:
    """discord.py keeps back the answer that empties a rate limit's bucket until it refills, which looks like a hang.

    After this, only the next request waits.
    """
    discord.http.Ratelimit = _PromptBucket  # type: ignore[misc]


def code_of(error: Exception) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


async def attempt(client: discord.Client, request: Callable[[], Awaitable[T]], *, moves_a_file: bool = False) -> T:
    """Gives up on a request that hangs, and repeats once one whose connection broke."""
    try:
        async with asyncio.timeout(FILE_PATIENCE_SECONDS if moves_a_file else PATIENCE_SECONDS):
            try:
                return await request()
            except (aiohttp.ClientError, OSError):
                return await _again(request)
    except TimeoutError:
        # If discord.py was waiting out a global rate limit, it would hold every later request for ever.
        if gate := client.http._global_over:
            gate.set()
        raise Unconfirmed("Discord did not answer in time") from None


async def _again(request: Callable[[], Awaitable[T]]) -> T:
    try:
        return await request()
    except UNDELIVERED as error:
        raise Unconfirmed(f"the connection broke, and a second try gave: {error}") from error


async def post(client: discord.Client, where: discord.abc.Messageable, page: Page, *, note: str = "") -> int:
    """Sends an ordinary message, and returns its id. Discord knows a second try by its nonce, and posts only one."""
    nonce = secrets.randbits(64)
    # The page may fill its card or its text to the limit, so a note goes in whichever of the two it does not use.
    extra: dict[str, Any] = {}
    if note:
        extra = {"content": note} if page.reply.title else {"embed": discord.Embed(description=note)}
    sent = await attempt(
        client, lambda: where.send(**payload.message(*page), **extra, nonce=nonce), moves_a_file=has_file(page)
    )
    return sent.id


def has_file(page: Page) -> bool:
    return bool(page.png or page.reply.files)
