"""Decides which servers the bot serves, since anyone can add a public application to a server of theirs."""

import asyncio
import logging
import time
from functools import partial

import discord

from bot.errors import Refusal, StorageFailure
from bot.store.campaign import Server
from bot.store.database import Store
from bot.ui import api

log = logging.getLogger(__name__)

REFUSAL_STANDS_SECONDS = 60.0
_SHARED_TURN = 0
"""Servers that are not admitted yet share one place in the store's queue."""
_STRANGER = (
    "This copy of Sea Legs serves only servers where its host is a member, so nothing was done. "
    "Ask the host to join and use a command here, or host a copy of your own."
)
_NOT_INVITED = (
    "This server has Sea Legs' commands but not the bot, so it cannot see whether its host is a member. "
    "Nothing was done. Ask the host for the invite link."
)
_UNSURE = "Discord could not say whether the bot's host is a member here, so nothing was done. Try again in a moment."


def _owners_of(application: discord.AppInfo) -> set[int]:
    if application.team is None:
        return {application.owner.id}
    accepted = discord.TeamMembershipState.accepted
    return {member.id for member in application.team.members if member.membership_state == accepted}


class Admission:
    """Admits a server that has data, any server of a private application, and one where an owner is a member."""

    def __init__(self, client: discord.Client, store: Store, *, open_to_all: bool) -> None:
        self._client, self._store, self._open_to_all = client, store, open_to_all
        self._admitted: set[int] = set()
        self._refused: dict[int, tuple[float, str]] = {}
        """Until when each refusal stands, and its words. The oldest comes first."""
        self._checks: dict[int, asyncio.Task[str | None]] = {}
        self._owners: set[int] = set()

    async def require(self, guild_id: int, user_id: int) -> None:
        """Raises a refusal unless the server is served. A server's commands share one check."""
        if self._open_to_all or guild_id in self._admitted:
            return
        while self._refused and self._refused[oldest := next(iter(self._refused))][0] <= time.monotonic():
            del self._refused[oldest]
        if guild_id in self._refused and user_id not in self._owners:
            raise Refusal(self._refused[guild_id][1])
        if guild_id not in self._checks:
            self._checks[guild_id] = asyncio.create_task(self._check(guild_id, user_id))
        # Autocomplete gives up early, and the check is still wanted for the command that follows.
        if refusal := await asyncio.shield(self._checks[guild_id]):
            raise Refusal(refusal)

    def forget(self, guild_id: int) -> None:
        self._admitted.discard(guild_id)
        self._refused.pop(guild_id, None)

    def forget_admissions(self) -> None:
        """Has every server checked again, since after an erasure one that was admitted for its data may have none."""
        self._admitted.clear()

    def stop(self) -> None:
        for check in self._checks.values():
            check.cancel()

    async def _check(self, guild_id: int, user_id: int) -> str | None:
        """Admits a server, or returns the text of its refusal. A refusal that comes of a failure is not remembered."""
        try:
            refusal = await self._objection(guild_id, user_id)
        except StorageFailure as failure:
            return str(failure)
        except api.UNDELIVERED as error:
            log.warning("Could not ask whether the application's owner is in server %s: %s", guild_id, error)
            return _UNSURE
        finally:
            del self._checks[guild_id]
        self.forget(guild_id)
        if refusal:
            log.info("Refused server %s, where no owner of the application was found. See SEALEGS_OPEN", guild_id)
            self._refused[guild_id] = (time.monotonic() + REFUSAL_STANDS_SECONDS, refusal)
        else:
            self._admitted.add(guild_id)
        return refusal

    async def _objection(self, guild_id: int, user_id: int) -> str | None:
        client = self._client
        if await self._store.run_for_server(_SHARED_TURN, lambda db: Server(db, guild_id).campaigns(), writes=False):
            return None
        # Asked afresh, because the application can be made public, or change hands, while the bot runs.
        application = await api.attempt(client, client.application_info)
        owners = self._owners = _owners_of(application)
        if not application.bot_public or user_id in owners:
            return None
        for owner in owners:
            try:
                # Unlike the list of members, one member can be asked for with no privileged intent.
                await api.attempt(client, partial(client.http.get_member, guild_id, owner))
            except (discord.NotFound, discord.Forbidden) as error:
                if error.code not in (api.UNKNOWN_MEMBER, api.UNKNOWN_USER):
                    return _NOT_INVITED
            else:
                return None
        return _STRANGER
