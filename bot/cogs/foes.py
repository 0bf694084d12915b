"""/fight add, /fight edit and /fight prepared."""

from functools import partial
from typing import Annotated

from discord.ext import commands

from bot import respond
from bot.buttons.routes import showing
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.fights import encounters, foe_edits, foes, views
from bot.models.foes import FoeEditRequest, FoeRequest
from bot.models.option_types import Option, Typed
from bot.render.controls import SECRETS_BUTTON
from bot.render.fights import prepared_card, secrets_card
from bot.respond import Audience, Interaction
from bot.respond.running_bot import Host


class FoeSubcommands(commands.Cog):
    @slash("DM: bring in foes, or prepare them for later, privately", without=["reason"])
    @suggesting(
        creature=suggestions.creatures_and_reinforcements,
        encounter=suggestions.prepared,
        spells=suggestions.several_spells,
    )
    async def add(self, interaction: Interaction, request: FoeRequest) -> None:
        await respond.change(interaction, partial(foes.add, request=request), prepared_card.added, Audience.PRIVATE)

    @slash("DM: correct, rename or reveal foes, or set an initiative, privately", without=["count", "apart"])
    @suggesting(creature=suggestions.to_edit, encounter=suggestions.prepared, spells=suggestions.several_spells)
    async def edit(self, interaction: Interaction, request: FoeEditRequest) -> None:
        await respond.change(
            interaction, partial(foe_edits.edit, request=request), prepared_card.added, Audience.PRIVATE
        )

    @slash("DM: list the encounters that are waiting, or drop one, privately")
    @suggesting(drop=suggestions.prepared)
    async def prepared(
        self, interaction: Interaction, drop: Annotated[Typed | None, Option("An encounter to throw away")] = None
    ) -> None:
        if drop is None:
            await respond.show(interaction, encounters.listing, prepared_card.prepared)
        else:
            dropping = partial(encounters.drop, name=drop)
            await respond.change(interaction, dropping, prepared_card.prepared, Audience.PRIVATE)


def register(host: Host) -> None:
    host.add_buttons({SECRETS_BUTTON: showing(views.secrets_of, secrets_card.secrets)})
