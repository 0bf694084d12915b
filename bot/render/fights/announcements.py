"""What an action set off: latecomers, effects that end, and the call to whoever is up."""

from dataclasses import replace
from itertools import groupby

from bot.models.effects import RunningEffect
from bot.models.fights import Decision, HopelessWeapon, TurnCall, is_up_sentence, name_of_turn
from bot.models.limits import WORST_AC
from bot.models.news import MoraleDue, News
from bot.models.phrases import duration, numbered, plural
from bot.names import clip, counted, listed
from bot.render.attacks.target_number import on_faces
from bot.render.controls import MORALE_BUTTON, TURN_ATTACK_BUTTON, custom_id
from bot.render.effects.resolution_card import turn_start_line
from bot.render.fights import tracker_card
from bot.render.reply import Audience, Button, Reply
from bot.render.text import escape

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


def _turn(call: TurnCall) -> Reply:
    buttons = tracker_card.turn_buttons(call.fight, call.decision)
    if attack := _attack_button(call):
        buttons = [*attack, *(replace(button, style="secondary") for button in buttons)]
    decided = [f"**{_DECIDED[call.decision]}** The DM can end the fight."] if call.decision else []
    line, pings = _whose_turn(call)
    return Reply(lines=[*decided, line, *_advice(call)], buttons=buttons, pings=pings)


def _joined(events: News) -> list[str]:
    turns = tracker_card.by_turn(events.joined)
    if len(turns) > _JOINERS_EXPLAINED:
        return [f"**{len(events.joined)} join the fight.** Why? on the tracker gives their initiative."]
    return [
        tracker_card.initiative_lines(places, f" join{'s' if len(places) == 1 else ''} the fight") for places in turns
    ]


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


def news(events: News) -> list[Reply]:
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
        replace(_turn(call), channel_id=call.fight.channel_id if call.fight.id in events.elsewhere else None)
        for call in events.turns
    )
    first, *others = [*calls] or [Reply()]
    first = replace(first, lines=[*lines, *first.lines], pings=list(dict.fromkeys([*first.pings, *warned])))
    if events.reminders:
        replies.append(Reply(lines=[f"📝 {escape(line)}" for line in events.reminders], audience=Audience.PRIVATE))
    if events.morale_due:
        replies.append(_morale(events.morale_due))
    return [*replies, first, *others] if first.lines else replies
