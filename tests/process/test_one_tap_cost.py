"""What one tap costs in requests to Discord and in new messages."""

import pytest

from tests.loopback.payloads import DM

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_one_tap_is_two_requests_and_one_new_message(server):
    discord = server.discord
    await server.ask("character edit", user=DM, character="Garth", ac=4)
    await server.ask("fight add", user=DM, creature="Shark", hp=9999, encounter="Reef")
    start = await server.ask("fight start", user=DM, name="Reef")
    await server.quiet()
    call = next(message for message in start.messages if "sl:turn" in str(message["components"]))
    requests, posted = len(discord.requests), len(discord.posted)
    tap = await discord.press(call, call["components"][0]["components"][0]["label"], server=server.number, user=DM)
    await tap.done()
    await server.quiet()
    assert " is up" in tap.text and not tap.private
    assert len(discord.requests[requests:]) == 2
    assert len(tap.messages) + len(discord.posted) - posted == 1
