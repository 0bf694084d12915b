"""The real `sealegs run`, as a child process that can only reach the loopback Discord."""

import asyncio
import os
import signal
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

from tests.loopback.discord_server import TOKEN

ROOT = Path(__file__).parents[2]


def clean_environment(**settings):
    """Without the developer's own token and database."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("SEALEGS_", "DISCORD_"))}
    return inherited | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"} | settings


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        await asyncio.sleep(0.01)


def query(database, sql):
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(sql).fetchall()


class Bot:
    def __init__(self, discord, folder, module="bot.app.cli"):
        self.discord, self.folder, self.module = discord, folder, module
        self.database = folder / "sealegs.db"
        self.process = None
        self._log = folder / f"log-{id(self)}.txt"

    @property
    def log(self):
        return self._log.read_text()

    async def launch(self, *wrapper, arguments=("run",), **settings):
        environment = clean_environment(DISCORD_TOKEN=TOKEN, SEALEGS_COMMANDS_PER_MINUTE="0") | settings
        self.process = await self._spawn(wrapper, (str(self.discord.port), self.module, *arguments), environment)

    async def _spawn(self, wrapper, arguments, environment):
        with self._log.open("w") as log:
            return await asyncio.create_subprocess_exec(
                *(*wrapper, sys.executable, "-m", "tests.loopback.launch"),
                *arguments,
                cwd=self.folder,
                env=environment,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self, *wrapper, **settings):
        sessions = len(self.discord.sessions) + self.discord.shards
        await self.launch(*wrapper, **settings)
        await until(lambda: len(self.discord.sessions) >= sessions or self.process.returncode is not None, 180)
        assert self.process.returncode is None, self.log
        return self

    async def stop(self, how=signal.SIGTERM):
        if self.process and self.process.returncode is None:
            self.process.send_signal(how)
            await asyncio.wait_for(self.process.wait(), 30)
        return self.process and self.process.returncode

    async def refuses_to_start(self, *wrapper, **settings):
        """Returns the one line that it said."""
        await self.launch(*wrapper, **settings)
        assert await asyncio.wait_for(self.process.wait(), 30) == 1, self.log
        (line,) = self.log.splitlines()
        return line

    def swings(self):
        tallies = "SELECT sum(json_extract(data, '$.swings')) FROM records WHERE kind = 'character'"
        return query(self.database, tallies)[0][0]

    def rolls(self):
        return {str(row[0]) for row in query(self.database, "SELECT interaction_id FROM actions WHERE kind = 'attack'")}


async def add_garth(discord, **where):
    return await discord.ask("character add", name="Garth", level=7, weapon="trident", **{"class": "fighter"}, **where)
