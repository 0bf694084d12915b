"""The loopback Discord with what only `sealegs doctor` asks for: the list of servers, and the portal's settings."""

from aiohttp import web

from bot.app.client import PERMISSIONS
from tests.loopback import payloads
from tests.loopback.discord_server import Discord, reply

_LARGEST_PAGE = 200


def _as_discord_lists(value):
    """Discord leaves out what is false or empty."""
    if isinstance(value, list):
        return [_as_discord_lists(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_discord_lists(item) for key, item in value.items() if item is not False and item != []}
    return value


class DiscordWithPortal(Discord):
    def __init__(self, guilds=1):
        super().__init__(guilds)
        self.portal, self.names, self.granted = {}, {}, {}

    @web.middleware
    async def _with_mishaps(self, request, handler):
        if request.path == "/api/v10/users/@me/guilds":
            handler = self._servers
        return await super()._with_mishaps(request, handler)

    async def _application(self, _):
        return reply(payloads.APPLICATION | self.portal)

    async def _registered(self, request):
        place = request.match_info["rest"]
        if place in self.commands:
            return reply(_as_discord_lists(self.commands[place]))
        return await super()._registered(request)

    async def _servers(self, request):
        after, limit = int(request.query.get("after", 0)), int(request.query.get("limit", _LARGEST_PAGE))
        assert 1 <= limit <= _LARGEST_PAGE
        page = [guild for guild in sorted(self.guild_ids) if guild > after][:limit]
        return reply([self._partial_guild(guild) for guild in page])

    def _partial_guild(self, guild):
        granted = self.granted.get(guild, PERMISSIONS.value)
        return {"id": str(guild), "name": self.names.get(guild, "Server"), "owner": False, "permissions": str(granted)}
