"""Answering with a rehearsal, which takes seconds and so shows its progress."""

from contextlib import suppress
from typing import Protocol, cast

from bot.game.transactions import GameAccess, GameFunction
from bot.models.rehearsals import Programme
from bot.rehearsing import Rehearsals
from bot.render.fights import rehearsal_card
from bot.render.reply import Audience
from bot.respond import api_requests, payload
from bot.respond.answering import Outcome, answer
from bot.respond.running_bot import Interaction


class Rehearser(Protocol):
    """A running bot that has a queue for rehearsals."""

    rehearsals: Rehearsals


async def rehearse(interaction: Interaction, function: GameFunction[Programme]) -> None:
    """The database is read once, for copies, and is free while they are played."""
    host = interaction.client

    async def produce(game: GameAccess) -> Outcome:
        programme = await game.read(function)

        async def show_progress(share: float) -> None:
            edit = payload.as_edit(payload.message(rehearsal_card.under_way(programme, share)))
            # The card is still worth sending if Discord loses a word of progress.
            with suppress(*api_requests.UNDELIVERED):
                await api_requests.attempt(host, lambda: interaction.edit_original_response(**edit))

        findings = await cast(Rehearser, host).rehearsals.run(interaction.guild_id or 0, programme.stage, show_progress)
        return Outcome([rehearsal_card.rehearsal(programme, findings)])

    await answer(interaction, produce, Audience.PRIVATE, defer_at_once=True)
