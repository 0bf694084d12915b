"""/fight rehearse and /fight wander."""

from collections.abc import Callable
from functools import partial

from discord.ext import commands

from bot import respond
from bot.buttons.routes import changing
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.fights import staging, wandering
from bot.game.table import Table
from bot.models.encounters import WanderRequest
from bot.models.rehearsals import Programme, RehearsalRequest
from bot.render.controls import (
    REHEARSE_FIGHT_BUTTON,
    REHEARSE_PREPARED_BUTTON,
    START_PREPARED_BUTTON,
    WANDER_AGAIN_BUTTON,
)
from bot.render.fights import prepared_card, tracker_card
from bot.respond import Audience, Interaction, rehearsing
from bot.respond.running_bot import Handler, Host


class RehearsalSubcommands(commands.Cog):
    @slash("DM: play a fight out hundreds of times, privately, to see whether the party is ready")
    @suggesting(name=suggestions.encounters_and_creatures, warm_up=suggestions.encounters_and_creatures)
    async def rehearse(self, interaction: Interaction, request: RehearsalRequest) -> None:
        await rehearsing.rehearse(interaction, partial(staging.as_asked, request=request))

    @slash("DM: roll a wandering encounter, and prepare it privately")
    async def wander(self, interaction: Interaction, request: WanderRequest) -> None:
        rolling = partial(wandering.wander, request=request)
        await respond.change(interaction, rolling, prepared_card.wanderers, Audience.PRIVATE)


def _rehearsing(function: Callable[[Table, int], Programme]) -> Handler:
    return lambda press, record_id: rehearsing.rehearse(press, lambda table: function(table, record_id))


def register(host: Host) -> None:
    host.add_buttons(
        {
            REHEARSE_FIGHT_BUTTON: _rehearsing(staging.of_fight),
            REHEARSE_PREPARED_BUTTON: _rehearsing(staging.of_prepared),
            START_PREPARED_BUTTON: changing(wandering.start, tracker_card.opening),
            WANDER_AGAIN_BUTTON: changing(wandering.roll_again, prepared_card.wanderers, Audience.IN_PLACE),
        }
    )
