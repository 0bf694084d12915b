"""A database that is lost, damaged or half copied, as the real process meets it."""

import asyncio
import resource
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date

import pytest

import migrations
from bot.store import backups, files
from tests.loopback.forked import ForkedBot
from tests.loopback.payloads import DM, text_of
from tests.loopback.process import ROOT, query, until

NEWEST = "sealegs.db.backups/daily-2020-01-07.db"


@pytest.fixture
def backed_up(idle):
    """Stopped, with a week of daily copies."""
    shutil.copy(ROOT / f"tests/fixtures/format-{len(migrations.scripts())}.db", idle.database)
    # Newest first, so that the files' times disagree with their names, as they may after a move.
    for day in range(7, 0, -1):
        backups.daily(idle.database, date(2020, 1, day))
    return idle


def kept(bot):
    return {path.name: path.read_bytes() for path in files.folder_of(bot.database).iterdir()}


def run_sql(database, sql):
    with closing(sqlite3.connect(database)) as db:
        db.executescript(sql)


async def sealegs(bot, *arguments):
    command = ForkedBot(bot.discord, bot.folder)
    await command.launch(arguments=arguments)
    return await asyncio.wait_for(command.process.wait(), 30), command.log


def replace_with_a_blank_database(path):
    path.unlink()
    run_sql(path, "PRAGMA journal_mode = WAL")


@pytest.mark.parametrize(
    "lose",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"\n"),
        replace_with_a_blank_database,
    ],
    ids=["missing", "empty", "one byte", "no tables"],
)
async def test_a_lost_database_is_refused_with_the_command_that_brings_it_back(backed_up, lose):
    before, records = kept(backed_up), query(backed_up.database, "SELECT * FROM records")
    lose(backed_up.database)
    existed = backed_up.database.exists()
    line = await backed_up.refuses_to_start()
    assert "To start afresh, move" in line and line.endswith(f"run: sealegs restore {NEWEST}")
    assert kept(backed_up) == before and backed_up.database.exists() == existed
    assert (await sealegs(backed_up, *shlex.split(line.split("run: sealegs ")[1])))[0] == 0
    await backed_up.start()
    assert query(backed_up.database, "SELECT * FROM records") == records


async def test_moving_the_backups_away_starts_afresh(backed_up):
    backed_up.database.unlink()
    files.folder_of(backed_up.database).rename(backed_up.folder / "old")
    await backed_up.start()
    assert query(backed_up.database, "SELECT * FROM records") == []


@pytest.mark.parametrize("cut", [1, 100, 4096])
async def test_a_file_that_lost_its_end_is_refused_by_a_start_and_a_backup(backed_up, cut):
    rest = backed_up.database.read_bytes()[:-cut]
    backed_up.database.write_bytes(rest)
    line = await backed_up.refuses_to_start()
    assert "sealegs.db is damaged" in line and line.endswith(NEWEST)
    status, said = await sealegs(backed_up, "backup", "copy.db")
    assert status == 1 and "sealegs.db is damaged" in said and not list(backed_up.folder.glob("copy.db*"))
    assert backed_up.database.read_bytes() == rest


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        ("UPDATE records SET data = substr(data, 2) WHERE kind = 'character' AND listed", "a record cannot"),
        ("UPDATE records SET origin = replace(origin, '\"name\"', '\"nbme\"')", "a record cannot"),
        ("UPDATE actions SET payload = substr(payload, 1, 20)", "a roll cannot"),
        ("UPDATE entries SET value = '{'", "a change in the history cannot"),
        (
            """PRAGMA writable_schema = ON;
               UPDATE sqlite_master SET sql = replace(sql, 'kind, parent_id', 'parent_id, kind')
               WHERE name = 'records_by_kind'""",
            "is damaged or",
        ),
    ],
    ids=["record", "key", "roll", "entry", "index"],
)
async def test_damage_that_a_start_misses_stops_the_daily_copy_and_the_rotation(backed_up, damage, says):
    before = kept(backed_up)
    run_sql(backed_up.database, damage)
    await backed_up.start()
    await until(lambda: "daily copy" in backed_up.log)
    (line,) = [line for line in backed_up.log.splitlines() if "daily copy" in line]
    assert "ERROR" in line and says in line and "older ones are all kept" in line and line.endswith(NEWEST)
    assert kept(backed_up) == before


async def test_a_copy_with_a_damaged_record_is_not_restored(backed_up):
    before = backed_up.database.read_bytes()
    # Indexes read the JSON of other records, so SQLite would refuse to spoil those.
    run_sql(backed_up.folder / NEWEST, "UPDATE records SET data = '{' WHERE kind = 'character' AND listed")
    status, said = await sealegs(backed_up, "restore", NEWEST)
    assert status == 1 and "Choose another copy" in said and backed_up.database.read_bytes() == before
    assert not list(backed_up.folder.glob("*.restoring*"))


async def test_what_a_killed_restore_or_copy_left_is_tidied_at_the_next_start(backed_up):
    records = query(backed_up.database, "SELECT * FROM records")
    # Large enough for the restore to be caught in the middle.
    run_sql(backed_up.folder / NEWEST, "CREATE TABLE ballast AS SELECT zeroblob(100000000)")
    await backed_up.launch(arguments=("restore", NEWEST))
    await until(lambda: list(backed_up.folder.glob("*.partial")))
    await backed_up.stop(signal.SIGKILL)
    assert list(backed_up.folder.glob("*.restoring*"))
    folder = files.folder_of(backed_up.database)
    for name in ("daily-2020-01-08.db.partial", "daily-2020-01-08.db.partial-journal", "mine.db.partial"):
        (folder / name).write_text("half")
    await backed_up.start()
    await until(lambda: "Made the daily copy" in backed_up.log)
    assert [path.name for path in backed_up.folder.rglob("*.partial*")] == ["mine.db.partial"]
    assert not list(backed_up.folder.glob("*.restoring*"))
    assert query(backed_up.database, "SELECT * FROM records") == records


async def test_an_erasure_waits_for_no_reader_and_is_finished_when_the_reader_leaves(bot, discord):
    def traces():
        # In another process, since closing a file here would drop the reader's locks on it.
        return subprocess.run(["grep", "-q", "Garth", bot.database, f"{bot.database}-wal"], check=False).returncode == 0

    await until(lambda: "Made the daily copy" in bot.log)
    prompt = await discord.ask("dm erase", user=DM)
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM records").fetchall()
        erasure = await discord.press(prompt.original, "Erase everything", user=DM)
        other = await discord.send("character add", server=1, name="Other", thac0=20)
        # Waiting for the reader would take the 10 seconds of the busy timeout.
        await asyncio.gather(erasure.done(8), other.done(8))
        said = "\n".join([erasure.text, *map(text_of, discord.posted)])
        assert "still reading" in said and "Nothing is stored" not in said and "joins the party" in other.text
        assert traces()
    await until(lambda: not traces())
    assert bot.process.returncode is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_reads_go_on_beside_writes_that_a_full_disk_refuses(bot, discord):
    await discord.ask("attack", ac=3, die=11)
    await until(lambda: "Made the daily copy" in bot.log)
    _, unlimited = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (files.log_of(bot.database).stat().st_size, unlimited))
    # Held up behind a lock, the reads and the writes then share one commit.
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        pairs = [(await discord.send("attack", ac=3, die=11), await discord.send("status")) for _ in range(5)]
        await until(lambda: pairs[0][0].acknowledged_at)
    for attack, status in pairs:
        assert "disk may be full" in (await attack.done()).text and "1 of 32" in (await status.done()).text
    assert bot.swings() == 1
