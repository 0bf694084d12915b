"""/history, /help, and /dm import, export, recap and erase."""

from functools import partial
from typing import Annotated

import discord
from discord.ext import commands

from bot import respond
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.campaigns import erasure, history, recap, settings
from bot.models.campaigns import RecapRequest
from bot.models.option_types import REASON, Option, Typed
from bot.render import cards, help_pages
from bot.render.campaigns import erasure_cards, history_card, recap_card
from bot.render.controls import ERASE_BUTTON, FORGET_BUTTON, NEWER_BUTTON, OLDER_BUTTON
from bot.respond import Audience, Interaction, erasing, moving, transfers
from bot.respond.running_bot import Host


class CampaignCommands(commands.Cog):
    @slash("Rolls and the DM's changes, newest first")
    @suggesting(character=suggestions.characters_ever)
    async def history(
        self,
        interaction: Interaction,
        character: Annotated[Typed | None, Option("Only this character's")] = None,
        number: Annotated[int | None, Option("Explain this roll, as its Why? button does")] = None,
    ) -> None:
        if number is None:
            await respond.show(interaction, partial(history.latest_page, name=character), history_card.history)
        else:
            await respond.show(interaction, partial(history.roll, number=number, name=character), cards.why_of)

    @slash("How to start, and the rules in force in this campaign")
    async def help(
        self, interaction: Interaction, topic: Annotated[help_pages.Topic, Option("What to read about")] = "start"
    ) -> None:
        await respond.show(interaction, settings.current, partial(help_pages.help_page, topic=topic))


class TransferSubcommands(commands.Cog):
    @slash("Bring in a party, a tally or a whole campaign, after a preview", name="import")
    async def import_party(
        self,
        interaction: Interaction,
        file: Annotated[
            discord.Attachment | None, Option("A CSV, .xlsx or campaign.json; leave it out to paste instead")
        ] = None,
        reason: Annotated[str | None, Option(REASON)] = None,
    ) -> None:
        if file is None:
            await transfers.offer_paste_box(interaction, reason)
        else:
            await transfers.import_file(interaction, file, reason)

    @slash("Download the party, the history and the whole campaign")
    async def export(self, interaction: Interaction) -> None:
        await moving.export(interaction)


class CampaignSubcommands(commands.Cog):
    @slash("The evening's attacks, swings, steps and damage. The DM's is posted for all")
    async def recap(self, interaction: Interaction, request: RecapRequest) -> None:
        await respond.show_at_length(
            interaction, partial(recap.sum_up, request=request), recap_card.recap, Audience.PUBLIC
        )

    @slash("Delete all of this campaign's data, after a confirmation")
    async def erase(self, interaction: Interaction) -> None:
        await respond.show(interaction, erasure.propose, erasure_cards.erase_prompt)


async def _turn_page(press: Interaction, character_id: int, number: int, *, newer: bool = False) -> None:
    page = partial(history.page, character_id=character_id or None, beside=number, newer=newer)
    await respond.show(press, page, history_card.history, Audience.IN_PLACE)


def register(host: Host) -> None:
    host.add_buttons(
        {
            OLDER_BUTTON: _turn_page,
            NEWER_BUTTON: partial(_turn_page, newer=True),
            FORGET_BUTTON: erasing.forget,
            ERASE_BUTTON: erasing.erase,
        }
    )
