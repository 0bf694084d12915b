"""Commands, flags, settings, columns and the library: each release's remain, but for two commands."""

import signal
import sys

import pytest

from bot.app import cli
from tests.loopback.discord_server import Discord
from tests.loopback.process import Bot
from tests.released import surface
from tests.released.kept import FIXTURES, exported, snapshots
from tests.released.surface import losses


def test_every_snapshot_has_both_its_files():
    databases = {path.stem.removeprefix("release-") for path in FIXTURES.glob("release-*.db")}
    assert databases == set(snapshots()) >= {"168eebf", "c824b5f", "9094e7e"}


def test_slash_commands(release, table):
    lost = losses(release["offered"]["slash commands"], surface.slash_commands(table))
    assert sorted(lost) == ["/dm dispel is gone", "/dm hp is gone"]


def test_the_command_line(release):
    assert losses(release["offered"]["command line"], surface.command_line()) == []


def test_the_library(release):
    assert losses(release["offered"]["library"], surface.library()) == []


async def test_csv_columns(release, dm):
    files = await exported(await dm("/dm export"))
    columns = {name: text.splitlines()[0].split(",") for name, text in files.items()}
    assert losses(release["offered"]["columns"], columns) == []


def test_environment_variables_are_still_documented(release):
    assert losses(release["offered"]["environment"], surface.environment_variables()) == []


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in surface.environment_variables():
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SEALEGS_GUILD_ID", "5"),
        ("SEALEGS_COMMANDS_PER_MINUTE", "0"),
        *(("SEALEGS_LOG_LEVEL", level) for level in ("DEBUG", "info", "WARNING", "ERROR", "CRITICAL")),
    ],
)
def test_environment_variables_are_still_read(empty_folder, monkeypatch, capsys, name, value):
    (empty_folder / "sealegs.db").write_bytes((FIXTURES / "release-168eebf.db").read_bytes())
    monkeypatch.setenv(name, "nonsense")
    assert cli.main(["backup", "copy.db"]) == 1 and name in capsys.readouterr().err
    monkeypatch.setenv(name, value)
    assert cli.main(["backup", "copy.db"]) == 0


def test_an_old_backup_is_restored_to_the_database_that_is_set(label, empty_folder, monkeypatch):
    (empty_folder / "old.db").write_bytes((FIXTURES / f"release-{label}.db").read_bytes())
    monkeypatch.setenv("SEALEGS_DATABASE", "named.db")
    assert cli.main(["restore", "old.db"]) == 0 and (empty_folder / "named.db").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="It stops the bot with a POSIX signal")
async def test_run_signs_in_with_discord_token(tmp_path):
    async with Discord() as discord:
        bot = Bot(discord, tmp_path)
        try:
            await bot.start()
            assert discord.sessions
        finally:
            await bot.stop(signal.SIGKILL)


@pytest.mark.parametrize(
    ("then", "now", "lost"),
    [
        ({"a": 1}, {"a": 1, "b": 2}, False),
        ({"a": 1}, {"b": 1}, True),
        ({"a": {"type": "int"}}, {"a": {"type": "str"}}, True),
        ({"choices": None}, {"choices": {"a": "a"}}, True),
        (["a", "b"], ["a", "new", "b"], False),
        (["a", "b"], ["b", "a"], True),
        (["a", "b"], ["a"], True),
        ({"positional": ["a"]}, {"positional": ["a", "new"]}, False),
        ({"positional": ["a"]}, {"positional": ["new", "a"]}, True),
        ({"required": ["a"]}, {"required": []}, False),
        ({"required": ["a"]}, {"required": ["a", "new"]}, True),
    ],
)
def test_only_additions_pass_the_comparison(then, now, lost):
    assert bool(losses(then, now)) == lost


def test_the_database_is_not_restored_from_itself(empty_folder, capsys):
    (empty_folder / "sealegs.db").write_bytes((FIXTURES / "release-9094e7e.db").read_bytes())
    assert cli.main(["restore", "sealegs.db"]) == 1 and "is the database itself" in capsys.readouterr().err
