"""What the prompt prints while it waits for an answer."""

import asyncio

from bot.app.offline import prompt
from bot.cogs.rehearsal.plays import SoFar
from tests.understudy import findings, score


async def test_a_rehearsal_shows_its_progress_before_its_card(table, ann, monkeypatch):
    monkeypatch.setattr(prompt, "_LOOK_SECONDS", 0.01)
    printed, spoken = [], asyncio.Event()

    def record(text, **_):
        printed.append(text)
        spoken.set()

    async def rehearse(_server_id, _stage, progress):
        await spoken.wait()
        spoken.clear()
        await progress(SoFar(score(35), 0.4))
        await spoken.wait()
        return findings(38, 88)

    at_the_keyboard = prompt.Prompt(table.server)
    await at_the_keyboard.run_line("as DM")
    monkeypatch.setattr(prompt, "print", record, raising=False)
    table.env.bot.rehearsals.run = rehearse
    await at_the_keyboard.run_line("/fight rehearse name:2 sharks")
    thinking, progress, card = printed
    assert thinking == "Sea Legs is thinking…"
    assert progress == "Rehearsing 2 × Shark Today: wins 35% so far · someone falls in 20% ■■■■□□□□□□"
    assert "2 × Shark: not yet" in card and "(edited)" not in card
