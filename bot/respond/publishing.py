"""What goes out once an answer is ready, and in what order: its pages, the news, and the edits that follow."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from bot.game.transactions import GameAccess
from bot.render.notices import Announcements
from bot.render.reply import Audience, Reply
from bot.respond import api_requests, obstacles, payload, redrawing
from bot.respond.delivery import Delivery
from bot.respond.payload import Page
from bot.respond.running_bot import Interaction


async def _send(
    interaction: Interaction,
    game: GameAccess,
    delivery: Delivery,
    pages: list[Page],
    audience: Audience,
    *,
    vital: bool,
) -> None:
    for page in pages:
        if page.reply.channel_id:
            # If that channel is closed to the bot, the tracker's edit says so.
            with suppress(*api_requests.UNDELIVERED):
                await obstacles.post_if_permitted(interaction, page.reply.channel_id, page)
            continue
        message_id = await delivery.send(page, page.reply.audience or audience, vital=vital)
        if message_id and page.reply.card_of:
            interaction.client.store.remember_card(interaction.guild_id or 0, page.reply.card_of, message_id)
        if message_id and page.reply.tracker_of:
            await redrawing.adopt_tracker(
                interaction, game, page.reply.tracker_of, interaction.channel_id or 0, message_id
            )


async def _answer_and_announce(
    interaction: Interaction,
    game: GameAccess,
    delivery: Delivery,
    pages: list[Page],
    audience: Audience,
    news: Announcements,
) -> None:
    await _send(interaction, game, delivery, pages, audience, vital=True)
    if news.messages:
        openly = audience == Audience.PUBLIC and not any(page.reply.audience for page in pages)
        lines = await payload.prepare(list(news.messages), game.campaign_id)
        await _send(interaction, game, delivery, lines, Audience.PUBLIC if openly else Audience.CHANNEL, vital=True)


async def _redraw_trackers(
    interaction: Interaction, game: GameAccess, news: Announcements, announced: asyncio.Event
) -> list[str | None]:
    fights = sorted(news.trackers)
    return [
        await redrawing.redraw_tracker(interaction, game, fight, news.trackers[fight], announced) for fight in fights
    ]


async def publish(
    interaction: Interaction,
    game: GameAccess,
    delivery: Delivery,
    pages: list[Page],
    audience: Audience,
    news: Announcements | None,
) -> None:
    """`news` is None when nothing was saved, and then the pages are all that is sent."""
    if news is None:
        await _send(interaction, game, delivery, pages, audience, vital=False)
        return
    announced = asyncio.Event()
    trackers: Awaitable[list[str | None]] = _redraw_trackers(interaction, game, news, announced)
    # The edits need not wait for Discord to take the answer, unless that is itself a new tracker.
    if news.trackers and not any(page.reply.tracker_of for page in pages):
        trackers = asyncio.ensure_future(trackers)
    try:
        await _answer_and_announce(interaction, game, delivery, pages, audience, news)
    finally:
        announced.set()
        problems = await trackers
    problems += [await redrawing.redraw_card(interaction, game, action) for action in news.cards]
    for problem in filter(None, problems):
        await delivery.send(Page(Reply(lines=[problem])), Audience.PRIVATE, vital=False)
