"""The bound on a rehearsal's steps, and the limits of every worker."""

import asyncio
import os
import sys
from dataclasses import replace
from functools import partial

import pytest

from bot import workers
from bot.cogs.rehearsal import plays
from bot.cogs.rehearsal.queue import Rehearsals
from bot.errors import Refusal
from rules import Dice, Does, Power, Style, When, natural_weapon
from tests.combat.scenes import character
from tests.rehearsal.endless import unheard
from tests.rehearsal.stages import group, stage_of


def rehearse_within(steps, stage, monkeypatch):
    monkeypatch.setattr(plays, "MOST_STEPS", steps)
    return plays.rehearse(stage, lambda _: None)


@pytest.mark.parametrize("steps", [0, 200_000])
def test_a_fight_too_large_to_play_once_is_stopped_in_mid_play(monkeypatch, steps):
    powers = tuple(Power(When.HIT, Does.EFFECT, subject=f"Curse {number}") for number in range(30))
    horde = group("Horror", *[9999] * 100, routine=(natural_weapon("Claw", Dice("1d4")),) * 10, powers=powers)
    stage = stage_of([character(f"Hero {number}", hp=9999) for number in range(200)], horde, warm_up=(horde,))
    assert rehearse_within(steps, stage, monkeypatch) is None


async def test_a_rehearsal_with_no_findings_is_refused(monkeypatch):
    monkeypatch.setattr(plays, "MOST_STEPS", 0)
    monkeypatch.setattr(workers, "run", lambda job, _: asyncio.to_thread(job))
    with pytest.raises(Refusal, match="too large to play through even once"):
        await Rehearsals().run(1, stage_of([character("Garth")], group("Eel", 20)), unheard)


def test_work_that_throws_no_dice_is_counted(monkeypatch):
    monkeypatch.setattr(plays, "DIE", 0)
    stage = stage_of([character("Garth")], group("Eel", 20))
    assert not rehearse_within(30_000, stage, monkeypatch).today.is_settled


@pytest.mark.parametrize("steps", [100_000, 110_000, 120_000])
def test_a_rehearsal_that_is_cut_short_is_that_of_its_whole_plays_alone(monkeypatch, steps):
    stage = stage_of([character("Garth", wounds=5, style=Style.NONE)], group("Eel", 10))
    stage = replace(stage, warm_up=stage.foes)
    cut_short = rehearse_within(steps, stage, monkeypatch)
    assert not any(score.is_settled for score in cut_short.lines)
    monkeypatch.setattr(plays.Score, "is_settled", property(lambda score: score.plays >= cut_short.today.plays))
    assert rehearse_within(10**9, stage, monkeypatch) == cut_short


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits a process's memory")
async def test_a_worker_that_needs_too_much_memory_is_refused(caplog):
    with pytest.raises(Refusal, match="needed more memory"):
        await workers.run(partial(bytes, workers.MOST_BYTES))
    assert "ran out of memory" in caplog.text


@pytest.mark.skipif(os.name != "posix", reason="It needs a shell")
async def test_a_worker_that_is_killed_before_it_has_read_its_job_gives_its_status(monkeypatch, tmp_path):
    (doomed := tmp_path / "python").write_text("#!/bin/sh\nkill -9 $$\n")
    doomed.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(doomed))
    with pytest.raises(ChildProcessError, match="status -9"):
        await workers.run(partial(len, bytes(2_000_000)))
