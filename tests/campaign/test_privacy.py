"""/forget, and the host's list and erasure of servers."""

import asyncio
import io

import pytest

from bot.app.cli import main
from bot.combat.records.base import fields_of
from bot.store import codec, erasing
from tests.released.kept import FIXTURES, open_copy


def traces(table, *words):
    files = [path for path in table.path.parent.iterdir() if path.is_file()]
    return [(word, path.name) for word in words for path in files if str(word).encode() in path.read_bytes()]


async def holds_the_id(table, user_id):
    return await table.sql(
        "SELECT 1 FROM actions WHERE user_id = ?1 UNION ALL SELECT 1 FROM members WHERE user_id = ?1", user_id
    )


async def test_forget_removes_a_player_from_every_campaign_and_leaves_their_play(
    table, ann, bob, dm, fight, monkeypatch
):
    monkeypatch.setattr(erasing, "ACTIONS_IN_A_STEP", 3)
    card = await ann("/attack target:Shark", 20, 1)
    await ann("/character use character:Garth")
    await bob("/character lend character:Vladimir player:Player1")
    for line in (
        "/dm undo",
        "/dm redo",
        "/dm setup dm_user:Player1",
        f"/dm swings character:Garth add:1 reason:<@{ann.id}>",
    ):
        await dm(line)
    await dm.upload(f"name,player,thac0\nPip,<@{ann.id}>,20")
    elsewhere = table.server.guild.create_text_channel("elsewhere")
    await dm("/campaign new name:Second", dm=ann.member, channel=elsewhere)
    await ann("/fight start", channel=elsewhere)
    prompt = await ann("/forget")
    assert prompt.private and traces(table, "Player1") and await holds_the_id(table, ann.id)
    await ann.press(prompt, "Confirm")
    assert (
        "You are forgotten" in prompt
        and traces(table, ann.id, "Player1") == []
        and not await holds_the_id(table, ann.id)
    )
    assert "No player yet" in await bob("/status character:Garth") and "Someone · " in await bob("/history")
    assert not (await bob("/attack target:Shark", 1)).private
    await dm.press(card, "Undo")
    await dm("/dm undo roll:7")
    assert await table.stored("Garth", "player") is None and traces(table, ann.id) == []
    await dm("/fight add creature:Eel ac:9 hp:5", channel=elsewhere)
    assert "Eel is up." in await dm("/fight next", channel=elsewhere)


async def test_forget_reaches_what_the_first_release_stored_and_spares_other_servers(tmp_path):
    async with open_copy(FIXTURES / "release-168eebf.db", tmp_path) as table:
        await table.cy.press(await table.cy("/forget"), "Confirm")
        assert traces(table, table.cy.id, "Player3") == [] and "Lent to" not in await table.bob("/status")
        await table.dm.press(await table.dm("/forget"), "Confirm")
        assert await table.sql("SELECT DISTINCT campaign_id FROM actions WHERE user_name = 'DM'") == [(2,)]


def test_every_stored_field_that_could_hold_a_user_is_known_to_forget():
    likely = {
        (kind, field)
        for kind, record in codec.KINDS.items()
        for field in fields_of(record)
        if any(word in field for word in ("user", "player", "lent", "dm_id", "owner"))
    }
    assert likely == set(erasing.USER_FIELDS)


@pytest.fixture
def sealegs(table, monkeypatch, capsys):
    monkeypatch.chdir(table.path.parent)
    monkeypatch.setenv("SEALEGS_DATABASE", str(table.path))

    async def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return await asyncio.to_thread(main, [str(argument) for argument in arguments]), "".join(capsys.readouterr())

    return run


async def test_the_host_lists_and_erases_a_server_beside_the_running_bot(table, ann, dm, sealegs):
    other_dm, *_ = await table.another_server()
    await other_dm("/character add name:Survivor thac0:20")
    await dm("/campaign new name:Second", channel=table.server.guild.create_text_channel("elsewhere"))
    home = table.server.guild.id
    assert f"{home}: 2 campaigns, 1 character, 1 action; last played 2026-01-01\n" in (await sealegs("servers"))[1]
    await table.env.bot.on_guild_remove(table.env.bot.get_guild(home))
    assert (await sealegs("servers"))[1].count("the bot was removed by 20") == 1
    for arguments, typed in ((["erase", home], "no\n"), (["erase", home], ""), (["erase", 5, "--yes"], "")):
        assert (await sealegs(*arguments, typed=typed))[0] == 1 and traces(table, "Garth")
    assert (await sealegs("erase", home, typed="yes\n"))[0] == 0
    # The live process does this by itself, which tests/process shows.
    await table.store.purge()
    assert traces(table, "Garth", "Second") == [] and str(home) not in (await sealegs("servers"))[1]
    assert "Survivor" in await other_dm("/party") and "Nobody yet" in await ann("/party")


async def test_a_removal_while_the_bot_was_stopped_is_noted_at_its_start(table, ann, sealegs):
    await table.sql("INSERT INTO campaigns (guild_id, is_first) VALUES (77, 1)")
    await table.sql("INSERT INTO removals VALUES (?, 1)", table.server.guild.id)
    await table.restart()
    assert await table.sql("SELECT guild_id FROM removals") == [(77,)]
