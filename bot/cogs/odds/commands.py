"""The /odds command and its suggestions."""

from functools import partial

from discord.ext import commands

from bot.cogs.odds import plans
from bot.cogs.odds.plans import OddsRequest
from bot.table.table import Table
from bot.ui import respond, suggestions
from bot.ui.host import Interaction
from bot.ui.options import slash, suggesting
from bot.ui.suggestions import Offers


def odds_targets(table: Table, character: str | None) -> Offers:
    return (
        suggestions.offer(suggestions.living_foes(table))
        | suggestions.last_label(suggestions.acting(table, character))
        | suggestions.creatures(table, None)
    )


class OddsCommands(commands.Cog):
    @slash("What your next attack needs with each weapon, and how long adapting will take")
    @suggesting(character=suggestions.characters, target=odds_targets)
    async def odds(self, interaction: Interaction, request: OddsRequest) -> None:
        await respond.show_at_length(interaction, partial(plans.odds, request=request))
