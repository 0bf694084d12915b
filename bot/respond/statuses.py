"""Showing a character's status, which is a heavy job only where it has a total of experience."""

from functools import partial

from bot.game.characters import experience
from bot.game.transactions import GameAccess, GameFunction
from bot.models.characters import Status
from bot.render.characters import status_card
from bot.render.reply import Audience
from bot.respond.answering import Outcome, answer
from bot.respond.gate import Heavy
from bot.respond.running_bot import Interaction


async def show(interaction: Interaction, function: GameFunction[Status], audience: Audience) -> None:
    async def produce(game: GameAccess) -> Outcome:
        status = await game.read(function)
        if status.earns_experience:
            async with interaction.client.gate.turn(interaction.guild_id or 0, Heavy.WORK):
                status = await game.read_at_length(partial(experience.with_total, status=status))
        return Outcome(
            [status_card.status(status) if audience == Audience.PRIVATE else status_card.shared_status(status)]
        )

    await answer(interaction, produce, audience)
