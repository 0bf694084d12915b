"""What an action set off, beyond its own answer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bot.cogs.effects import listing
from bot.cogs.effects.card import turn_start_line
from bot.cogs.effects.listing import RunningEffect
from bot.cogs.fight import tracker
from bot.cogs.fight import turns as fight_turns
from bot.cogs.fight.morale import MORALE_BUTTON
from bot.cogs.fight.tracker import Decision
from bot.cogs.fight.turns import HopelessWeapon, TurnCall, with_advice
from bot.combat import effects, morale, turns
from bot.combat.records.effects import BorneEffect
from bot.combat.records.fights import Fight, Participant, is_up_sentence, name_of_turn
from bot.combat.records.foes import Foe
from bot.combat.records.rolls import TargetResult
from bot.limits import WORST_AC
from bot.store.actions import Action, ActionKind
from bot.table import permissions
from bot.table.table import Table
from bot.ui.cards import Announcements
from bot.ui.reply import Audience, Button, Reply, custom_id
from bot.ui.text import escape, on_faces, reminder_words
from bot.words import clip, counted, duration, listed, numbered, plural

TURN_ATTACK_BUTTON = "turn"


@dataclass(frozen=True)
class MoraleDue:
    """A group that has just lost half its number."""

    member: Foe
    """One of those who are left."""
    action_number: int


@dataclass
class News:
    joined: list[Participant] = field(default_factory=list)
    ended: list[RunningEffect] = field(default_factory=list)
    ending: list[RunningEffect] = field(default_factory=list)
    passed_over: list[tuple[str, str]] = field(default_factory=list)
    """Whose turn was passed over, and why."""
    at_turn_start: list[tuple[str, TargetResult]] = field(default_factory=list)
    """What each effect did as its bearer's turn began."""
    reminders: list[str] = field(default_factory=list)
    """For the DM's eyes alone."""
    morale_due: list[MoraleDue] = field(default_factory=list)
    private: bool = False
    turns: list[TurnCall] = field(default_factory=list)
    elsewhere: set[int] = field(default_factory=set)
    """The fights whose calls belong in another channel than the action's."""
    turn_used_up: Fight | None = None
    """The fight in which whoever is up has just used their turn, and has yet to end it."""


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
    return Before({fight.id: _turn(table, fight_turns.call(table, fight)) for fight in table.fights}, running, shaken)


def _morale_due(table: Table, action: Action, before: Before) -> list[MoraleDue]:
    """The button rolls, so it is offered only where the fight is."""
    fight = table.fight
    if fight is None or fight.id not in before.shaken:
        return []
    known = before.shaken[fight.id] | table.happened.morale_checked
    groups = morale.shaken(table, fight)
    return [MoraleDue(group[0], action.number) for kind, group in groups.items() if kind not in known]


def _call_if_changed(table: Table, news: News, action: Action, fight: Fight, before: _Turn | None) -> None:
    call = fight_turns.call(table, fight, new_round=before is None or before.round != fight.round)
    now = _turn(table, call)
    if before is None or (now.round, now.current) != (before.round, before.current):
        news.turns.append(with_advice(table, call))
    elif (now.decision and now.decision != before.decision) or (now.button != before.button and call.attacks_left):
        news.turns.append(with_advice(table, replace(call, resumed=True)))
    elif now.used_up and not before.used_up and action.kind in (ActionKind.ATTACK, ActionKind.CAST):
        news.turn_used_up = fight


def gather_news(table: Table, action: Action, before: Before) -> Announcements:
    news, happened = News(turns=[fight_turns.call(table, fight) for fight in table.resumed]), table.happened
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
    stale = tracker.trackers_showing(table, changed, before.turns)
    trackers = {fight_id: tracker.posted_tracker(table, fight_id) for fight_id in stale}
    buttons = [tracker.next_button(news.turn_used_up)] if news.turn_used_up else []
    return Announcements(messages(news), buttons, trackers)


def watch(table: Table) -> Callable[[Action], Announcements]:
    """Notes how things stand before an action, and returns the function that announces what it changed."""
    return partial(gather_news, table, before=take_note(table))


_JOINERS_EXPLAINED = 6
_PLAYERS_WARNED = 50
_MORALE_BUTTONS = 5
_PICK_THE_DEPTH = "To shoot into the water, pick the depth under My turn."
_LEAVES_THE_REAR = "Attacking leaves the rear, and makes them a target. Next keeps them back."
_DECIDED = {
    Decision.FOES_GONE: "No foes are left.",
    Decision.FOES_CHARMED: "Only charmed foes are left.",
    Decision.FOES_HELPLESS: "No foe can fight.",
    Decision.PARTY_DOWN: "The whole party is down.",
    Decision.PARTY_HELPLESS: "Nobody in the party can fight.",
}


def _attack_button(call: TurnCall) -> list[Button]:
    if call.target is None or call.button_target is None:
        return []
    button_id = custom_id(TURN_ATTACK_BUTTON, call.fight.id, call.fight.round, call.fight.current, call.button_target)
    return [Button(f"Attack {call.target.name}" if call.button_target else "Attack", button_id, "primary")]


