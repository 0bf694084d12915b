"""/character, /status and /party."""

from functools import partial
from typing import Annotated

import discord
from discord.ext import commands

from bot import respond
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.characters import armoury, positions, sheets, status
from bot.models.characters import NewSheet, PositionRequest, SheetEdit
from bot.models.option_types import CHARACTER, Option, Typed
from bot.models.weapon_request import WeaponRequest
from bot.render import notices
from bot.render.characters import party_card, status_card
from bot.render.charts import contents
from bot.render.controls import CHART_BUTTON, PARTY_BUTTON, SHARE_BUTTON
from bot.respond import Audience, Interaction, statuses
from bot.respond.running_bot import Host, name_of

_SHEET_SUGGESTIONS = {
    "character_class": suggestions.classes,
    "weapon": suggestions.weapons,
    "henchman_of": suggestions.own_characters,
    "spells": suggestions.several_spells,
}


class CharacterGroup(commands.GroupCog, group_name="character", group_description="Enter and change characters"):
    @slash("Enter a character. It needs thac0, or class and level")
    @suggesting(**_SHEET_SUGGESTIONS)
    async def add(self, interaction: Interaction, request: NewSheet) -> None:
        await respond.change(interaction, partial(sheets.add, request=request), status_card.welcome)

    @slash("Change a character's sheet, in the open")
    @suggesting(character=suggestions.own_characters, **_SHEET_SUGGESTIONS)
    async def edit(
        self, interaction: Interaction, character: Annotated[Typed, Option("Whose sheet")], request: SheetEdit
    ) -> None:
        await respond.change(interaction, partial(sheets.edit, name=character, request=request), notices.done)

    @slash("Carry, change or drop a weapon")
    @suggesting(weapon=suggestions.weapons, character=suggestions.own_characters)
    async def weapon(self, interaction: Interaction, request: WeaponRequest) -> None:
        await respond.change(interaction, partial(armoury.carry, request=request), notices.done)

    @slash("Choose your default character")
    @suggesting(character=suggestions.own_characters)
    async def use(
        self, interaction: Interaction, character: Annotated[Typed, Option("Whom your commands mean from now on")]
    ) -> None:
        await respond.change(interaction, partial(sheets.use, name=character), notices.done)

    @slash("Take a character out of the party, keeping their history")
    @suggesting(character=suggestions.own_characters)
    async def retire(self, interaction: Interaction, character: Annotated[Typed, Option("Who retires")]) -> None:
        await respond.change(interaction, partial(sheets.retire, name=character), notices.done)

    @slash("Put characters in the water, out of it or away, and in the front rank or the rear")
    @suggesting(character=suggestions.several_characters)
    async def position(self, interaction: Interaction, request: PositionRequest) -> None:
        await respond.change(interaction, partial(positions.position, request=request), notices.done)

    @slash("Let another player act for a character, or take them back")
    @suggesting(character=suggestions.own_characters)
    async def lend(
        self,
        interaction: Interaction,
        character: Annotated[Typed, Option("Whom to lend")],
        player: Annotated[discord.User | None, Option("Who may act for them; leave it out to take them back")] = None,
    ) -> None:
        borrower = (player.id, name_of(player)) if player else None
        await respond.change(interaction, partial(sheets.lend, name=character, borrower=borrower), notices.done)


class CharacterCommands(commands.Cog):
    @slash("A character's sheet and progress, and what the water does to them")
    @suggesting(character=suggestions.characters)
    async def status(
        self, interaction: Interaction, character: Annotated[Typed | None, Option(CHARACTER)] = None
    ) -> None:
        await statuses.show(interaction, partial(status.of_name, name=character), Audience.PRIVATE)

    @slash("Everyone's penalty and progress")
    async def party(self, interaction: Interaction) -> None:
        await respond.show(interaction, status.of_party, party_card.party, Audience.PUBLIC)


async def _share(press: Interaction, character_id: int) -> None:
    await statuses.show(press, partial(status.to_share, character_id=character_id), Audience.PUBLIC)


async def _turn_page(press: Interaction, page: int) -> None:
    await respond.show(press, status.of_party, partial(party_card.party, page=page), Audience.IN_PLACE)


async def _chart(press: Interaction) -> None:
    await respond.show_at_length(press, status.of_party, contents.party_progress, Audience.PUBLIC)


def register(host: Host) -> None:
    host.add_buttons({SHARE_BUTTON: _share, PARTY_BUTTON: _turn_page, CHART_BUTTON: _chart})
