"""An offline Discord server with the bot in it. simcord is young, so all use of it is kept here."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from typing import Any

import discord
import simcord
from simcord import ChannelHandle, InteractionResult, MemberActor, SetupError
from simcord.backend import Backend
from simcord.backend.models import Message
from simcord.components import walk_components
from simcord.preview import Preview, _markdown

from bot.app.client import SeaLegs, system_dice
from bot.app.registration import REGISTERED
from bot.cogs.rehearsal import queue
from bot.store.database import Store
from rules import Roller

Channel = ChannelHandle
Member = MemberActor
Result = InteractionResult
Page = Preview
NotPossible = SetupError
"""Something that Discord's own client would not have let a user do."""

_PLAYERS = 3
_SETTLE_SECONDS = queue.PATIENCE_SECONDS + 60
"""simcord raises an error for an answer that takes longer, so it must outwait the longest rehearsal."""
_COMMANDS_AT_FIRST_RELEASE = 11


class Server:
    def __init__(self, env: simcord.Env, name: str = "Sea Legs") -> None:
        self.env = env
        self.guild = env.create_guild(name)
        self.channel: ChannelHandle = self.guild.create_text_channel("the-reef")
        self.channels = {"the-reef": self.channel}
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.dm = self.guild.add_member(env.create_user("DM"), roles=[managers])
        self.players = [self.guild.add_member(env.create_user(f"Player{n + 1}")) for n in range(_PLAYERS)]

    @property
    def members(self) -> list[Member]:
        return [*self.players, self.dm]

    def commands(self) -> dict[str, dict[str, Any]]:
        """Returns each command's options, as the bot registered them, by the command's full name."""

        def leaves(prefix: str, command: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
            options = command.get("options") or []
            if options and options[0]["type"] == discord.AppCommandOptionType.subcommand.value:
                for subcommand in options:
                    yield from leaves(f"{command['name']} ", subcommand)
            else:
                yield prefix + command["name"], {option["name"]: option for option in options}

        return dict(leaf for command in self.env.backend.commands[None].values() for leaf in leaves("", command))

    def page(self, channel: Channel | None = None) -> Page:
        """Returns the browser page of one channel. simcord serves one page at a time."""
        return self.env.preview(channel or self.channel, viewers=self.members, layout="channel")

    def add_channel(self, name: str) -> None:
        self.channels[name] = self.guild.create_text_channel(name)

    async def catch_up(self) -> None:
        """Moves simcord's clock to the present. Ids come from that clock, which starts alike on every run.

        The server and its users should be the same each time, and are made first. Rolls should not,
        or with a database that persists they would look like redeliveries.
        """
        await self.env.advance_time(max(0.0, (datetime.now(UTC) - self.env.now()).total_seconds()))


def _keep_ids_steady(backend: Backend) -> None:
    """Gives the server and its users the same ids however many commands the bot has.

    simcord numbers commands, servers and users from one counter, commands first. One more command would give the
    server a new id, and a table kept with --database would look empty after an upgrade.
    """
    register, snowflake = backend.register_commands, backend.snowflake

    def register_with_ids_of_their_own(*arguments: Any) -> list[dict[str, Any]]:
        vars(backend)["snowflake"] = count(1).__next__
        try:
            return register(*arguments)
        finally:
            del vars(backend)["snowflake"]
            for _ in range(_COMMANDS_AT_FIRST_RELEASE):
                snowflake()

    vars(backend)["register_commands"] = register_with_ids_of_their_own


def _renew_edited_menus(backend: Backend) -> None:
    """Makes the page show an edited message's menus as they were sent, as Discord does.

    The page remembers what each menu showed by its number, or by its row if it has none, and no edit clears that.
    A menu with a new number starts afresh. The bot cannot give one, since simcord drops the numbers that it is sent.
    """
    edit, numbers = backend.edit_message, count(1)

    def edit_and_number_menus(*arguments: Any) -> Message:
        message = edit(*arguments)
        for component in walk_components(message.components):
            if "options" in component:
                component["id"] = next(numbers)
        return message

    vars(backend)["edit_message"] = edit_and_number_menus


def _show_commands_by_name() -> None:
    """Makes the page show a command mention as its name. simcord would show the markup of one in a card."""
    rewrite = _markdown._discord_multiline_quotes
    vars(_markdown)["_discord_multiline_quotes"] = lambda text: rewrite(re.sub(r"<(/[a-z ]+):\d+>", r"\1", text))


_show_commands_by_name()


def offline_bot(store: Store, dice: Roller) -> SeaLegs:
    return SeaLegs(store, dice, open_to_all=True, shard_count=1)


@asynccontextmanager
async def open_server(store: Store, dice: Roller = system_dice) -> AsyncIterator[Server]:
    # This Discord is new, whatever the database remembers having registered with the last one.
    await store.remember(REGISTERED, "{}")
    env = simcord.Env(offline_bot(store, dice), settle_timeout=_SETTLE_SECONDS)
    _keep_ids_steady(env.backend)
    _renew_edited_menus(env.backend)
    await env.start()
    try:
        env.backend.bot_user.name = "Sea Legs"
        server = Server(env)
        await env.settle()
        yield server
    finally:
        await env.shutdown()


class Browser:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._open = AsyncExitStack()
        self._showing: tuple[Channel, Page] | None = None

    async def show(self, channel: Channel) -> str | None:
        """Brings the page up to date. Returns its address if that is new."""
        if self._showing and self._showing[0] is channel:
            # Refused while the page is busy with a command of its own, which refreshes it anyway.
            with suppress(NotPossible):
                await self._showing[1].refresh()
            return None
        await self.aclose()
        page = await self._open.enter_async_context(self._server.page(channel))
        self._showing = channel, page
        return page.url

    async def aclose(self) -> None:
        self._showing = None
        await self._open.aclose()
