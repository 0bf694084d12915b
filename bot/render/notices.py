"""Short answers: what was done, and what was refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.errors import NeedsTarget, Refusal
from bot.models.actions import Action, ActionKind, Done
from bot.models.corrections import Tallied
from bot.models.fights import PostedTracker
from bot.models.questions import Question
from bot.names import clip
from bot.render import cards
from bot.render.controls import ANSWER_BUTTON, PANEL_BUTTON, custom_id
from bot.render.reply import Audience, Button, Colour, Reply
from bot.render.text import escape, progress_summary


def _signed_off(action: Action, title: str, lines: list[str], colour: Colour = Colour.SEA) -> Reply:
    reason = [f"Reason: {escape(action.reason)}"] if action.reason else []
    footer = f"#{action.number} · {action.user_name}"
    return Reply(escape(clip(title, 200)), [*lines, *reason], footer=footer, colour=colour)


def done(result: Done) -> Reply:
    colour = Colour.VOID if result.action.kind == ActionKind.UNDO else Colour.SEA
    notes = [escape(note) for note in result.notes]
    reply = _signed_off(result.action, result.title or result.action.summary, notes, colour)
    if result.action.private:
        return replace(reply, audience=Audience.PRIVATE)
    return replace(reply, audience=Audience.CHANNEL) if result.secret_options else reply


def done_with_asides(result: Done) -> list[Reply]:
    aside = Reply(lines=[escape(note) for note in result.for_the_dm], audience=Audience.PRIVATE)
    return [done(result), aside] if result.for_the_dm else [done(result)]


def question(asked: Question) -> Reply:
    buttons = [Button(label, custom_id(ANSWER_BUTTON, asked.draft_id, n)) for n, label in enumerate(asked.labels)]
    return Reply(lines=escape(asked.text).splitlines(), buttons=buttons, audience=Audience.PRIVATE)


def cast(result: Done) -> Reply:
    """A spell that rolled nothing needs no card of its own."""
    return cards.card_of(result.action) if result.action.payload else done(result)


def tallied(result: Tallied) -> Reply:
    house, swings = result.progress.house, result.progress.who.swings
    colour = Colour.EVENT if house.steps(swings) > house.steps(result.before) else Colour.SEA
    return _signed_off(result.action, result.action.summary, [progress_summary(result.progress)], colour)


def refusal(error: Refusal) -> Reply:
    pick = isinstance(error, NeedsTarget) and error.fight_id
    buttons = [Button("Pick a target", custom_id(PANEL_BUTTON, pick), "primary")] if pick else []
    return Reply(lines=escape(str(error)).splitlines(), buttons=buttons)


def already_counted(action: Action, card_of: Callable[[Action], Reply]) -> Reply:
    """The first answer may never have arrived, so the roll is shown again, privately."""
    told = f"Discord sent that twice. It was counted once, as #{action.number}."
    if not action.has_card:
        return Reply(lines=[told])
    shown = card_of(action)
    return Reply("Already counted", [told, "", f"**{escape(shown.title or '')}**", *shown.lines], buttons=shown.buttons)


def turn_ended(result: Done) -> list[Reply]:
    """The call to whoever is up next is the whole answer, unless the turn was ended early and nobody new is up."""
    return [done(result)] if result.notes else []


@dataclass
class Announcements:
    """What an action calls for besides its own answer."""

    messages: Sequence[Reply] = ()
    buttons: Sequence[Button] = ()
    """They are added to the answer."""
    trackers: Mapping[int, PostedTracker | None] = field(default_factory=dict)
    """By fight, those that have changed."""
    cards: Sequence[Action] = ()
    """The earlier actions whose cards have changed."""
