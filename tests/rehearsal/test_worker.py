"""The worker process: what it answers, how many there are, and that none is ever left behind."""

import asyncio
import os
import subprocess
import sys
from dataclasses import replace
from itertools import count

import psutil
import pytest

from bot.cogs.rehearsal import queue
from bot.cogs.rehearsal.plays import rehearse
from bot.errors import Refusal
from rules import Style
from tests.combat.scenes import character
from tests.loopback.process import clean_environment, until
from tests.rehearsal.endless import EndlessStage, unheard
from tests.rehearsal.stages import group, stage_of

DUEL = stage_of([character("Garth", hp=1, thac0=7, style=Style.NONE)], group("Eel", 1, thac0=7))


def workers():
    return [child for child in psutil.Process().children(recursive=True) if _is_a_worker(child)]


def _is_a_worker(process):
    try:
        return "bot.worker" in process.cmdline()
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
async def rehearsals():
    rehearsals = queue.Rehearsals()
    yield rehearsals
    left = workers()
    await rehearsals.close()
    assert not left


@pytest.fixture
def begin(rehearsals, tmp_path):
    """Begins an endless rehearsal, and returns its request and its worker."""
    numbers = count()

    async def begin(server, progress=unheard, size=0):
        stage, others = EndlessStage(tmp_path / f"begun-{next(numbers)}", size), workers()
        request = asyncio.create_task(rehearsals.run(server, stage, progress))
        await until(stage.begun.exists)
        (worker,) = set(workers()) - set(others)
        return request, worker

    return begin


async def test_a_worker_finds_what_the_engine_does_and_tells_its_progress(rehearsals, monkeypatch):
    monkeypatch.setattr(queue, "PROGRESS_SECONDS", 0.001)
    told = []

    async def note(so_far):
        told.append(so_far)

    reported = []
    assert await rehearsals.run(1, DUEL, note) == rehearse(DUEL, reported.append)
    figures = list(filter(None, told))
    assert told[0] is None and figures and all(figure in reported for figure in figures)


async def test_the_first_figure_is_shown_without_waiting_for_its_time(rehearsals, monkeypatch):
    monkeypatch.setattr(queue, "PROGRESS_SECONDS", 600)
    told = []

    async def note(so_far):
        told.append(so_far)

    await rehearsals.run(1, stage_of([character("Garth", hp=9)], group("Eel", 9)), note)
    assert len(told) == 1 and told[0].today.plays >= 10


async def test_a_worker_runs_the_bots_own_code_whatever_is_in_the_working_folder(rehearsals, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder not in ("", ".")])
    assert (await rehearsals.run(1, DUEL, unheard)).today.plays


