"""The loopback Discord, keeping the files that the bot uploads."""

import json

from aiohttp import web

from tests.loopback.discord_server import Discord


class DiscordWithFiles(Discord):
    def __init__(self, guilds):
        super().__init__(guilds)
        self.uploads = {}

    async def _body(self, request):
        if not request.content_type.startswith("multipart/"):
            return await super()._body(request)
        parts = await request.post()
        self.uploads |= {part.filename: part.file.read() for part in parts.values() if isinstance(part, web.FileField)}
        return json.loads(parts["payload_json"])
