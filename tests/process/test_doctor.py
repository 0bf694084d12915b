"""`sealegs doctor`, as a real process against the loopback Discord."""

import asyncio
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from aiohttp import web

from bot.app.client import PERMISSIONS
from bot.store import backups
from tests.loopback import payloads
from tests.loopback.discord_server import HANG, TOKEN
from tests.loopback.forked import ForkedBot
from tests.loopback.portal import DiscordWithPortal
from tests.loopback.process import ROOT, until

FIRST = payloads.guild_id(0)
ADMINISTRATOR, EMBED_LINKS, VIEW_CHANNEL = 1 << 3, 1 << 14, 1 << 10
SUBJECTS = ["Settings", "Database", "Backups", "Token", "Application", "Servers", "Commands"]


@pytest.fixture
async def discord():
    async with DiscordWithPortal() as server:
        yield server


class Report:
    def __init__(self, text):
        self.text = text
        self.lines = [line.split(maxsplit=2) for line in text.split("\n\n")[0].splitlines()]
        self.failed = [subject for verdict, subject, _ in self.lines if verdict == "FAIL"]

    def __getitem__(self, wanted):
        return "\n".join(f"{verdict} {text}" for verdict, subject, text in self.lines if subject == wanted)


def contents(folder):
    """Readers write to the -shm file, which holds no data."""
    paths = [path for path in folder.rglob("*") if not path.name.startswith("log-")]
    return {path: path.is_file() and not path.name.endswith("-shm") and path.read_bytes() for path in paths}


@pytest.fixture
def doctor(idle, discord):
    """Every run is held to what the doctor promises: it changes nothing, and keeps the token to itself."""

    async def run(*wrapper, **settings):
        before, command = contents(idle.folder), ForkedBot(discord, idle.folder)
        discord.requests.clear()
        await command.launch(*wrapper, arguments=("doctor",), **settings)
        status = await asyncio.wait_for(command.process.wait(), 60)
        report = Report(command.log)
        assert TOKEN not in report.text and "Traceback" not in report.text, report.text
        assert list(dict.fromkeys(subject for _, subject, _ in report.lines)) == SUBJECTS, report.text
        assert status == (1 if report.failed else 0)
        assert contents(idle.folder) == before
        assert all(line.startswith("GET /api/") and "gateway" not in line for line in discord.requests)
        return report

    return run


async def run_once(bot, **settings):
    await bot.start(**settings)
    await until(lambda: "Ready in" in bot.log and list(bot.folder.glob("*.backups/daily-*.db")))
    assert await bot.stop() == 0


async def test_before_the_first_start(doctor):
    report = await doctor(SEALEGS_DATABASE="data/new.db")
    assert not report.failed and report.text.endswith("Nothing is wrong.\n")
    assert "first start creates" in report["Database"] and "first start registers" in report["Commands"]


async def test_beside_a_running_bot_and_after_it_is_killed(bot, discord, doctor):
    await until(lambda: "Made the daily copy" in bot.log)
    # The files must be at rest to be compared, and a read takes its turn after the writes of start-up.
    await discord.ask("status")
    report = await doctor()
    assert [verdict for verdict, _, _ in report.lines] == ["ok"] * len(SUBJECTS), report.text
    assert "1 of 32" in (await discord.ask("attack", ac=3, die=11)).text
    await bot.stop(signal.SIGKILL)
    assert not (await doctor()).failed


async def test_a_database_that_needs_upgrading_is_checked_and_left_as_it_is(idle, doctor):
    shutil.copy(ROOT / "tests/fixtures/release-168eebf.db", idle.database)
    report = await doctor()
    assert report["Database"].startswith("note") and "upgrades it from format 1" in report["Database"]
    assert report.failed == ["Commands"] and "is empty" in report["Commands"]


