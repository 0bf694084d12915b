"""What everyone did in the latest evening of play, or in the last few hours."""

from collections import Counter

from bot.game import permissions
from bot.game.characters import experience, status
from bot.game.effects import listing
from bot.game.table import Table
from bot.models.attacks import Share
from bot.models.campaigns import Recap, RecapLine, RecapRequest
from bot.store.evenings import PAUSE_BETWEEN_EVENINGS, Span


def _lines(table: Table, span: Span) -> list[RecapLine]:
    evenings, house = table.campaign.evenings, table.setup.house
    everyone = experience.everyone(table)
    shares = evenings.totals(everyone, span)
    awards = experience.earned(table, span) if table.setup.experience else Counter()
    steps: Counter[int] = Counter()
    for who, before, after in evenings.earnings([who for who, share in shares.items() if share.swings], span):
        steps[who] += house.steps(after) - house.steps(before)
    return [
        RecapLine(status.progress_of(table, character), shares[who], steps[who], awards.get(who), character.dead)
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
    return Recap(
        _lines(table, span),
        listing.running(table),
        request.hours,
        private,
        fought=fighting is not None and fighting.number >= span.first.number,
        since=span.first.at,
        until=span.last.at if over else None,
    )