def _weapon_advice(hopeless: HopelessWeapon | None) -> list[str]:
    if hopeless is None:
        return []
    held, best = (escape(str(weapon).lower()) for weapon in (hopeless.held, hopeless.best))
    lines = [f"⚠️ The {held} cannot hit AC {WORST_AC}, even on a 20."]
    if hopeless.best_needs <= 20:
        hits = on_faces(max(1, hopeless.best_needs))
        return [*lines, f"The **{best}** would do best: it hits AC {WORST_AC} {hits}. Pick it under My turn."]
    closest = "" if best == held else f", though the {best} comes closest"
    lines.append(f"They carry no weapon that can hit it{closest}.")
    return [*lines, "A roll that would hit on land still earns a swing."] if hopeless.teaches else lines


def _advice(call: TurnCall) -> list[str]:
    if call.needs_depth:
        return [_PICK_THE_DEPTH]
    return [*([_LEAVES_THE_REAR] if call.leaves_the_rear else []), *_weapon_advice(call.hopeless)]


def _whose_turn(call: TurnCall) -> tuple[str, list[int]]:
    """The line, and whom it pings."""
    start = f"**Round {call.fight.round}.** " if call.new_round else ""
    if call.decision and (call.resumed or not call.decision.leaves_targets):
        return f"{start}{escape(is_up_sentence(call.up))}.", []
    if not call.up:
        return f"{start}Nobody can act this round.", []
    who, several = f"**{escape(name_of_turn(call.up))}**", len(call.up) > 1
    if call.resumed:
        left = f"{counted(call.attacks_left, 'attack')} left" if call.target else "nobody left to attack"
        return f"{who} {'each have' if several else 'has'} {left}.", []
    # A DM who has asked to be forgotten has no id.
    whose = f", <@{call.user_id}>" if call.user_id else ""
    line = f"{start}{who} {'are' if several else 'is'} up{whose}."
    if call.target and not call.needs_depth and call.attacks_left > 1:
        line += f" That is {call.attacks_left} attacks{' each' if several else ''}."
    return line, [call.user_id] if call.user_id else []


def _call_message(call: TurnCall) -> Reply:
    buttons = tracker.turn_buttons(call.fight, call.decision)
    if attack := _attack_button(call):
        buttons = [*attack, *(replace(button, style="secondary") for button in buttons)]
    decided = [f"**{_DECIDED[call.decision]}** The DM can end the fight."] if call.decision else []
    line, pings = _whose_turn(call)
    return Reply(lines=[*decided, line, *_advice(call)], buttons=buttons, pings=pings)


def _joined(events: News) -> list[str]:
    turns = tracker.by_turn(events.joined)
    if len(turns) > _JOINERS_EXPLAINED:
        return [f"**{len(events.joined)} join the fight.** Why? on the tracker gives their initiative."]
    return [tracker.initiative_lines(places, f" join{'s' if len(places) == 1 else ''} the fight") for places in turns]


def _passed_over(events: News) -> list[str]:
    lines = []
    for reason, run in groupby(dict.fromkeys(events.passed_over), key=lambda passed: passed[1]):
        who = [name for name, _ in run]
        lines.append(
            f"{escape(clip(numbered(who), 200))} {'is' if len(who) == 1 else 'are'} passed over ({escape(reason)})."
        )
    return lines


def _warning(timed: RunningEffect) -> str:
    return "".join(f" <@{user_id}>" for user_id in timed.players_to_warn[:_PLAYERS_WARNED])


def _morale(due: list[MoraleDue]) -> Reply:
    """/fight morale checks any groups that there is no room for."""
    kinds = [plural(each.member.kind).lower() for each in due]
    buttons = [
        Button(
            "Morale" if len(due) == 1 else f"Morale: {kind}",
            custom_id(MORALE_BUTTON, each.member.fight_id, each.action_number, each.member.id),
        )
        for kind, each in zip(kinds, due, strict=True)
    ]
    return Reply(lines=[f"The {escape(listed(kinds))} have lost half their number."], buttons=buttons[:_MORALE_BUTTONS])


def messages(events: News) -> list[Reply]:
    """Editing the tracker notifies nobody, so each turn also gets a line of its own."""
    lines, replies = _joined(events), []
    if events.private and lines:
        lines, replies = [], [Reply(lines=lines, audience=Audience.PRIVATE)]
    lines += [turn_start_line(cause, result) for cause, result in events.at_turn_start]
    lines += _passed_over(events)
    lines += [f"⌛ **{escape(timed.title)}** has ended.{_warning(timed)}" for timed in events.ended]
    lines += [f"⚠️ **{escape(t.title)}** ends in {duration(t.seconds_left or 0)}.{_warning(t)}" for t in events.ending]
    warned = [user_id for timed in (*events.ended, *events.ending) for user_id in timed.players_to_warn]
    calls = (
        replace(_call_message(call), channel_id=call.fight.channel_id if call.fight.id in events.elsewhere else None)
        for call in events.turns
    )
    first, *others = [*calls] or [Reply()]
    first = replace(first, lines=[*lines, *first.lines], pings=list(dict.fromkeys([*first.pings, *warned])))
    if events.reminders:
        replies.append(Reply(lines=[f"📝 {escape(line)}" for line in events.reminders], audience=Audience.PRIVATE))
    if events.morale_due:
        replies.append(_morale(events.morale_due))
    return [*replies, first, *others] if first.lines else replies


def current_call(table: Table, fight: Fight) -> Reply:
    """Draws the call to whoever is up now, for a fight that has just been imported or resumed."""
    return _call_message(fight_turns.call(table, fight))
