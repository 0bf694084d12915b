"""Opens boxes, which Discord calls modals, and hears their answers. A box's id holds all that it needs."""

import asyncio
import logging
from typing import Any, cast

import discord

from bot.errors import Refusal
from bot.table.transactions import GameFunction
from bot.ui import api, respond
from bot.ui.forms import Box
from bot.ui.host import Interaction, game_for, invocation_of, note_invocation
from bot.ui.reply import in_campaign

log = logging.getLogger(__name__)


def filled(name: str) -> str:
    """Returns the name under which a box's handler is added. It takes the id's numbers, and each field by name."""
    return f"{name} filled"


async def send(interaction: Interaction, box: Box, campaign_id: int = 0) -> None:
    modal = discord.ui.Modal(title=box.title, custom_id=in_campaign(box.custom_id, campaign_id), timeout=None)
    for field in box.fields:
        text: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=field.name,
            style=discord.TextStyle.paragraph if field.tall else discord.TextStyle.short,
            default=field.value or None,
            placeholder=field.example,
            required=field.required,
            max_length=field.longest,
        )
        modal.add_item(discord.ui.Label(text=field.label, component=text))
    # `on_submit` hears the answer, even after a restart, so discord.py need not keep the box.
    modal.stop()
    try:
        await api.attempt(interaction.client, lambda: interaction.response.send_modal(modal))
    except api.UNDELIVERED as error:
        log.warning("Could not open a box for interaction %s: %s", interaction.id, error)


async def show(interaction: Interaction, function: GameFunction[Box]) -> None:
    """Opens the box that a game function draws. A box cannot follow a defer, so a slow read is refused."""
    game = game_for(interaction)
    try:
        async with asyncio.timeout(respond.DEFER_AFTER_SECONDS * 2 / 3):
            await interaction.client.admission.require(interaction.guild_id or 0, interaction.user.id)
            box = await game.read(function)
    except TimeoutError:
        await respond.refuse(interaction, Refusal("I was too busy to open the box in time. Please try again."))
    except Exception as error:
        await respond.refuse(interaction, error)
    else:
        await send(interaction, box, game.campaign_id)


async def on_submit(interaction: Interaction) -> None:
    if interaction.type != discord.InteractionType.modal_submit:
        return
    inputs = (row["component"] for row in cast(dict[str, Any], interaction.data)["components"])
    typed = {each["custom_id"]: each.get("value") or "" for each in inputs}
    box = invocation_of(interaction)
    note_invocation(interaction, filled(box.name), typed)
    await interaction.client.buttons[filled(box.name)](interaction, *box.numbers, **typed)
