import asyncio
import math
import signal
from datetime import UTC, datetime, timedelta

import pytest

from bot.app.cli import main
from bot.store import backups, files
from tests.loopback.process import query


@pytest.fixture
def sealegs(bot, monkeypatch, capsys):
    monkeypatch.chdir(bot.folder)
    monkeypatch.setenv("SEALEGS_DATABASE", str(bot.database))

    async def run(*arguments):
        status = await asyncio.to_thread(main, arguments)
        return status, "".join(capsys.readouterr())

    return run


async def test_a_backup_in_mid_burst_restores_to_a_consistent_tally(bot, discord, sealegs):
    discord.seconds_to_answer = math.inf
    burst = [await discord.send("attack", ac=3, die=11) for _ in range(300)]
    await burst[5].done()
    assert (await sealegs("backup", "copy.db"))[0] == 0
    await burst[-1].done()
    await discord.ask("attack", ac=3, die=11)
    assert (await sealegs("restore", "copy.db")) == (
        1,
        f"sealegs: Another sealegs process is using {bot.database}. Stop it first.\n",
    )
    await bot.stop(signal.SIGKILL)
    assert (await sealegs("restore", "copy.db"))[0] == 0
    await bot.start()
    assert len(discord.registrations) == 2
    assert 5 < bot.swings() == len(bot.rolls()) <= 300
    (replaced,) = files.folder_of(bot.database).glob("before-restore-*.db")
    assert query(replaced, "SELECT count(*) FROM actions WHERE kind = 'attack'") == [(301,)]


async def test_a_bad_backup_is_refused_and_a_damaged_database_is_replaced(bot, sealegs):
    await sealegs("backup", "copy.db")
    await bot.stop()
    before = bot.database.read_bytes()
    (bot.folder / "torn.db").write_bytes(before[:20_000])
    (bot.folder / "empty.db").touch()
    for arguments, says in [
        (("restore", "torn.db"), "damaged"),
        (("restore", "empty.db"), "holds no Sea Legs data"),
        (("restore", "absent.db"), "no database at"),
        (("backup", "copy.db"), "already exists"),
        (("backup", "sealegs.db"), "already exists"),
        (("backup", "copy.db/inside.db"), "Cannot write"),
    ]:
        status, said = await sealegs(*arguments)
        assert (status, says in said, said.count("\n"), bot.database.read_bytes()) == (1, True, 1, before)
    bot.database.write_bytes(b"rubbish" * 1000)
    assert (await sealegs("restore", "copy.db"))[0] == 0
    assert bot.swings() == 0
    assert next(files.folder_of(bot.database).glob("before-restore-*.db")).read_bytes().startswith(b"rubbish")


async def test_daily_copies_rotate_and_spare_the_others(bot):
    await bot.stop()
    kept = files.stamped(bot.database, "before-format-2")
    backups.backup(bot.database, kept)
    days = [datetime.now(UTC).date() + timedelta(days=n) for n in range(1, 10)]
    assert all(backups.daily(bot.database, day) for day in days)
    assert backups.daily(bot.database, days[-1]) is None
    assert {path.name for path in kept.parent.iterdir()} == {kept.name, *(f"daily-{day}.db" for day in days[2:])}
