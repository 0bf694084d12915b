"""A stand-in for the worker, for tests of what goes into a rehearsal and how its findings are shown."""

from bot.cogs.rehearsal.plays import CharacterScore, Findings, Score, SoFar


class Understudy:
    """Keeps each stage in place of the worker, and answers with `findings`."""

    def __init__(self):
        self.stages, self.meanwhile = [], None
        self.findings = findings(38, 88)

    async def run(self, _server_id, stage, progress):
        self.stages.append(stage)
        await progress(SoFar(score(35), 0.4))
        if self.meanwhile:
            await self.meanwhile()
        return self.findings

    def records(self, kind):
        return [record for record in self.stages[-1].records if isinstance(record, kind)]


def score(wins, falls=20):
    return Score(plays=200, wins=wins * 2, falls=falls * 2, rounds=1760)


def findings(*wins, falls=20, warmed=(), to_go=20, left_out=(), rested=None):
    after = dict(zip((1, 2, 4), map(score, warmed), strict=False))
    today, *later = (score(each, falls) for each in wins)
    party = [CharacterScore("Garth", to_go, 62, 1020)]
    return Findings(today, today if rested is None else score(rested), *later, party, after, list(left_out))


def understudy_for(table):
    understudy = Understudy()
    table.env.bot.rehearsals.run = understudy.run
    return understudy


async def details(dm, *command, **options):
    """Rehearses, and returns what Details shows."""
    return await dm.press(await dm(*command or ["/fight rehearse"], **options), "Details")
