"""What an action set off, found by comparing the campaign with how it stood before."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.combat import effects, morale, turns
from bot.game import permissions
from bot.game.effects import listing
from bot.game.fights import calls, views
from bot.game.table import Table
from bot.models.actions import Action, ActionKind
from bot.models.effects import BorneEffect
from bot.models.fights import Decision, Fight, TurnCall
from bot.models.news import MoraleDue, News
from bot.models.phrases import reminder_words
from bot.render.fights import announcements, tracker_card
from bot.render.notices import Announcements


class _Turn(NamedTuple):
    round: int
    current: int | None
    button: int | None
    """The target that its call's Attack button holds."""
    used_up: bool
    decision: Decision | None


class Before(NamedTuple):
    turns: dict[int, _Turn]
    effects_running: set[int]
    shaken: dict[int, set[str]]
    """For each fight, the kinds of foe that have lost half their number."""


def _turn(table: Table, call: TurnCall) -> _Turn:
    used_up = bool(call.up) and all(turns.is_spent(table, call.fight, who) for who in call.up)
    return _Turn(call.fight.round, call.fight.current, call.button_target, used_up, call.decision)


def take_note(table: Table) -> Before:
    running = {effect.id for effect in effects.running(table)}
    shaken = {fight.id: set(morale.shaken(table, fight)) for fight in table.fights}
    return Before({fight.id: _turn(table, calls.call(table, fight)) for fight in table.fights}, running, shaken)


def _morale_due(table: Table, action: Action, before: Before) -> list[MoraleDue]:
    """The button rolls, so it is offered only where the fight is."""
    fight = table.fight
    if fight is None or fight.id not in before.shaken:
        return []
    known = before.shaken[fight.id] | table.happened.morale_checked
    groups = morale.shaken(table, fight)
    return [MoraleDue(group[0], action.number) for kind, group in groups.items() if kind not in known]


def _call_if_changed(table: Table, news: News, action: Action, fight: Fight, before: _Turn | None) -> None:
    call = calls.call(table, fight, new_round=before is None or before.round != fight.round)
    now = _turn(table, call)
    if before is None or (now.round, now.current) != (before.round, before.current):
        news.turns.append(calls.with_advice(table, call))
    elif (now.decision and now.decision != before.decision) or (now.button != before.button and call.attacks_left):
        news.turns.append(calls.with_advice(table, replace(call, resumed=True)))
    elif now.used_up and not before.used_up and action.kind in (ActionKind.ATTACK, ActionKind.CAST):
        news.turn_used_up = fight


def gather_news(table: Table, action: Action, before: Before) -> Announcements:
    news, happened = News(turns=[calls.call(table, fight) for fight in table.resumed]), table.happened
    news.private, news.joined, news.at_turn_start = action.private, happened.joined, happened.at_turn_start
    news.passed_over = [(who.name, reason) for who, reason in happened.passed_over]
    if permissions.is_dm(table):
        said = (f"{who.kind} · {reminder_words(power)}" for who, power in happened.reminders)
        news.reminders = list(dict.fromkeys(said))
    were_running = before.effects_running | {effect.id for effect in happened.effects_begun}
    ended = (effect for effect in table.ledger.all(BorneEffect) if effect.id in were_running)
    news.ended = listing.as_shown(table, [effect for effect in ended if effects.is_over(table, effect)])
    news.ending = listing.as_shown(table, happened.running_out)
    news.morale_due = _morale_due(table, action, before)
    for fight in table.fights:
        _call_if_changed(table, news, action, fight, before.turns.get(fight.id))
        # The call is the whole answer to Next, so that stays where it was pressed.
        if fight is not table.fight and not fight.waiting and action.kind != ActionKind.TURN:
            news.elsewhere.add(fight.id)
    changed = table.ledger.touched | {timed.effect.id for timed in news.ended}
    stale = views.trackers_showing(table, changed, before.turns)
    trackers = {fight_id: views.posted_tracker(table, fight_id) for fight_id in stale}
    buttons = [tracker_card.next_button(news.turn_used_up)] if news.turn_used_up else []
    return Announcements(announcements.news(news), buttons, trackers)


def watch(table: Table) -> Callable[[Action], Announcements]:
    """Notes how things stand before an action, and returns the function that announces what it changed."""
    return partial(gather_news, table, before=take_note(table))
