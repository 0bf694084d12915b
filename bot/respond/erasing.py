"""Erasing a campaign, and forgetting a person. Each deletes its rows in short steps."""

from functools import partial

from bot.errors import Refusal
from bot.game.campaigns import erasure
from bot.game.transactions import GameAccess
from bot.render.campaigns import campaign_cards, erasure_cards
from bot.render.notices import Announcements
from bot.render.reply import Audience
from bot.respond import answering
from bot.respond.answering import Outcome
from bot.respond.gate import Heavy
from bot.respond.running_bot import Interaction


async def erase(interaction: Interaction, campaign_id: int) -> None:
    async def produce(game: GameAccess) -> Outcome:
        left = await game.commit_action(partial(erasure.erase, campaign_id=campaign_id))
        await interaction.client.store.purge()
        return Outcome(
            [erasure_cards.erased(left, lingering=interaction.client.store.log_holds_erased)], Announcements()
        )

    await answering.answer(interaction, produce, Audience.PUBLIC)


async def forget(press: Interaction, user_id: int) -> None:
    async def produce(_: GameAccess) -> Outcome:
        if user_id != press.user.id:
            raise Refusal("That is someone else's button. /forget gives you your own.")
        await press.client.store.forget(press.guild_id or 0, user_id, press.user.display_name)
        return Outcome([campaign_cards.forgotten()])

    # At the gate it waits for an import that is under way, whose rows would otherwise land after it.
    await answering.answer(press, produce, Audience.IN_PLACE, heavy=Heavy.WORK)
