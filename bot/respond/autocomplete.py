"""Answers to autocomplete, which has a flood limit of its own and shows no errors."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from discord import app_commands

from bot.errors import Refusal
from bot.game import suggestions
from bot.game.suggestions import Source
from bot.models import limits
from bot.names import clip
from bot.render.reply import MENU_OPTIONS
from bot.respond.answering import DEFER_AFTER_SECONDS
from bot.respond.running_bot import Interaction, game_for

Choices = list[app_commands.Choice[str]]


def completer(offers: Source) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    async def complete(interaction: Interaction, typed: str) -> Choices:
        return await _suggest(interaction, offers, typed)

    return complete


async def _suggest(interaction: Interaction, offers: Source, typed: str) -> Choices:
    """Autocomplete cannot be deferred, so a slow database gets an empty list in time."""
    host = interaction.client
    if host.suggestion_throttle.wait(interaction.user.id, time.monotonic()):
        return []
    narrow = suggestions.continuing_a_list if offers in suggestions.LISTS else suggestions.narrowed
    # No command has both of these.
    whose = getattr(interaction.namespace, "character", None) or getattr(interaction.namespace, "encounter", None)
    try:
        async with asyncio.timeout(DEFER_AFTER_SECONDS):
            await host.admission.require(interaction.guild_id or 0, interaction.user.id)
            offered = await game_for(interaction).read(lambda table: narrow(offers(table, whose or None), typed))
    except (TimeoutError, Refusal):
        return []
    return [
        app_commands.Choice(name=clip(label, limits.CHOICE_LENGTH), value=value[: limits.CHOICE_LENGTH])
        for value, label in list(offered.items())[:MENU_OPTIONS]
    ]
