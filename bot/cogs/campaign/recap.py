"""What /dm recap shows."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated

from bot.cogs.characters import experience, status
from bot.cogs.characters.party import chart_button
from bot.cogs.effects import listing
from bot.cogs.effects.listing import RunningEffect, brief_effect_lines
from bot.combat.records.rolls import Resolution, Share
from bot.store.evenings import PAUSE_BETWEEN_EVENINGS, Moment, Part, Span
from bot.table import permissions
from bot.table.table import Table
from bot.ui.reply import Audience, Reply
from bot.ui.requests import Option, Request, between
from bot.ui.text import Progress, escape, no_tally, progress_summary
from bot.words import counted


class RecapRequest(Request):
    hours: Annotated[
        int | None, between(1, 10_000), Option("How far back to go (the latest evening of play, if left out)")
    ] = None


@dataclass(frozen=True)
class RecapLine:
    progress: Progress
    share: Share
    """Its damage stops at the hit points that each victim had left."""
    steps: int
    experience: int | None = None
    """None where the campaign gives none, or they neither attacked nor were attacked."""
    dead: bool = False


@dataclass(frozen=True)
class Recap:
    lines: list[RecapLine]
    effects: list[RunningEffect]
    hours: int | None
    """How far back it was asked to go."""
    private: bool
    """Only the DM posts one for the whole table."""
    fought: bool = False
    since: int | None = None
    until: int | None = None
    """When the evening ended, if it is over."""
    kills_wait: bool = False
    """Whether blows that slew hidden foes are left out, because their fight is still running."""
    experience_waits: bool = False
    """Whether a running fight has experience still to give."""


def _in_running_fights(table: Table, span: Span) -> list[Part]:
    running = {fight.id: fight.started_by for fight in table.fights}
    first = Moment(max(span.first.number, min(running.values(), default=span.last.number)), span.first.at)
    parts = table.campaign.evenings.parts(experience.everyone(table), Span(first, span.last))
    return [part for part in parts if part.fight_id in running]


def _is_a_hidden_kill(table: Table, part: Part) -> bool:
    """What such a blow counts for would give away the foe's hit points, and perhaps those of its fellows."""
    action = table.history.numbered(part.moment.number) if part.harm.dealt else None
    if action is None or action.private:
        return False
    healths = [roll.health for roll in action.attacks if roll.target.hidden and roll.attacker_id == part.character_id]
    if isinstance(action.payload, Resolution):
        healths = [result.health for result in action.payload.results if result.hidden]
    return any(health and health.word == "dead" for health in healths)


def _counted(share: Share, left_out: list[Part]) -> Share:
    dealt = share.dealt - share.excess_dealt - sum(part.harm.dealt - part.harm.excess_dealt for part in left_out)
    return replace(share, dealt=dealt, taken=share.taken - share.excess_taken, excess_dealt=0, excess_taken=0)


def _lines(table: Table, span: Span, left_out: list[Part]) -> list[RecapLine]:
    evenings, house = table.campaign.evenings, table.setup.house
    everyone = experience.everyone(table)
    shares = evenings.totals(everyone, span)
    awards = experience.earned(table, span) if table.setup.experience else Counter()
    steps: Counter[int] = Counter()
    for who, before, after in evenings.earnings([who for who, share in shares.items() if share.swings], span):
        steps[who] += house.steps(after) - house.steps(before)
    return [
        RecapLine(
            status.progress_of(table, character),
            _counted(shares[who], [part for part in left_out if part.character_id == who]),
            steps[who],
            awards.get(who),
            character.dead,
        )
        for who, character in everyone.items()
        if shares.get(who, Share()) != Share() or who in awards
    ]


def sum_up(table: Table, request: RecapRequest) -> Recap:
    evenings, now, private = table.campaign.evenings, table.caller.at, not permissions.is_dm(table)
    fighting = evenings.latest_fighting()
    if request.hours:
        span = evenings.since(now - 3600 * request.hours)
    else:
        span = evenings.around(fighting) if fighting else None
    if span is None:
        return Recap([], listing.running(table), request.hours, private)
    over = not request.hours and now - span.last.at > PAUSE_BETWEEN_EVENINGS
    unfinished = _in_running_fights(table, span)
    kills = [part for part in unfinished if _is_a_hidden_kill(table, part)]
    return Recap(
        _lines(table, span, kills),
        listing.running(table),
        request.hours,
        private,
        fought=fighting is not None and fighting.number >= span.first.number,
        since=span.first.at,
        until=span.last.at if over else None,
        kills_wait=bool(kills),
        experience_waits=bool(unfinished) and table.setup.experience,
    )


def _evening(line: RecapLine) -> str:
    share, progress = line.share, line.progress
    attacks = f"{counted(share.hits, 'hit')} in {counted(share.attacks, 'attack')}" if share.attacks else "no attacks"
    rows = [
        f"**{escape(progress.name)}** · {'dead · ' if line.dead else ''}{attacks}",
        f"Dealt {share.dealt or 'no'} damage and took {share.taken or 'none'}",
    ]
    if line.experience is not None:
        rows[-1] += f" · **{line.experience:,} XP**"
    if no_tally(progress):
        return "\n".join(rows)
    if share.swings:
        steps = f" and gained {counted(line.steps, 'step')} ⭐" if line.steps else ""
        rows.append(f"Earned {counted(share.swings, 'swing')}{steps}")
    return "\n".join([*rows, progress_summary(progress)])


def _title(view: Recap) -> str:
    if view.hours:
        return "The last hour" if view.hours == 1 else f"The last {view.hours} hours"
    return "The last evening" if view.until else "The evening so far"


def _opening(view: Recap) -> str:
    if view.fought:
        return f"From <t:{view.since}:f> to <t:{view.until}:t>" if view.until else f"Since <t:{view.since}:f>"
    if view.hours:
        return f"Nobody fought in {'that hour' if view.hours == 1 else 'those hours'}."
    return "Nobody has fought yet."


def recap(view: Recap) -> Reply:
    lines = [_opening(view)]
    for line in view.lines:
        lines += ["", _evening(line)]
    waiting = {"the damage of its killing blows": view.kills_wait, "its XP": view.experience_waits}
    if what := " and ".join(words for words, waits in waiting.items() if waits):
        lines += ["", f"A fight is still running, so {what} will be counted when it ends."]
    if view.effects:
        lines += ["", "**Still running**", *brief_effect_lines(view.effects)]
    footer = "The bars show the tallies as they stand today." if view.until else None
    audience = Audience.PRIVATE if view.private else None
    return Reply(_title(view), lines, footer=footer, buttons=[chart_button()], audience=audience)
