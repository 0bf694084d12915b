"""Staying connected through Discord's outages, where discord.py alone would give up or log in too often."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterator
from functools import cached_property

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.shard import Shard

from bot.ui.host import Host

log = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 5.0
LONGEST_PAUSE_SECONDS = 300.0
LOGIN_GAP_SECONDS = 5.0
"""What Discord asks for between two logins."""
SPARE_LOGINS_AN_HOUR = 20
"""Beyond one for each shard. Discord resets a token after 1,000 logins in a day."""
_HOUR = 3600
_UNAUTHORISED = 401


def pauses() -> Iterator[float]:
    """Yields the seconds to wait before each retry, doubling up to a limit."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        yield pause
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


class ReconnectingHost(Host):
    @cached_property
    def _logins(self) -> deque[float]:
        return deque(maxlen=SPARE_LOGINS_AN_HOUR + (self.shard_count or 1))

    async def launch_shards(self) -> None:
        """Launches the shards, and retries the request for the gateway's address. Each shard retries by itself."""
        for pause in pauses():
            try:
                await super().launch_shards()
                return
            except (discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
                cause = error.__cause__ or error
                if isinstance(cause, discord.HTTPException) and cause.status == _UNAUTHORISED:
                    raise discord.LoginFailure from error
                log.warning("Discord's gateway cannot be found (%s). Trying again in %g seconds", cause, pause)
            await asyncio.sleep(pause)

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        """Connects a shard with growing pauses. discord.py's own method recurses until the stack overflows."""
        for pause in pauses():
            try:
                async with asyncio.timeout(self.shard_connect_timeout):
                    socket = await DiscordWebSocket.from_client(
                        self, initial=initial, gateway=gateway, shard_id=shard_id
                    )
                break
            except (discord.DiscordException, ReconnectWebSocket, aiohttp.ClientError, OSError) as error:
                cause = str(error) or type(error).__name__
                log.warning("Discord's gateway cannot be reached (%s). Trying again in %g seconds", cause, pause)
            await asyncio.sleep(pause)
        private = vars(self)
        shard = Shard(socket, self, private["_AutoShardedClient__queue"].put_nowait)
        # After a later close before HELLO, the shard would retry with no pause, or else stop for good.
        shard._handled_exceptions += (ReconnectWebSocket,)
        private["_AutoShardedClient__shards"][shard_id] = shard
        shard.launch()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Spaces out logins to protect the token. If the wait is long, discord.py reconnects and calls this again."""
        logins = self._logins
        wait = 0.0 if initial else LOGIN_GAP_SECONDS
        if len(logins) == logins.maxlen and (rest := logins[0] + _HOUR - time.monotonic()) > wait:
            log.warning("Discord keeps ending the session. To protect the token, the next login is in %d seconds", rest)
            wait = rest
        await asyncio.sleep(wait)
        logins.append(time.monotonic())


def not_trusted(error: aiohttp.ClientConnectorCertificateError) -> str:
    """Explains a refused certificate, and how to mend it."""
    reason = getattr(error.certificate_error, "verify_message", "it was refused").rstrip(".")
    return (
        f"Python does not trust the certificate of {error.host}: {reason}. "
        'On macOS, run "Install Certificates.command" in Python\'s folder under Applications. '
        "On Linux, install the ca-certificates package. "
        "If a proxy signs this machine's traffic, set SSL_CERT_FILE in the environment to its root certificate. "
        "Check the clock too."
    )