async def test_several_things_wrong_are_all_named(idle, discord, doctor):
    (idle.folder / ".env").write_text(f"SEALEGS_GUILD=5\nSEALEGS_LOG_LEVEL={TOKEN}\nDISCORD_TOKEN=other\n{TOKEN}\n")
    (idle.folder / ".env").chmod(0o600)
    discord.portal = {"interactions_endpoint_url": "https://example.invalid/", "bot_require_code_grant": True}
    discord.granted[FIRST] = PERMISSIONS.value & ~EMBED_LINKS & ~VIEW_CHANNEL
    discord.names[FIRST] = "Deep\n\x1b[2JOnes"
    idle.database.write_text("Dear diary" * 500)
    report = await doctor(SEALEGS_COMMANDS_PER_MINUTE="-1")
    assert report.failed == [*["Settings"] * 3, "Database", *["Application"] * 2, "Servers", "Commands"]
    assert "Did you mean SEALEGS_GUILD_ID?" in report["Settings"] and "environment, which wins" in report["Settings"]
    assert "is not a database" in report["Database"]
    assert "Interactions Endpoint URL" in report["Application"] and "Code Grant" in report["Application"]
    assert "lacks View Channel, Embed Links." in report["Servers"] and f"guild_id={FIRST}" in report["Servers"]
    assert "\x1b" not in report.text and "8 checks failed" in report.text


@pytest.mark.parametrize(
    ("name", "encoding", "says"), [(".env", "utf-16", "Save it as UTF-8"), (".env.txt", "utf-8", "Rename it to .env")]
)
async def test_settings_as_notepad_saves_them(idle, doctor, name, encoding, says):
    (idle.folder / name).write_text(f"DISCORD_TOKEN={TOKEN}", encoding=encoding)
    report = await doctor(DISCORD_TOKEN="")
    assert report.failed == ["Settings", "Token"] and says in report["Settings"] and "not set" in report["Token"]