async def test_a_worker_imports_only_the_engine(rehearsals, monkeypatch, capfd):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    await rehearsals.run(1, DUEL, unheard)
    imported = {line.rpartition("|")[2].strip() for line in capfd.readouterr().err.splitlines()}
    ours = {name.split(".")[1] for name in imported if name.startswith("bot.")}
    assert "combat" in ours and ours <= {"cogs", "combat", "errors", "limits", "words", "worker"}
    assert not imported & {"discord", "aiohttp", "chardet", "openpyxl", "PIL", "sqlite3", "simcord"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority, and no process groups")
async def test_a_worker_yields_to_the_bot_and_is_out_of_reach_of_its_ctrl_c(rehearsals, begin):
    request, worker = await begin(1)
    assert worker.nice() == min(19, psutil.Process().nice() + 10)
    assert os.getpgid(worker.pid) != os.getpgid(0)
    request.cancel()
    await asyncio.wait([request])


async def test_a_server_rehearses_one_fight_at_a_time_and_others_go_on(rehearsals, begin):
    request, worker = await begin(1)
    with pytest.raises(Refusal, match="already rehearsing"):
        await rehearsals.run(1, DUEL, unheard)
    assert (await rehearsals.run(2, DUEL, unheard)).today.plays
    assert workers() == [worker]
    request.cancel()
    await asyncio.wait([request])


async def test_past_the_bound_a_rehearsal_waits_for_a_worker_to_end(rehearsals, begin, monkeypatch):
    monkeypatch.setattr(queue, "PROGRESS_SECONDS", 0.01)
    requests, counted = [(await begin(server))[0] for server in range(queue.WORKERS)], []

    async def count_workers(_):
        counted.append(len(workers()))

    waiting = asyncio.create_task(rehearsals.run(99, DUEL, count_workers))
    await until(lambda: len(counted) >= 5)
    requests[0].cancel()
    assert (await waiting).today.plays and max(counted) == queue.WORKERS
    await rehearsals.close()
    await asyncio.gather(*requests, return_exceptions=True)


async def test_a_worker_that_dies_is_reported_and_the_server_can_try_again(rehearsals, begin, caplog):
    request, worker = await begin(1)
    worker.kill()
    with pytest.raises(Refusal, match="stopped before it had an answer"):
        await request
    assert not worker.is_running() and "ended with status" in caplog.text
    assert (await rehearsals.run(1, DUEL, unheard)).today.plays


async def test_a_fault_in_the_engine_is_reported_and_leaves_its_traceback_in_the_log(rehearsals, capfd):
    with pytest.raises(Refusal, match="stopped before it had an answer"):
        await rehearsals.run(1, replace(DUEL, records=(None,)), unheard)
    assert "AttributeError" in capfd.readouterr().err


async def test_a_worker_that_cannot_start_is_reported(rehearsals, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(Refusal, match="stopped before it had an answer"):
        await rehearsals.run(1, DUEL, unheard)


async def test_a_cancelled_request_takes_its_worker_with_it(begin):
    for _ in range(2):
        request, worker = await begin(1)
        request.cancel()
        with pytest.raises(asyncio.CancelledError):
            await request
        assert not worker.is_running()


async def test_a_failure_to_show_progress_takes_the_worker_with_it(begin, monkeypatch):
    monkeypatch.setattr(queue, "PROGRESS_SECONDS", 0.01)
    begun = asyncio.Event()

    async def fail(_):
        await begun.wait()
        raise ConnectionError

    request, worker = await begin(1, fail)
    begun.set()
    with pytest.raises(ConnectionError):
        await request
    assert not worker.is_running()


async def test_a_rehearsal_that_outlasts_its_workers_time_is_stopped(rehearsals, monkeypatch, tmp_path):
    monkeypatch.setattr("bot.workers.MOST_SECONDS", 0.2)
    with pytest.raises(Refusal, match="needed more time"):
        await rehearsals.run(1, EndlessStage(tmp_path / "begun"), unheard)


async def test_patience_is_for_the_wait_alone_and_only_a_large_one_waits_for_a_large_one(
    rehearsals, begin, monkeypatch, tmp_path
):
    monkeypatch.setattr(queue, "PATIENCE_SECONDS", 0)
    request, worker = await begin(1, size=queue.LARGE + 1)
    with pytest.raises(Refusal, match="too busy"):
        await rehearsals.run(2, EndlessStage(tmp_path / "second", queue.LARGE + 1), unheard)
    assert (await rehearsals.run(3, DUEL, unheard)).today.plays and workers() == [worker]
    request.cancel()
    await asyncio.wait([request])


async def test_a_shutdown_refuses_those_under_way_those_waiting_and_those_to_come(rehearsals, begin):
    requests = [(await begin(server))[0] for server in range(queue.WORKERS)]
    requests.append(asyncio.create_task(rehearsals.run(98, DUEL, unheard)))
    await asyncio.sleep(0)
    await rehearsals.close()
    assert not workers()
    for request in (*requests, rehearsals.run(99, DUEL, unheard)):
        with pytest.raises(Refusal, match="shutting down"):
            await request


async def test_a_worker_ends_when_its_bot_is_killed(tmp_path):
    begun = tmp_path / "begun"
    program = "import pathlib, sys, tests.rehearsal.endless as it; it.wait_for_one(pathlib.Path(sys.argv[1]))"
    with subprocess.Popen([sys.executable, "-c", program, begun], env=clean_environment()) as bot:
        try:
            await until(begun.exists)
            (worker,) = psutil.Process(bot.pid).children()
        finally:
            bot.kill()
    # An orphan that has ended has no command line, even where nothing reaps it.
    await until(lambda: not _is_a_worker(worker))


def test_a_fight_that_uses_up_the_work_at_once_is_played_once_with_fewer_warm_ups(monkeypatch):
    monkeypatch.setattr("bot.cogs.rehearsal.plays.MOST_WORK", 1)
    found = rehearse(replace(DUEL, warm_up=DUEL.foes), lambda _: None)
    assert found.today.plays == 1 and list(found.after_warm_ups) == [1]
