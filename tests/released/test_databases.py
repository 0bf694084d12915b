"""What a release stored, and the buttons that it posted, work in every later one."""

import csv
import hashlib
import io
import json
import shutil
from pathlib import Path

import discord
import pytest

import migrations
from tests.table import open_table, rehearse_briefly

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED_MIGRATIONS = [
    "16ee2b5d3698b7cf16d3f30c64e13626f669f823f1808d37cf69f40fe188870a",
    "b25b29f78ed5f6ddfebba3ce343ecb9698e2859ef26de34f53457c9b3257e1c5",
    "734d4b95abb509078518f5d9246ccd63ffca6bf149ce83f339536ddcfba231e3",
    "239c5f70765e58d91dc35892841a10a59db4a035546278deb4c1516f4d04fac8",
    "e386ac168f67fd8246441e2997893a8d84a75a2bbfa4f2b9b76385577af6e253",
    "c4d7b034c0c6c9a26e72086c009ed725133c220aaa8ac0548af7927f8d2d16f1",
]


def test_no_released_migration_has_been_edited():
    digests = [hashlib.sha256(script.encode()).hexdigest() for script in migrations.scripts()]
    assert digests[: len(RELEASED_MIGRATIONS)] == RELEASED_MIGRATIONS
    assert (FIXTURES / f"format-{len(digests)}.db").exists()


@pytest.fixture(params=sorted(FIXTURES.glob("format-*.db")), ids=lambda path: path.stem)
async def released(request, tmp_path):
    async with open_table(Path(shutil.copy(request.param, tmp_path))) as table:
        await table.server.catch_up()
        yield table, json.loads(request.param.with_suffix(".json").read_text(encoding="utf-8"))


async def press_old(table, custom_id):
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id=custom_id))
    view.stop()
    message = await table.env.bot.get_channel(table.server.channel.id).send(view=view)
    return await table.dm.press(message, "Old")


async def test_it_opens_whole(released):
    table, shown = released
    files = await (await table.dm("/dm export")).files()
    for name, data in ((name, files[name]) for name in ("party.csv", "history.csv")):
        now, then = (list(csv.DictReader(io.StringIO(text))) for text in (data.decode("utf-8-sig"), shown[name]))
        assert [{column: row[column] for column in then[0]} for row in now] == then
    board, foe = await table.dm("/fight show"), shown.get("foe", "Kraken")
    for part in (f"{foe} ✓ · hurt", "Rufus · 39/44 hp", "Bubble on Garth: 55 minutes left"):
        assert part in board
    assert "12 of 32" in await table.ann("/status") and "Old Zoë retires" in await table.ann(
        "/history character:Old Zoe"
    )
    assert "Coral blade +1" in await table.ann("/attack", 1)
    assert "Lent to @Player3" in await table.cy("/status character:Vladimir")
    assert "2 minutes" in await table.ann("/cast spell:bubble rounds:2 character:Mage")
    assert "90/90 hp" in await table.dm(f"/fight add creature:{foe}")


async def test_its_buttons_work_and_all_its_history_can_be_undone(released, monkeypatch):
    table, shown = released
    rehearse_briefly(table, monkeypatch)
    answers = {custom_id: (await press_old(table, custom_id)).text for custom_id in dict.fromkeys(shown["controls"])}
    assert all(text.startswith("Why? #") for custom_id, text in answers.items() if ":why:" in custom_id)
    assert not any("went wrong" in text for text in answers.values())
    for _ in range(100):
        last = await table.dm("/dm undo")
        if last.private:
            break
    assert "nothing to undo" in last and "Nobody yet" in await table.dm("/party")
