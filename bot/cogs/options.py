"""Options that several commands share."""

from collections.abc import Callable, Coroutine
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands

from bot import respond
from bot.game.suggestions import Offers
from bot.game.table import Table
from bot.respond import Interaction

C = TypeVar("C")
Source = Callable[[Table, str | None], Offers]

StyleOption = Literal["none", "underwater", "superior"]
REASON = "Why, for the history"
CHARACTER = "Which character (your default, if left out)"


def _completer(
    source: Source,
) -> Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    async def complete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await respond.suggest(interaction, source, typed)

    return complete


def suggesting(**sources: Source) -> Callable[[C], C]:
    """Gives each named option autocomplete from a function in `game.suggestions`."""
    return app_commands.autocomplete(**{option: _completer(source) for option, source in sources.items()})


def given(interaction: Interaction, *leaving_out: str) -> dict[str, Any]:
    """The options that were filled in, for a request to validate. A user or role stands as its id.

    A command's signature is what Discord is told. Reading the values from here saves naming each again.
    """
    return {
        name: value.id if isinstance(value, discord.Member | discord.User | discord.Role) else value
        for name, value in interaction.namespace
        if name not in leaving_out
    }
