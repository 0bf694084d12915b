"""What the prompt prints while it waits for an answer."""

import asyncio

from bot.app.offline import prompt
from tests.understudy import findings


async def test_a_rehearsal_shows_its_progress_before_its_card(table, ann, monkeypatch):
    monkeypatch.setattr(prompt, "_LOOK_SECONDS", 0.01)
    printed, spoken = [], asyncio.Event()

    def record(text, **_):
        printed.append(text)
        spoken.set()

    async def rehearse(_server_id, _stage, progress):
        await spoken.wait()
        spoken.clear()
        await progress(0.4)
        await spoken.wait()
        return findings(38, 71, 88)

    at_the_keyboard = prompt.Prompt(table.server)
    await at_the_keyboard.run_line("as DM")
    monkeypatch.setattr(prompt, "print", record, raising=False)
    table.env.bot.rehearsals.run = rehearse
    await at_the_keyboard.run_line("/fight rehearse name:2 sharks")
    thinking, progress, card = printed
    assert (thinking, progress) == ("Sea Legs is thinking…", "Rehearsing 2 × Shark ■■■■□□□□□□ 40%")
    assert "2 × Shark: not yet" in card and "(edited)" not in card
