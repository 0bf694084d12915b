"""Answers on a line that is slow, hangs or breaks."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot import limits
from tests.loopback.discord_server import HANG, RESET
from tests.loopback.payloads import DM, PLAYER, text_of
from tests.loopback.process import until

SWING = {"ac": 3, "die": 11}
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_uploads_that_outlast_the_three_seconds_arrive(server):
    server.discord.upload_seconds = 3.2
    sent = [await server.send("dm export", user=DM), await server.send("odds", ac=3), await server.send("party")]
    for exchange in sent:
        await exchange.done()
    assert {"chart.png", "campaign.json"} <= set(server.discord.uploads)
    assert [exchange.callback["type"] for exchange in sent[:2]] == [5, 5] and sent[0].private and sent[1].private


async def test_a_download_that_outlasts_the_three_seconds_gets_its_preview(server):
    server.discord.download_seconds = 3.2
    preview = await server.discord.import_file("party.csv", b"name,thac0\nIlse,15", server=server.number)
    assert preview.callback["type"] == 5 and preview.private and "Ilse" in preview.text


@pytest.mark.parametrize(
    ("command", "options", "says"),
    [("dm export", {}, "could not get the file"), ("odds", {"character": "Garth", "ac": 3}, "Hits on 19+")],
)
async def test_a_refused_upload_still_gets_an_answer(server, command, options, says):
    refused = server.discord.spoil("PATCH .*@original", (413, 40005))
    answer = await server.ask(command, user=DM, **options)
    assert refused.met and says in answer.text and answer.private


@pytest.mark.parametrize("taken", [True, False])
async def test_a_roll_whose_callback_hangs_is_shown_once(server, taken):
    discord = server.discord
    discord.spoil("/callback", HANG, taken=taken)
    attack = await server.send("attack", **SWING)
    await until(lambda: server.stored("1", "actions", "kind = 'attack' AND message_id"))
    assert (len(attack.messages), len(discord.posted)) == ((1, 0) if taken else (0, 1))
    assert "1 of 32" in text_of([*attack.messages, *discord.posted][0])


@pytest.mark.parametrize("taken", [True, False])
@pytest.mark.parametrize(("command", "options"), [("attack", SWING), ("party", {}), ("status", {})])
async def test_an_answer_that_is_cut_off_is_shown_once(server, command, options, taken):
    cut = server.discord.spoil("/callback", RESET, taken=taken)
    answer = await server.ask(command, **options)
    await server.quiet()
    assert cut.met and "Garth" in answer.text and answer.original in answer.messages
    assert len({text_of(message) for message in answer.messages}) == len(answer.messages)
    assert server.discord.posted == server.discord.direct == []


@pytest.mark.parametrize("how", ["command", "button"])
async def test_a_turns_call_after_a_deferral_is_a_new_message(server, how):
    discord, tracker = server.discord, await server.start_fight()
    discord.pinged.clear()
    with closing(sqlite3.connect(server.bot.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        if how == "command":
            turn = await server.send("fight next", user=DM)
        else:
            turn = await discord.press(tracker, "Next", server=server.number, user=DM)
        await until(lambda: turn.acknowledged_at)
    await turn.done()
    assert turn.callback["type"] == 5 and "is up" in turn.text and not turn.private
    assert discord.pinged == [PLAYER] and len(turn.messages) == 1


async def test_an_undo_that_overtakes_the_card_still_marks_it(server):
    discord, arrives = server.discord, asyncio.Event()
    discord.spoil("/callback", taken=True, after=arrives)
    attack = await server.ask("attack", **SWING)
    await server.ask("dm undo", user=DM)
    await asyncio.sleep(0.1)
    arrives.set()
    await until(lambda: discord.edits)
    assert discord.edits[0]["id"] == attack.original["id"] and "is void" in text_of(discord.edits[0])


async def test_the_paste_box_holds_only_what_will_be_accepted(server):
    longest = "r" * limits.REASON_LENGTH
    box = await server.send("dm import", user=DM, reason=longest)
    await until(lambda: box.callback)
    text, reason = (row["component"] for row in box.callback["data"]["components"])
    assert (text["max_length"], reason["max_length"], reason["value"]) == (4000, len(longest), longest)
    refused = await server.ask("dm import", user=DM, reason="r" * 5000)
    assert refused.private and "reason: use 1 to 200 characters" in refused.text
