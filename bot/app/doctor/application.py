"""The servers that the bot is in, and what its roles allow there."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import discord
from discord.ext import commands

from bot.app.client import COGS, PERMISSIONS
from bot.app.config import Config
from bot.app.doctor.findings import Denied, Finding, Verdict, ask
from bot.app.registration import held_by_discord, outline
from bot.errors import Fatal
from bot.words import counted, listed, quoted

_SUBJECT = "Servers"
_PAGE = 200
# discord.py has an older name for the first, and would not write "in" as Discord does.
_LABELS = {"read_messages": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}


class Server(NamedTuple):
    id: int
    name: str
    granted: discord.Permissions
    """By the bot's roles. Discord leaves out what each channel overrides."""

    def __str__(self) -> str:
        return f"{quoted(self.name)} ({self.id})"


async def joined_by(client: discord.Client) -> list[Server]:
    servers: list[Server] = []
    while True:
        after = max((server.id for server in servers), default=None)
        # `fetch_guilds` drops the permissions.
        page = await ask(client.http.get_guilds(_PAGE, after=after, with_counts=False))
        for guild in page:
            servers.append(Server(int(guild["id"]), guild["name"], discord.Permissions(int(guild["permissions"]))))
        if len(page) < _PAGE:
            return servers


def invite_link(application_id: int, server_id: int | None) -> str:
    if server_id is None:
        return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS, guild=discord.Object(server_id))


def _missing(server: Server) -> list[str]:
    if server.granted.administrator:
        return []
    return [_LABELS.get(name, name.replace("_", " ").title()) for name, lacks in PERMISSIONS & ~server.granted if lacks]


def check_servers(joined: Sequence[Server], chosen: int | None, application_id: int) -> Iterator[Finding]:
    """With a server chosen, the others have no commands, so their permissions do not matter."""
    playing = [server for server in joined if chosen in (None, server.id)]
    others = listed(str(server) for server in joined if server not in playing) if chosen else ""
    if not playing:
        problem = "The bot is in no server. Invite it"
        if chosen:
            elsewhere = f" It is in {others}." if others else ""
            problem = f"The bot is not in server {chosen}.{elsewhere} Correct SEALEGS_GUILD_ID, or invite it"
        yield Finding(Verdict.FAILED, _SUBJECT, f"{problem}: {invite_link(application_id, chosen)}")
        return
    lacking = [server for server in playing if _missing(server)]
    if fine := len(playing) - len(lacking):
        where = counted(fine, "server") if len(playing) > 1 else playing[0]
        yield Finding(
            Verdict.OK, _SUBJECT, f"The bot's roles allow all it needs in {where}. A channel can still deny it."
        )
    for server in lacking:
        mend = f"Allow that for its role, or invite it again: {invite_link(application_id, server.id)}"
        yield Finding(Verdict.FAILED, _SUBJECT, f"In {server} the bot lacks {', '.join(_missing(server))}. {mend}")
    if others:
        yield Finding(Verdict.NOTE, _SUBJECT, f"There are no commands in {others}, because SEALEGS_GUILD_ID is set.")


Commands = Sequence[Mapping[str, Any]]

_COMMANDS = "Commands"
# Each server costs a request. Leftover commands come from trying the bot out, so they are in one of its first servers.
_SERVERS_SEARCHED_FOR_DOUBLES = 10


def _differences(wanted: Commands, held: Commands) -> str:
    ours, theirs = outline(wanted), outline(held)
    kinds = {
        "Missing": ours.keys() - theirs.keys(),
        "Out of date": {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]},
        "Not in this release": theirs.keys() - ours.keys(),
    }
    return " ".join(f"{kind}: {listed(sorted(names))}." for kind, names in kinds.items() if names)


def _compared(wanted: Commands, held: Commands, config: Config) -> Finding:
    place = f"in server {config.sealegs_guild_id}" if config.sealegs_guild_id else "for every server"
    differences = _differences(wanted, held)
    if not differences:
        return Finding(Verdict.OK, _COMMANDS, f"All {len(wanted)} are registered {place}, as this release has them.")
    problem = f"Discord's list of commands {place} " + (f"differs. {differences}" if held else "is empty.")
    if not config.database.exists():
        return Finding(Verdict.NOTE, _COMMANDS, f"{problem} The first start registers them.")
    return Finding(Verdict.FAILED, _COMMANDS, f"{problem} Start or restart the bot, which registers them.")


async def _doubles(client: commands.Bot, chosen: int | None, joined: Sequence[Server]) -> AsyncIterator[str]:
    """The bot withdraws its commands from their old place when the setting changes, so that is the mend."""
    if chosen:
        if await ask(held_by_discord(client, None)):
            yield (
                "They are also registered for every server, so each is listed twice. "
                "Start the bot once without SEALEGS_GUILD_ID, and then with it."
            )
        return
    for server in joined[:_SERVERS_SEARCHED_FOR_DOUBLES]:
        with suppress(Denied):
            if await ask(held_by_discord(client, server.id)):
                yield (
                    f"{server} also has commands of its own, so each is listed twice there. "
                    f"Start the bot once with SEALEGS_GUILD_ID={server.id}, and then without it."
                )


