"""What everyone did in the latest evening of play, or in the last few hours."""

from collections import Counter
from dataclasses import replace

from bot.game import permissions
from bot.game.characters import experience, status
from bot.game.effects import listing
from bot.game.table import Table
from bot.models.attacks import Share
from bot.models.campaigns import RecapRequest
from bot.models.recaps import Recap, RecapLine
from bot.models.resolutions import Resolution
from bot.store.evenings import PAUSE_BETWEEN_EVENINGS, Moment, Part, Span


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
