"""What rode on an attack's hits: the victim's saves, and what came of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.models.attacks import AttackRoll
from bot.models.events import Event, What, phrase
from bot.names import counted
from bot.render.modifiers import as_phrases, worded
from bot.render.text import escape
from rules import Save

_SAVES_SHOWN = 8
_ONE_FAILURE = "*Each hit brings its own save, until an effect has taken hold.*"
_RULINGS = {
    "Grabbed": "Someone Grabbed cannot dodge, and is hurt once a round however many arms hold them (our ruling).",
    "Netted": "Someone Netted can neither act nor dodge (our ruling).",
    "Charmed": "Someone Charmed cannot act (our ruling).",
    "Swallowed": "Someone Swallowed cannot act (our ruling).",
}
_DEFENCES = {
    What.IMMUNE: "Someone who is immune, or of a type or level that a spell cannot affect, rolls no save.",
    What.RESISTED: "Magic resistance is a d100, rolled before any save. It works less well against a higher level.",
}


def _events(rolls: Sequence[AttackRoll]) -> list[Event]:
    return [event for roll in rolls for strike in roll.strikes for event in strike.events]


def _saves_lines(saves: list[Save]) -> list[str]:
    """Those that were made and those that failed have a line each, so that neither wraps on a phone."""
    faces = defaultdict(list)
    for save in saves:
        faces[save.kind, "made" if save.saved else "**failed**"].append(str(save.d20))
    lines = []
    for (kind, verdict), rolled in faces.items():
        shown = f" ({', '.join(rolled)})" if len(rolled) <= _SAVES_SHOWN else ""
        lines.append(f"{counted(len(rolled), f'{kind} save')} {verdict}{shown}")
    return lines


def card_lines(rolls: Sequence[AttackRoll]) -> list[str]:
    """For the rolls at one victim: their saves, and a line for all that came of them."""
    events, name = _events(rolls), escape(rolls[0].target.name) if rolls else ""
    lines = _saves_lines([event.save for event in events if event.save])
    if extra := sum(event.amount for event in events if event.what == What.DAMAGE):
        lines.append(f"{extra} of the damage came with the hits")
    if words := phrase(tuple(dict.fromkeys(event for event in events if not event.save))):
        lines.append(f"⚠️ **{name} {escape(words)}.**")
    return lines


def why_lines(roll: AttackRoll) -> list[str]:
    name, lines = escape(roll.target.name), []
    for event in _events([roll]):
        if save := event.save:
            added = "".join(f", {each}" for each in as_phrases(worded(save.modifiers)))
            needed = "" if roll.target.hidden else f", needed {save.needed}"
            verdict = "saves" if save.saved else "fails to save"
            lines.append(f"{name} {verdict} against {save.kind}: rolled {save.d20}{added}{needed}.")
        elif event.what == What.DAMAGE:
            lines.append(f"{name} takes {event.amount} more damage.")
        elif words := phrase((event,)):
            lines.append(f"{name} {escape(words)}.")
    return lines


def rules_behind(events: Iterable[Event]) -> list[str]:
    """For Why?: each rule that decided one of these, once."""
    said = (_RULINGS.get(each.name) if each.what == What.AFFLICTED else _DEFENCES.get(each.what) for each in events)
    return [f"*{rule}*" for rule in dict.fromkeys(said) if rule]


def reasons(rolls: Sequence[AttackRoll]) -> list[str]:
    events = _events(rolls)
    return [*([_ONE_FAILURE] if any(event.save for event in events) else []), *rules_behind(events)]