async def test_a_public_application_gets_a_note(discord, doctor):
    discord.portal = {"bot_public": True}
    report = await doctor()
    assert not report.failed and "note It is public" in report["Application"] and "Public Bot" in report["Application"]
    assert "serves a new server only if the application's owner" in report["Application"]
    report = await doctor(SEALEGS_OPEN="true")
    assert not report.failed and "SEALEGS_OPEN is on, so anyone can" in report["Application"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
@pytest.mark.parametrize(
    ("line", "mode", "failed"),
    [
        (f"DISCORD_TOKEN={TOKEN}", 0o644, ["Settings"]),
        (f"DISCORD_TOKEN={TOKEN}", 0o640, ["Settings"]),
        (f"DISCORD_TOKEN={TOKEN}", 0o600, []),
        ("DISCORD_TOKEN=", 0o644, []),
    ],
    ids=["everyone", "a group", "private", "no token"],
)
async def test_a_token_that_other_users_can_read(idle, doctor, line, mode, failed):
    (idle.folder / ".env").write_text(line)
    (idle.folder / ".env").chmod(mode)
    report = await doctor()
    assert report.failed == failed and ("chmod 600 .env" in report["Settings"]) == bool(failed)


def installs_with(*scopes):
    return {"oauth2_install_params": {"scopes": list(scopes), "permissions": "0"}}


@pytest.mark.parametrize(
    ("contexts", "verdicts", "says"),
    [
        ({"1": installs_with("applications.commands")}, ["FAIL"], "Guild Install is off"),
        ({"0": installs_with("applications.commands"), "1": {}}, ["ok", "note"], "lack the bot scope"),
        ({"0": installs_with("applications.commands", "bot")}, ["ok"], "sends its commands"),
        ({"0": {}}, ["ok"], "sends its commands"),
    ],
    ids=["users only", "no bot scope", "both scopes", "no install link"],
)
async def test_how_the_portal_installs_the_application(discord, doctor, contexts, verdicts, says):
    discord.portal = {"integration_types_config": contexts}
    report = await doctor()
    assert [verdict for verdict, subject, _ in report.lines if subject == "Application"] == verdicts
    assert says in report["Application"]


async def test_a_refused_token(doctor):
    report = await doctor(DISCORD_TOKEN="wrong")
    assert report.failed == ["Token"] and "Reset it" in report["Token"] and report["Commands"].startswith("skip")


@pytest.mark.parametrize(
    ("request_", "answer", "subject", "says"),
    [
        ("users/@me$", HANG, "Token", "no answer in 10 seconds"),
        ("users/@me$", lambda: web.Response(text="<p>Sign in to the hotel's network"), "Token", "not one that Discord"),
        ("@me/guilds", (503, 0), "Servers", "status 503"),
        ("42/commands", (503, 0), "Commands", "status 503"),
    ],
    ids=["silence", "a captive portal", "servers", "commands"],
)
async def test_trouble_on_the_way_to_discord(discord, doctor, request_, answer, subject, says):
    discord.spoil(request_, answer)
    report = await doctor()
    assert report.failed == [subject] and says in report[subject]


async def test_an_unreachable_discord(discord, doctor):
    await discord.__aexit__()
    assert "Cannot reach Discord" in (await doctor())["Token"]


async def test_every_page_of_servers_is_read(discord, doctor):
    discord.guild_ids = [payloads.guild_id(number) for number in range(401)]
    discord.granted = {FIRST: ADMINISTRATOR, discord.guild_ids[-1]: PERMISSIONS.value & ~EMBED_LINKS}
    report = await doctor()
    assert report.failed == ["Servers"] and "in 400 servers" in report["Servers"]
    assert f"({discord.guild_ids[-1]}) the bot lacks Embed Links." in report["Servers"]


async def test_a_bot_that_is_not_where_it_should_be(discord, doctor):
    report = await doctor(SEALEGS_GUILD_ID="5")
    assert report.failed == ["Servers"] and f'not in server 5. It is in "Server" ({FIRST})' in report["Servers"]
    assert "guild_id=5" in report["Servers"]
    discord.spoil(f"guilds/{FIRST}/commands", (403, 50001))
    assert "Invite it again" in (await doctor(SEALEGS_GUILD_ID=str(FIRST)))["Commands"]
    discord.guild_ids = []
    assert "FAIL The bot is in no server. Invite it: https://" in (await doctor())["Servers"]


async def test_commands_that_differ_are_named_and_a_restart_mends_them(idle, discord, doctor):
    await run_once(idle)
    held = {command["name"]: command for command in discord.commands["42/commands"]}
    held["roll"]["name"] = "dice"
    held["dm"]["options"][0]["options"].append({"type": 3, "name": "old", "description": "Gone"})
    report = await doctor()
    assert report.failed == ["Commands"]
    assert "Missing: /roll. Out of date: /dm. Not in this release: /dice." in report["Commands"]
    await run_once(idle)
    assert not (await doctor()).failed


async def test_commands_in_two_places_and_the_mend_for_them(idle, discord, doctor):
    await run_once(idle)
    discord.commands[f"42/guilds/{FIRST}/commands"] = discord.commands["42/commands"]
    assert "once without SEALEGS_GUILD_ID" in (await doctor(SEALEGS_GUILD_ID=str(FIRST)))["Commands"]
    assert f"once with SEALEGS_GUILD_ID={FIRST}" in (await doctor())["Commands"]
    await run_once(idle, SEALEGS_GUILD_ID=str(FIRST))
    assert not (await doctor(SEALEGS_GUILD_ID=str(FIRST))).failed
    await run_once(idle)
    assert not (await doctor()).failed


async def test_faults_of_the_database_and_its_backups(idle, doctor):
    shutil.copy(ROOT / "tests/fixtures/format-2.db", idle.database)
    copy = backups.daily(idle.database, date(2020, 1, 1))
    with closing(sqlite3.connect(idle.database)) as db:
        db.executescript("UPDATE records SET data = '{'")
    report = await doctor()
    assert "a record cannot be read" in report["Database"] and report["Database"].endswith(copy.name)
    assert "FAIL The newest copy is from 2020-01-01" in report["Backups"]
    idle.database.unlink()
    copy.write_bytes(copy.read_bytes()[:-100])
    report = await doctor()
    assert "is missing, but it has backups" in report["Database"] and "its end is cut off" in report["Backups"]


async def test_a_place_that_cannot_hold_a_database(idle, doctor):
    (idle.folder / "data").mkdir(mode=0o555)
    # Root ignores permissions until it gives up the right to.
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    report = await doctor(*wrapper, SEALEGS_DATABASE="data/sealegs.db")
    assert report.failed == ["Database"] and "cannot write to" in report["Database"]
    assert "is a folder" in (await doctor(SEALEGS_DATABASE="."))["Database"]
