"""/status, /party, /history, /odds and /help."""

from discord import app_commands
from discord.ext import commands

from bot import respond
from bot.cogs.options import CHARACTER, given, suggesting
from bot.game import forecasts, reports, suggestions
from bot.models.requests import OddsRequest
from bot.render import history, manual, odds, sheet
from bot.respond import Audience, Interaction


class Reports(commands.Cog):
    @app_commands.command(description="A character's sheet and progress, and what the water does to them")
    @app_commands.describe(character=CHARACTER)
    @suggesting(character=suggestions.characters)
    async def status(self, interaction: Interaction, character: str | None = None) -> None:
        await respond.look(interaction, lambda t: reports.status(t, t.character(character)), sheet.status)

    @app_commands.command(description="Everyone's penalty and progress")
    async def party(self, interaction: Interaction) -> None:
        await respond.look(interaction, reports.party, sheet.party, Audience.PUBLIC)

    @app_commands.command(description="Rolls and the DM's changes, newest first")
    @app_commands.describe(character="Only this character's")
    @suggesting(character=suggestions.characters_ever)
    async def history(self, interaction: Interaction, character: str | None = None) -> None:
        await respond.look(interaction, lambda t: reports.history_of(t, character), history.history)

    @app_commands.command(description="Each weapon's chances, and how long adapting will take")
    @app_commands.describe(
        character="Whose odds; a DM who leaves it out sees the whole party",
        target="A foe in the fight, or a creature of the bestiary",
        ac="An armour class to reckon against",
    )
    @suggesting(character=suggestions.characters, target=suggestions.quarries)
    async def odds(
        self,
        interaction: Interaction,
        character: str | None = None,
        target: str | None = None,
        ac: int | None = None,
    ) -> None:
        options = given(interaction)
        await respond.look(interaction, lambda t: forecasts.odds(t, OddsRequest.parse(**options)), odds.odds)

    @app_commands.command(description="How to start, and the rules in force in this campaign")
    @app_commands.describe(topic="What to read about")
    async def help(self, interaction: Interaction, topic: manual.Topic = "start") -> None:
        await respond.look(interaction, lambda t: t.setup, lambda setup: manual.help_page(setup, topic))
