"""Buttons and menus, and what runs when one is used. Each id holds all that it needs, so it outlives a restart.

A handler takes the numbers in its control's id and then, for a menu, the values that were chosen.
"""

import re
from collections.abc import Callable
from typing import Any, Self

import discord
from discord import app_commands

from bot.errors import Refusal
from bot.ui import respond
from bot.ui.host import Handler, Interaction
from bot.ui.reply import ANSWER_BUTTON, PREFIX, SPELL_KIND_BUTTON, Audience
from bot.ui.respond import Replies

_UNKNOWN = "That button is from an older version of Sea Legs, and no longer works. Use the command again."


def changing(function: Callable[..., Replies], audience: Audience = Audience.PUBLIC) -> Handler:
    """Makes the handler of an action, which is given the table and then the control's numbers, and a box's fields."""
    return lambda press, *numbers, **typed: respond.change(
        press, lambda table: function(table, *numbers, **typed), audience
    )


def showing(function: Callable[..., Replies], audience: Audience = Audience.PRIVATE) -> Handler:
    """Makes the handler of a control that changes nothing."""
    return lambda press, *numbers: respond.show(press, lambda table: function(table, *numbers), audience)


async def _answer(press: Interaction, draft_id: int, choice: int) -> None:
    """Runs again the command or the control that raised a question, with the answer that was pressed."""
    if (invocation := await respond.resume_question(press, draft_id, choice)) is None:
        return
    for command in press.client.tree.walk_commands():
        if isinstance(command, app_commands.Command) and invocation.name == f"/{command.qualified_name}":
            run: Handler = command.callback
            await run(command.binding, press, **{**invocation.options, **invocation.answers})
            return
    await press.client.buttons[invocation.name](press, *invocation.numbers, **invocation.options)


ANSWERS: dict[str, Handler] = {ANSWER_BUTTON: _answer, SPELL_KIND_BUTTON: _answer}


class Control(
    discord.ui.DynamicItem[discord.ui.Item[Any]], template=rf"{PREFIX}:(?P<name>[a-z_]+)(?P<numbers>(:-?\d+)*)(@\d+)?"
):
    """Any of the bot's buttons and menus. An error here would be lost, so every handler goes through `respond`."""

    def __init__(self, item: discord.ui.Item[Any], name: str, numbers: list[int]) -> None:
        super().__init__(item)
        self._name = name
        self._numbers = numbers

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item, match["name"], [int(number) for number in match["numbers"].split(":")[1:]])

    async def callback(self, interaction: Interaction) -> None:  # type: ignore[override]
        chosen = self.item.values if isinstance(self.item, discord.ui.Select) else []
        if handler := interaction.client.buttons.get(self._name):
            await handler(interaction, *self._numbers, *map(int, chosen))
        else:
            await respond.refuse(interaction, Refusal(_UNKNOWN))
