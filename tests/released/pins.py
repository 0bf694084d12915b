"""Holding today's bot to what a release's database and campaign files showed, and to how they played on."""

from contextlib import asynccontextmanager

from tests.released.kept import FIXTURES, exported, rows_of, snapshots
from tests.released.playing import (
    campaign_file,
    changes,
    import_campaign,
    lines_lost,
    open_channels,
    open_copy,
    play_step,
    standing,
)


class Pin:
    """`corrected` is where a later release does better on purpose: the right changes, by the sequel and the step's
    place in it, from 0. A value of `...` is one that the release changed, and that should stay as it was.

    `dropped` is text of the release's cards that is left out on purpose. `expired` is the steps that press the
    button of a preview which the bot no longer reads, and which must now be refused and change nothing.
    """

    def __init__(self, label, corrected, dropped=(), expired=()):
        self.record = snapshots()[label]
        self._kept, self._corrected, self._dropped = f"release-{label}", corrected, dropped
        self._expired = expired

    @asynccontextmanager
    async def open(self, source, folder, place="home"):
        """Today's bot, on a copy of the database, or on a new one into which that place's file was imported."""
        if source == "database":
            async with open_copy(FIXTURES / f"{self._kept}.db", folder) as table:
                yield table
        else:
            async with open_channels(folder / "new.db") as table:
                await import_campaign(table.dms[place], (FIXTURES / f"{self._kept}.{place}.campaign.json").read_bytes())
                yield table

    def check_shows(self, answer, then):
        for text in self._dropped:
            then = then.replace(text, "")
        assert lines_lost(then, answer.text, self.record["names"]) == [], answer

    async def check_is_as_it_was_left(self, dm, place):
        assert await standing(dm) == self.record["standing"][place]
        for name, text in (await exported(await dm("/dm export"))).items():
            then = rows_of(self.record["exports"][place][name])
            assert [{column: row[column] for column in then[0]} for row in rows_of(text)] == then

    async def check_plays_as_it_did(self, table, name):
        sequel = (self.record["sequels"] | self.record["database sequels"])[name]
        dm = table.dms[sequel["place"]]
        before = await standing(dm)
        for place, step in enumerate(sequel["steps"]):
            answer = await play_step(table, dm, step["step"], step["dice"], self.record["controls"])
            after = await standing(dm)
            if step["step"] in self._expired:
                assert answer.private and "went wrong" not in answer and after == before, answer
                continue
            right = step["changes"] | self._corrected.get((name, place), {})
            right = {key: value for key, value in right.items() if value is not ...}
            assert changes(before, after) == right, f"Step {place}, {step['step']}, gave:\n{answer}"
            assert answer.private == step["private"], f"Step {place}, {step['step']}, gave:\n{answer}"
            if step["step"].startswith("use ") and not right:
                self.check_shows(answer, step["answer"])
            before = after


async def check_moves_whole(table, dm):
    data, empty = await campaign_file(dm), table.dms["empty"]
    await import_campaign(empty, data)
    assert await campaign_file(empty) == data
    assert await standing(empty) == await standing(dm)
