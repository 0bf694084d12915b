"""The bot's process, forked from one that has done the imports, which are most of the cost of a start."""

import gc
import multiprocessing
import multiprocessing.forkserver
import os
from unittest.mock import patch

from tests.loopback.launch import launch
from tests.loopback.process import Bot, clean_environment, until

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["bot.app.cli", __name__])


def _run(arguments, folder, environment, log):
    # The bot begins with a full collection, which would copy every page that it shares with its parent.
    gc.freeze()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    launch(*arguments)


class _Fork:
    """As much of asyncio's Process as the tests use."""

    def __init__(self, *arguments):
        with patch.dict(os.environ, clean_environment(), clear=True):
            multiprocessing.forkserver.ensure_running()
        self._process = _FORKS.Process(target=_run, args=arguments, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)

    async def wait(self):
        await until(lambda: self.returncode is not None, float("inf"))
        return self.returncode


class ForkedBot(Bot):
    new_interpreter = False
    """For a test that changes what the process imports."""

    async def _spawn(self, wrapper, arguments, environment):
        if wrapper or self.new_interpreter:
            return await super()._spawn(wrapper, arguments, environment)
        self._log.write_text("")
        return _Fork(arguments, self.folder, environment, self._log)
