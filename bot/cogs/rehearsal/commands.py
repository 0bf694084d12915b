"""/fight rehearse and /fight wander, with their suggestions and buttons."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol, cast

from discord.ext import commands

from bot.cogs.foes import encounters
from bot.cogs.foes.cards import REHEARSE_FIGHT_BUTTON, REHEARSE_PREPARED_BUTTON
from bot.cogs.rehearsal import card, setup, wander
from bot.cogs.rehearsal.queue import Rehearsals
from bot.cogs.rehearsal.setup import RehearsalPlan, RehearsalRequest
from bot.cogs.rehearsal.wander import START_PREPARED_BUTTON, WANDER_AGAIN_BUTTON, WanderRequest
from bot.table.bestiary import PREPARED
from bot.table.table import Table
from bot.table.transactions import GameAccess, GameFunction
from bot.ui import api, respond, suggestions
from bot.ui.buttons import changing
from bot.ui.host import Handler, Host, Interaction
from bot.ui.options import slash, suggesting
from bot.ui.reply import Audience
from bot.ui.respond import Outcome, answer
from bot.ui.suggestions import Offers


def encounters_and_creatures(table: Table, _: str | None) -> Offers:
    return suggestions.plain([f"{name}{PREPARED}" for name in encounters.names(table)]) | suggestions.creatures(
        table, None
    )


class Rehearser(Protocol):
    """A running bot that has a queue for rehearsals."""

    rehearsals: Rehearsals


async def rehearse(interaction: Interaction, function: GameFunction[RehearsalPlan]) -> None:
    """Runs a rehearsal, showing its progress. The database is read once, for copies, and is free meanwhile."""
    host = interaction.client

    async def produce(game: GameAccess) -> Outcome:
        plan = await game.read(function)

        async def show_progress(share: float) -> None:
            edit = api.as_edit(api.message(card.under_way(plan, share)))
            # The card is still worth sending if Discord loses a word of progress.
            with suppress(*api.UNDELIVERED):
                await api.attempt(host, lambda: interaction.edit_original_response(**edit))

        findings = await cast(Rehearser, host).rehearsals.run(interaction.guild_id or 0, plan.scenario, show_progress)
        return Outcome([card.rehearsal(plan, findings)])

    await answer(interaction, produce, Audience.PRIVATE, defer_at_once=True)


class RehearsalSubcommands(commands.Cog):
    @slash("DM: play a fight out hundreds of times, privately, to see whether the party is ready")
    @suggesting(name=encounters_and_creatures, warm_up=encounters_and_creatures)
    async def rehearse(self, interaction: Interaction, request: RehearsalRequest) -> None:
        await rehearse(interaction, partial(setup.plan_request, request=request))

    @slash("DM: roll a wandering encounter, and prepare it privately")
    async def wander(self, interaction: Interaction, request: WanderRequest) -> None:
        rolling = partial(wander.wander, request=request)
        await respond.change(interaction, rolling, audience=Audience.PRIVATE)


def _rehearsing(function: Callable[[Table, int], RehearsalPlan]) -> Handler:
    return lambda press, record_id: rehearse(press, lambda table: function(table, record_id))


def register(host: Host) -> None:
    host.add_buttons(
        {
            REHEARSE_FIGHT_BUTTON: _rehearsing(setup.plan_fight),
            REHEARSE_PREPARED_BUTTON: _rehearsing(setup.plan_prepared),
            START_PREPARED_BUTTON: changing(wander.start),
            WANDER_AGAIN_BUTTON: changing(wander.roll_again, audience=Audience.IN_PLACE),
        }
    )
