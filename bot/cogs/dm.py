"""/dm. Discord ignores default permissions on subcommands, so the game checks for a DM each time."""

from discord.ext import commands

from bot.cogs.campaigns import CampaignSubcommands, TransferSubcommands
from bot.cogs.corrections import CorrectionSubcommands
from bot.cogs.effects import EffectSubcommands
from bot.cogs.fights import FightSubcommands
from bot.cogs.foes import FoeSubcommands
from bot.cogs.rehearsals import RehearsalSubcommands
from bot.cogs.settings import SettingSubcommands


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
