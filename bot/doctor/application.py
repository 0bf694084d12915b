"""The token, and the application that it belongs to. Only GET requests are made, and the gateway is never opened."""

from collections.abc import Callable, Iterator

import discord
from discord.ext import commands

from bot.config import Config
from bot.doctor import registered, servers
from bot.doctor.asking import ask
from bot.doctor.findings import Finding, Verdict
from bot.errors import Fatal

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
            f"or use this link: {servers.invite_link(application.id, None)}",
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
            joined = await servers.joined_by(client)
        except Fatal as problem:
            tell(Finding(Verdict.FAILED, "Servers", str(problem)))
            skip("Not checked until the servers can be listed.", "Commands")
            return
        for finding in servers.check(joined, chosen, client.application.id):
            tell(finding)

        if not place_known:
            skip("Not checked until SEALEGS_GUILD_ID is valid.", "Commands")
        elif chosen and all(server.id != chosen for server in joined):
            skip(f"Not checked until the bot is in server {chosen}.", "Commands")
        else:
            try:
                async for finding in registered.check(client, config, joined):
                    tell(finding)
            except Fatal as problem:
                tell(Finding(Verdict.FAILED, "Commands", str(problem)))
