"""Short answers: what was done, what was refused, and what it set off."""

from collections.abc import Sequence

from bot.errors import NeedsTarget, Refusal
from bot.models.actions import Action, ActionKind
from bot.models.results import Done, News, Tallied, TurnCall
from bot.models.words import duration
from bot.names import clip
from bot.render import card, fight
from bot.render.controls import Route, custom_id
from bot.render.reply import Button, Colour, Reply
from bot.render.text import escape, escape_change, standing
from rules import Dice

_JOINERS_EXPLAINED = 6


def _signed_off(action: Action, title: str, lines: list[str], colour: Colour = Colour.SEA) -> Reply:
    reason = [f"Reason: {escape(action.reason)}"] if action.reason else []
    footer = f"Number {action.number} · {action.user_name}"
    return Reply(escape(clip(title, 200)), [*lines, *reason], footer=footer, colour=colour)


def done(result: Done) -> Reply:
    colour = Colour.VOID if result.action.kind == ActionKind.UNDO else Colour.SEA
    notes = [escape_change(note) for note in result.notes]
    return _signed_off(result.action, result.title or result.action.summary, notes, colour)


def tallied(result: Tallied) -> Reply:
    house, swings = result.progress.house, result.progress.who.swings
    colour = Colour.EVENT if house.steps(swings) > house.steps(result.before) else Colour.SEA
    return _signed_off(result.action, result.action.summary, [standing(result.progress)], colour)


def rolled(dice: Dice, faces: Sequence[int]) -> Reply:
    shown = [f"Faces: {', '.join(map(str, faces))}"] if faces else []
    return Reply(f"🎲 {dice} = {dice.total(faces)}", shown)


def refusal(error: Refusal) -> Reply:
    pick = isinstance(error, NeedsTarget) and error.fight_id
    buttons = [Button("Pick a target", custom_id(Route.PANEL, pick), "primary")] if pick else []
    return Reply(lines=escape(str(error)).splitlines(), buttons=buttons)


def already_counted(action: Action) -> Reply:
    """The first answer may never have arrived, so the roll is shown again, privately."""
    told = f"Discord sent that twice. It was counted once, as number {action.number}."
    if action.kind != ActionKind.ATTACK:
        return Reply(lines=[told])
    shown = card.attack_card(action)
    return Reply("Already counted", [told, "", f"**{shown.title}**", *shown.lines], buttons=shown.buttons)


def _turn(call: TurnCall) -> Reply:
    start = f"**Round {call.fight.round}.** " if call.new_round else ""
    if call.who is None:
        line, ping = f"{start}Nobody can act this round.", None
    else:
        line, ping = f"{start}**{escape(call.who.name)}** is up, <@{call.user_id}>.", call.user_id
    return Reply(lines=[line], buttons=fight.turn_buttons(call.fight), ping=ping)


def only_news(_: Action) -> list[Reply]:
    """The end of a turn is answered by the call to whoever is up next."""
    return []


def news(events: News) -> list[Reply]:
    """Editing the tracker notifies nobody, so each turn also gets a line of its own."""
    if len(events.joined) > _JOINERS_EXPLAINED:
        lines = [f"**{len(events.joined)} join the fight.** Why? on the tracker gives their initiative."]
    else:
        lines = [fight.initiative_lines(place, " joins the fight") for place in events.joined]
    lines += [f"⌛ **{escape(effect.title)}** has ended." for effect in events.ended]
    lines += [f"⚠️ **{escape(e.title)}** ends in {duration(e.remaining)}." for e in events.ending]
    calls = [_turn(call) for call in events.turns]
    if lines and calls:
        return [
            Reply(lines=[*lines, *calls[0].lines], buttons=calls[0].buttons, ping=calls[0].ping),
            *calls[1:],
        ]
    return [Reply(lines=lines)] if lines else calls
