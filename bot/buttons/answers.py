"""A question's buttons, which run again the command or the control that raised it."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from discord import app_commands

from bot import respond
from bot.respond import Interaction, transfers

Handler = Callable[..., Awaitable[None]]


async def finish(press: Interaction, controls: Mapping[Any, Handler], draft_id: int, choice: int) -> None:
    if (errand := await respond.recall(press, draft_id, choice)) is None:
        return
    for command in press.client.tree.walk_commands():
        if isinstance(command, app_commands.Command) and errand.name == f"/{command.qualified_name}":
            run: Handler = command.callback
            await run(command.binding, press, **{**errand.options, **errand.answers})
            return
    handler: Handler = transfers.preview_text if errand.name == transfers.PREVIEW else controls[errand.name]
    await handler(press, *errand.numbers, **errand.options)
