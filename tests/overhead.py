"""A pytest plugin that removes costs which every test would pay, and which no test is about."""

import gc
import os
import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

# Many containers turn bytecode off, and then each child process spends seconds compiling discord.py afresh.
# This is done on import, ahead of the other plugins, and keeps the bytecode out of the source's folders.
if sys.dont_write_bytecode:
    sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = str(Path(__file__).parents[1] / ".bytecode_cache")
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def _copy_by_pickling(payload):
    return pickle.loads(pickle.dumps(payload))


@pytest.hookimpl(optionalhook=True, wrapper=True)
def pytest_xdist_auto_num_workers():
    """The tests of a real process mostly wait, so two spare workers keep the cores busy."""
    return (yield) + 2


def pytest_configure():
    # Each test leaves a whole bot behind, and by default the collector looks through it many times while it lives.
    gc.set_threshold(50_000, 2, 2)


def pytest_collection_modifyitems(items):
    """The longest test goes first, or one worker would still be at it when the others had finished."""
    items.sort(key=lambda item: item.path.name != "test_ledger_property.py")


def pytest_collection_finish():
    from simcord import Env, components, gateway, results
    from simcord.http import router

    # simcord copies every message several times, and copy.deepcopy is slow at it.
    components.deepcopy = results.deepcopy = _copy_by_pickling
    gateway.copy = router.copy = SimpleNamespace(deepcopy=_copy_by_pickling)
    # When only a callback is outstanding, simcord sleeps this long before it looks again. Its default is 0.05.
    Env._settle_internal.__kwdefaults__["idle"] = 0.01
    # The modules and the tests live to the end, so the collector need not look at them again.
    gc.freeze()
