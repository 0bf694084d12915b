"""The bot: its cogs, its buttons, and the events that it listens for."""

import logging
import random
from contextlib import suppress

import discord
from discord import app_commands

from bot import respond
from bot.buttons.routes import ANSWERS, Control
from bot.cogs import attacks, campaigns, characters, corrections, fights, foes, rehearsals
from bot.cogs.attacks import AttackCommands
from bot.cogs.campaigns import CampaignCommands
from bot.cogs.channels import CampaignGroup, PrivacyCommands
from bot.cogs.characters import CharacterCommands, CharacterGroup
from bot.cogs.dice import DiceCommands
from bot.cogs.dm import DmGroup, FightGroup
from bot.cogs.effects import EffectCommands, EffectGroup
from bot.cogs.odds import OddsCommands
from bot.cogs.saves import SaveCommands
from bot.errors import Refusal, StorageFailure
from bot.gateway import ReconnectingHost
from bot.registration import Registration
from bot.rehearsing import Rehearsals
from bot.respond import Interaction, transfers
from bot.store import Store
from rules import Roller

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
COGS = (
    AttackCommands,
    OddsCommands,
    DiceCommands,
    CharacterCommands,
    CharacterGroup,
    FightGroup,
    EffectCommands,
    EffectGroup,
    SaveCommands,
    CampaignCommands,
    DmGroup,
    CampaignGroup,
    PrivacyCommands,
)
REGISTRATIONS = (
    attacks.register,
    characters.register,
    fights.register,
    foes.register,
    corrections.register,
    rehearsals.register,
    campaigns.register,
    transfers.register,
)
"""What each feature adds to the bot besides its commands: its buttons, and anything that it listens for."""
_SYSTEM_RANDOM = random.SystemRandom()


def system_dice(sides: int) -> int:
    return _SYSTEM_RANDOM.randint(1, sides)


class SeaLegs(ReconnectingHost):
    """The store is passed in, and is the caller's to close."""

    def __init__(
        self,
        store: Store,
        dice: Roller = system_dice,
        *,
        commands_per_minute: int = 0,
        guild_id: int | None = None,
        open_to_all: bool = False,
        shard_count: int | None = None,
    ) -> None:
        super().__init__(
            store, dice, commands_per_minute=commands_per_minute, open_to_all=open_to_all, shard_count=shard_count
        )
        self.rehearsals = Rehearsals()
        self.add_buttons(ANSWERS)
        for register in REGISTRATIONS:
            register(self)
        self._guild_id = guild_id
        self._registration = Registration(self, guild_id)
        self.tree.error(_on_command_error)

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        log.info("Invite the bot to a server: %s", self.invite_link)
        for cog in COGS:
            await self.add_cog(cog())
        self.add_dynamic_items(Control)
        await self._registration.ensure()

    async def on_ready(self) -> None:
        """The bot may have been removed from a server, or invited back, while it was not running."""
        with suppress(StorageFailure):
            await self.store.note_servers({guild.id for guild in self.guilds})

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.admission.forget(guild.id)
        with suppress(StorageFailure):
            await self.store.note_removal(guild.id, removed=True)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.admission.forget(guild.id)
        with suppress(StorageFailure):
            await self.store.note_removal(guild.id, removed=False)
        await self.on_guild_available(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """A server's own commands go when the bot is removed from it, and cannot be made before it joins."""
        if guild.id == self._guild_id:
            await self._registration.ensure()

    async def close(self) -> None:
        self._registration.stop()
        self.admission.stop()
        await self.rehearsals.close()
        await super().close()


async def _on_command_error(interaction: Interaction, error: app_commands.AppCommandError) -> None:
    """Only what fails before a command's own `respond` call arrives here."""
    log.error("Interaction %s could not be dispatched", interaction.id, exc_info=error)
    if interaction.type == discord.InteractionType.application_command:
        problem = "That command could not be started. If the bot was just updated, reload Discord and retry."
        await respond.refuse(interaction, Refusal(problem))
