"""What answering an interaction needs from the running bot."""

from collections.abc import Callable
from typing import TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.game import perform
from bot.game.table import Table
from bot.models.requests import Caller
from bot.models.results import News
from bot.respond.throttle import Throttle
from bot.store import Store
from rules import Roller

T = TypeVar("T")

# Autocomplete fires as people type, so it has a larger allowance of its own.
_SUGGESTIONS_PER_COMMAND = 5


class Host(commands.AutoShardedBot):
    def __init__(self, store: Store, dice: Roller, *, commands_per_minute: int, shard_count: int | None) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=shard_count,
        )
        self.store = store
        self.dice = dice
        self.command_throttle = Throttle(commands_per_minute)
        self.suggestion_throttle = Throttle(commands_per_minute * _SUGGESTIONS_PER_COMMAND)
        self.answering: set[int] = set()
        """The interactions in hand."""
        self.redrawing: dict[int, bool] = {}
        """The fights whose trackers are being edited, and whether each has gone stale again meanwhile."""
        self.stopping = False

    async def look(self, interaction: "Interaction", question: Callable[[Table], T]) -> T:
        return await perform.look(self.store, caller_of(interaction), self.dice, question)

    async def act(self, interaction: "Interaction", deed: Callable[[Table], T]) -> tuple[T, News]:
        return await perform.act(self.store, caller_of(interaction), self.dice, deed)

    async def note(self, interaction: "Interaction", bookkeeping: Callable[[Table], T]) -> T:
        return await perform.note(self.store, caller_of(interaction), self.dice, bookkeeping)


Interaction = discord.Interaction[Host]


def caller_of(interaction: Interaction) -> Caller:
    user, channel = interaction.user, interaction.channel
    return Caller(
        interaction_id=interaction.id,
        guild_id=interaction.guild_id or 0,
        channel_id=interaction.channel_id or 0,
        parent_channel_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        user_id=user.id,
        user_name=user.display_name,
        role_ids=frozenset(role.id for role in user.roles) if isinstance(user, discord.Member) else frozenset(),
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        at=int(interaction.created_at.timestamp()),
    )
