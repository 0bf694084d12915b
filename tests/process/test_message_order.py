"""The order of a fight's messages when Discord is slow to take one of them."""

import asyncio

import pytest

from tests.loopback.payloads import DM, text_of
from tests.loopback.process import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def let_the_bot_run_ahead(server):
    """Each of these takes a round trip and a turn of the database, which is all that an early post needs."""
    for _ in range(3):
        await server.ask("status", character="Garth")


@pytest.mark.parametrize("overtaken", [False, True])
@pytest.mark.parametrize("slow", ["POST .*/callback", "POST .*/webhooks/"])
async def test_a_fight_begins_with_its_opening_then_its_call_then_its_tracker(server, slow, overtaken):
    held = server.discord.spoil(slow, after=asyncio.Event())
    start = await server.send("fight start", user=DM)
    await until(lambda: held.met)
    if overtaken:
        await server.ask("fight add", user=DM, creature="Sahuagin")
    await let_the_bot_run_ahead(server)
    held.after.set()
    await server.quiet()
    opening, call = (message for message in start.messages if "Adaptation" not in text_of(message))
    (tracker,) = server.trackers(server.id + 1)
    assert "begins" in text_of(opening) and "Round 1" in text_of(call)
    assert int(opening["id"]) < int(call["id"]) < int(tracker["id"])
    assert ("Sahuagin" in text_of([tracker, *server.discord.edits][-1])) == overtaken


async def test_an_edit_goes_before_a_slow_answer_but_a_replacement_goes_after(server):
    await server.start_fight()
    await server.quiet()
    deleted = server.discord.spoil("PATCH .*/channels/", (404, 10008))
    held = server.discord.spoil("POST .*/callback", after=asyncio.Event())
    added = await server.send("fight add", user=DM, creature="Sahuagin")
    await until(lambda: held.met and deleted.met)
    await let_the_bot_run_ahead(server)
    held.after.set()
    await server.quiet()
    _, replacement = server.trackers(server.id + 1)
    assert int(added.messages[-1]["id"]) < int(replacement["id"])
