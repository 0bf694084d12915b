"""Moving a whole campaign out and in. The long work is done elsewhere, between short calls to the store."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.errors import Refusal, StorageFailure
from bot.game.campaigns import archives, exports
from bot.game.transactions import GameAccess
from bot.models.archives import ArchivePreview, Arrival
from bot.models.caller import Caller
from bot.models.news import News
from bot.render.campaigns import transfer_cards
from bot.render.fights import announcements
from bot.render.notices import Announcements
from bot.render.reply import Audience
from bot.respond import answering, redrawing, uploads
from bot.respond.answering import Outcome
from bot.respond.gate import Heavy
from bot.respond.running_bot import Interaction
from bot.store import Store
from bot.store.archive import arriving, checking, packing, pending


async def export(interaction: Interaction) -> None:
    async def produce(game: GameAccess) -> Outcome:
        files = await game.read_at_length(partial(exports.export, upload_limit=interaction.filesize_limit))
        return Outcome(transfer_cards.export(files))

    await answering.answer(interaction, produce, Audience.PRIVATE, heavy=Heavy.FILE)


async def preview(interaction: Interaction, game: GameAccess, data: bytes, reason: str | None) -> Outcome:
    # The file is checked first, so that nobody is sent to make an empty campaign for a file that is none.
    found = await uploads.read(checking.check, data)
    packed = await asyncio.to_thread(packing.compressed, data)
    caller = await game.write_bookkeeping(archives.require_room)
    await pending.keep(interaction.client.store, caller.guild_id, game.campaign_id, interaction.id, packed)
    view = ArchivePreview(
        interaction.id, found.characters, found.fights, len(found.prepared), found.actions, reason_given=bool(reason)
    )
    return Outcome([transfer_cards.archive_preview(view)])


async def _bring_in(store: Store, game: GameAccess, caller: Caller, draft_id: int) -> Arrival:
    if (data := await pending.fetch(store, caller.guild_id, game.campaign_id, draft_id)) is None:
        raise Refusal(archives.GONE)
    incoming_id = await arriving.begin(store, caller.guild_id)
    try:
        await arriving.fill(store, caller, incoming_id, data)
        return await game.write_bookkeeping(partial(archives.take_over, incoming_id=incoming_id))
    except Exception:
        # What cannot be deleted now is deleted at the next start.
        with suppress(StorageFailure):
            await arriving.abandon(store, caller.guild_id, incoming_id)
            await store.purge()
        raise


async def apply(press: Interaction, draft_id: int) -> None:
    host = press.client
    arrivals: list[tuple[Arrival, Caller]] = []

    async def produce(game: GameAccess) -> Outcome:
        caller = await game.read(archives.require_room)
        arrival = await _bring_in(host.store, game, caller, draft_id)
        arrivals.append((arrival, caller))
        # The button that was pressed belongs to the empty campaign. Those of the answer belong to the new one.
        game.campaign_id = arrival.campaign_id
        call = announcements.news(News(turns=[arrival.call] if arrival.call else []))
        return Outcome([transfer_cards.arrived(arrival)], Announcements(call))

    await answering.answer(press, produce, Audience.PUBLIC, heavy=Heavy.FILE)
    for arrival, caller in arrivals:
        with suppress(StorageFailure):
            if arrival.call:
                game = GameAccess(host.store, replace(caller, posted_by=arrival.campaign_id), host.dice)
                await redrawing.redraw_tracker(press, game, arrival.call.fight.id)
            await pending.discard(host.store, caller.guild_id, caller.posted_by or 0)
            await host.store.purge()