async def check_commands(client: commands.Bot, config: Config, joined: Sequence[Server]) -> AsyncIterator[Finding]:
    for cog in COGS:
        await client.add_cog(cog())
    wanted = [command.to_dict(client.tree) for command in client.tree.get_commands()]
    chosen = config.sealegs_guild_id
    try:
        held = await ask(held_by_discord(client, chosen))
    except Denied:
        if chosen is None:
            raise
        link = invite_link(client.application_id or 0, chosen)
        problem = f"The bot is not allowed to have commands in server {chosen}."
        yield Finding(Verdict.FAILED, _COMMANDS, f"{problem} Invite it again: {link}")
        return
    yield _compared(wanted, held, config)
    if held:
        async for problem in _doubles(client, chosen, joined):
            yield Finding(Verdict.FAILED, _COMMANDS, problem)


_OPEN = (
    "It is public and SEALEGS_OPEN is on, so anyone can add the bot to a server of theirs and store campaigns on this "
    "machine. Unset SEALEGS_OPEN to refuse new servers where you are not a member."
)
_OWNERS_ONLY = (
    "It is public, so anyone can add the bot, but it serves a new server only if the application's owner, or one of "
    "its team, is a member. Servers that have data go on. To serve all, set SEALEGS_OPEN=true. To stop others adding "
    "it, set Install Link to None under Installation in the developer portal, and then turn off Public Bot under Bot."
)


def _portal(application: discord.AppInfo, *, open_to_all: bool) -> Iterator[Finding]:
    problems = []
    if application.interactions_endpoint_url:
        problems.append(
            "An Interactions Endpoint URL is set, so Discord sends every command there and none to this bot. "
            "Clear it in the developer portal, under General Information."
        )
    if application.bot_require_code_grant:
        problems.append(
            "Requires OAuth2 Code Grant is on, so the invite link cannot add the bot to a server. "
            "Turn it off in the developer portal, under Bot."
        )
    in_servers = application.guild_integration_config
    # Discord may leave out both kinds of install, which says nothing about either.
    if in_servers is None and application.user_integration_config is not None:
        problems.append(
            "Guild Install is off, so the bot cannot be added to a server. "
            "Turn it on in the developer portal, under Installation."
        )
    for problem in problems:
        yield Finding(Verdict.FAILED, "Application", problem)
    if not problems:
        yield Finding(Verdict.OK, "Application", "Discord sends its commands to the bot.")
    if in_servers and in_servers.oauth2_install_params and "bot" not in in_servers.oauth2_install_params.scopes:
        yield Finding(
            Verdict.NOTE,
            "Application",
            "The portal's own install link and the Add App button lack the bot scope, so they add the commands "
            "without the bot. Add that scope for Guild Install in the developer portal, under Installation, "
            f"or use this link: {invite_link(application.id, None)}",
        )
    if application.bot_public:
        yield Finding(Verdict.NOTE, "Application", _OPEN if open_to_all else _OWNERS_ONLY)


async def check(config: Config, tell: Callable[[Finding], None], *, place_known: bool) -> None:
    """`place_known` is false if SEALEGS_GUILD_ID could not be read."""

    def skip(reason: str, *subjects: str) -> None:
        for subject in subjects:
            tell(Finding(Verdict.SKIPPED, subject, reason))

    # Not the bot's own class, whose login registers the commands.
    async with commands.Bot(commands.when_mentioned, help_command=None, intents=discord.Intents.none()) as client:
        try:
            await ask(client.login(config.checked_token()))
        except Fatal as problem:
            tell(Finding(Verdict.FAILED, "Token", str(problem)))
            skip("Not checked until Discord accepts the token.", "Application", "Servers", "Commands")
            return
        assert client.application is not None
        tell(
            Finding(
                Verdict.OK, "Token", f"Discord accepts it, for {client.user} (application {client.application_id})."
            )
        )
        for finding in _portal(client.application, open_to_all=config.sealegs_open):
            tell(finding)

        chosen = config.sealegs_guild_id
        try:
            joined = await joined_by(client)
        except Fatal as problem:
            tell(Finding(Verdict.FAILED, "Servers", str(problem)))
            skip("Not checked until the servers can be listed.", "Commands")
            return
        for finding in check_servers(joined, chosen, client.application.id):
            tell(finding)

        if not place_known:
            skip("Not checked until SEALEGS_GUILD_ID is valid.", "Commands")
        elif chosen and all(server.id != chosen for server in joined):
            skip(f"Not checked until the bot is in server {chosen}.", "Commands")
        else:
            try:
                async for finding in check_commands(client, config, joined):
                    tell(finding)
            except Fatal as problem:
                tell(Finding(Verdict.FAILED, "Commands", str(problem)))
