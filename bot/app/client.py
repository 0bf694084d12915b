"""/dm. Discord ignores default permissions on subcommands, so the game checks for a DM each time."""

import logging
import random
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.app.gateway import ReconnectingHost
from bot.app.registration import Registration
from bot.cogs.attack import commands as attack_commands
from bot.cogs.attack.commands import AttackCommands
from bot.cogs.campaign import commands as campaign_commands
from bot.cogs.campaign.commands import (
    CampaignCommands,
    CampaignGroup,
    CampaignSubcommands,
    PrivacyCommands,
    SettingSubcommands,
)
from bot.cogs.characters import commands as characters_commands
from bot.cogs.characters.commands import CharacterCommands, CharacterGroup
from bot.cogs.corrections import commands as corrections_commands
from bot.cogs.corrections.commands import CorrectionSubcommands
from bot.cogs.dice.commands import DiceCommands
from bot.cogs.effects.commands import EffectGroup, EffectSubcommands, SaveCommands
from bot.cogs.fight import commands as fight_commands
from bot.cogs.fight.commands import FightSubcommands
from bot.cogs.foes import commands as foes_commands
from bot.cogs.foes.commands import FoeSubcommands
from bot.cogs.odds.commands import OddsCommands
from bot.cogs.rehearsal import commands as rehearsal_commands
from bot.cogs.rehearsal.commands import RehearsalSubcommands
from bot.cogs.rehearsal.queue import Rehearsals
from bot.cogs.spells.commands import EffectCommands
from bot.cogs.transfer import commands as transfer_commands
from bot.cogs.transfer.commands import TransferSubcommands
from bot.errors import Refusal, StorageFailure
from bot.store.database import Store
from bot.ui import respond
from bot.ui.buttons import ANSWERS, Control
from bot.ui.host import Interaction
from rules import Roller


class DmGroup(
    CampaignSubcommands,
    TransferSubcommands,
    EffectSubcommands,
    CorrectionSubcommands,
    SettingSubcommands,
    commands.GroupCog,
    group_name="dm",
    group_description="The DM's settings and corrections",
):
    """/dm. Discord ignores default permissions on subcommands, so each action checks for a DM itself."""


class FightGroup(
    FightSubcommands,
    FoeSubcommands,
    RehearsalSubcommands,
    commands.GroupCog,
    group_name="fight",
    group_description="Run a fight in this channel",
):
    """/fight, whose subcommands belong to several features."""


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
    attack_commands.register,
    characters_commands.register,
    fight_commands.register,
    foes_commands.register,
    corrections_commands.register,
    rehearsal_commands.register,
    campaign_commands.register,
    transfer_commands.register,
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
