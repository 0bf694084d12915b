"""Taking in a paste or a file, as far as its preview."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Any, cast

import discord

from bot.buttons.routes import changing
from bot.errors import Refusal
from bot.game import permissions
from bot.game.campaigns import archives, imports
from bot.game.transactions import GameAccess
from bot.models import limits
from bot.models.campaigns import ImportRequest
from bot.render import notices
from bot.render.campaigns import transfer_cards
from bot.render.controls import (
    APPLY_BUTTON,
    APPLY_CAMPAIGN_BUTTON,
    EXPORT_BUTTON,
    PASTE_BUTTON,
    RESUME_FIGHT_BUTTON,
    custom_id,
)
from bot.render.reply import Audience
from bot.respond import answering, api_requests, moving, uploads
from bot.respond.answering import Outcome
from bot.respond.api_requests import UNDELIVERED
from bot.respond.gate import Heavy
from bot.respond.running_bot import Host, Interaction, game_for, note_errand
from bot.spreadsheets import decoding
from bot.store.archive import packing

log = logging.getLogger(__name__)

PREVIEW = "preview"
"""The name of the errand that `preview_text` runs."""
_PASTE_BOX = custom_id(PASTE_BUTTON)
_LONGEST_PASTE = 4000
"""The most that Discord allows in a box."""


async def open_paste_box(interaction: Interaction, reason: str | None = None) -> None:
    """A box cannot follow a defer, so it opens if the server's admission is slow. What is pasted is checked anyway."""
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(answering.DEFER_AFTER_SECONDS / 3):
                await interaction.client.admission.require(interaction.guild_id or 0, interaction.user.id)
    except Refusal as refusal:
        await answering.refuse(interaction, refusal)
        return
    box = discord.ui.Modal(title="Import a tally or a party", custom_id=_PASTE_BOX, timeout=None)
    text: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="text", style=discord.TextStyle.paragraph, placeholder="Garth 11\nDanica 4", max_length=_LONGEST_PASTE
    )
    why: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="reason", required=False, default=reason, max_length=limits.REASON_LENGTH
    )
    box.add_item(discord.ui.Label(text="Names and swings, or spreadsheet cells", component=text))
    box.add_item(discord.ui.Label(text="Reason", component=why))
    # `on_paste` hears the answer, even after a restart, so discord.py need not keep the box.
    box.stop()
    try:
        await api_requests.attempt(interaction.client, lambda: interaction.response.send_modal(box))
    except UNDELIVERED as error:
        log.warning("Could not open the paste box for interaction %s: %s", interaction.id, error)


async def offer_paste_box(interaction: Interaction, reason: str | None) -> None:
    """A box cannot follow a defer. If the DM check is slow or fails, the usual flow answers instead."""
    # A bad reason is refused before anything has been pasted.
    reason = ImportRequest(reason=reason).reason
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(answering.DEFER_AFTER_SECONDS / 3):
            is_dm = await game_for(interaction).read(permissions.is_dm)
        if is_dm:
            await open_paste_box(interaction, reason)
            return
    await answering.show(interaction, imports.require_importer, lambda _: transfer_cards.paste_prompt())


async def _preview(interaction: Interaction, game: GameAccess, text: str, reason: str | None) -> Outcome:
    note_errand(interaction, PREVIEW, {"text": text, "reason": reason})
    request = ImportRequest(reason=reason or None)
    await game.read(imports.require_importer)
    parsed = await game.read_at_length(partial(imports.parse, text=text))
    view = await game.write_bookkeeping(partial(imports.preview, parsed=parsed, request=request))
    return Outcome([transfer_cards.import_preview(view)])


async def preview_text(interaction: Interaction, text: str, reason: str | None) -> None:
    produce = partial(_preview, interaction, text=text, reason=reason)
    await answering.answer(interaction, produce, Audience.PRIVATE, heavy=Heavy.WORK)


async def apply_import(press: Interaction, draft_id: int) -> None:
    async def produce(game: GameAccess) -> Outcome:
        text = await game.read(partial(imports.draft_text, draft_id=draft_id))
        parsed = await game.read_at_length(partial(imports.parse, text=text))
        return await answering.commit(
            press, game, partial(imports.apply, draft_id=draft_id, parsed=parsed), notices.done
        )

    await answering.answer(press, produce, Audience.PUBLIC, heavy=Heavy.WORK)


async def on_paste(interaction: Interaction) -> None:
    data = cast(dict[str, Any], interaction.data or {})
    if interaction.type == discord.InteractionType.modal_submit and data["custom_id"] == _PASTE_BOX:
        typed = {row["component"]["custom_id"]: row["component"].get("value") for row in data["components"]}
        await preview_text(interaction, typed["text"] or "", typed.get("reason"))


async def import_file(interaction: Interaction, file: discord.Attachment, reason: str | None) -> None:
    async def produce(game: GameAccess) -> Outcome:
        await game.read(imports.require_importer)
        whole_campaign = packing.named_like_one(file.filename)
        if whole_campaign:
            packing.require_small(file.size)
        else:
            decoding.require_small(file.size)
        try:
            data = await api_requests.attempt(interaction.client, file.read, moves_a_file=True)
        except UNDELIVERED:
            raise Refusal("Discord would not hand over that file. Attach it again.") from None
        if whole_campaign or packing.looks_like_one(data):
            return await moving.preview(interaction, game, data, reason)
        return await _preview(interaction, game, await uploads.read(decoding.decode, data), reason)

    await answering.answer(interaction, produce, Audience.PRIVATE, heavy=Heavy.FILE)


def register(host: Host) -> None:
    host.add_listener(on_paste, "on_interaction")
    host.add_buttons(
        {
            PASTE_BUTTON: open_paste_box,
            PREVIEW: preview_text,
            APPLY_BUTTON: apply_import,
            APPLY_CAMPAIGN_BUTTON: moving.apply,
            RESUME_FIGHT_BUTTON: changing(archives.resume_fight, notices.done),
            EXPORT_BUTTON: moving.export,
        }
    )
