"""The tracker, and the initiative behind it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.models.fights import Decision, Fight, Participant, Readied, Tracker
from bot.models.foes import Foe
from bot.models.phrases import game_time, numbered
from bot.names import listed
from bot.render.attacks.why import REASONS
from bot.render.controls import (
    END_FIGHT_BUTTON,
    NEXT_BUTTON,
    ORDER_BUTTON,
    PANEL_BUTTON,
    SECRETS_BUTTON,
    custom_id,
)
from bot.render.modifiers import as_lines, as_phrases, condensed, worded
from bot.render.reply import DESCRIPTION_LENGTH, FIELD_LENGTH, Button, Colour, Reply, fit
from bot.render.text import brief_effect_lines, effect_line, escape
from rules import Cause

# With the description and the title, this keeps a tracker inside an embed's 6,000 characters.
_SECTION_LENGTH = FIELD_LENGTH // 2
_SHARED_ROWS_FROM = 4
_MORE = "…and {count} more, under Why?"


def fight_title(fight: Fight, what: str) -> str:
    return f"{escape(fight.name or 'Fight')} · {what}"


def next_button(fight: Fight, label: str = "Next") -> Button:
    return Button(label, custom_id(NEXT_BUTTON, fight.id, fight.round, fight.current))


def turn_buttons(fight: Fight, decision: Decision | None) -> list[Button]:
    panel = custom_id(PANEL_BUTTON, fight.id)
    if decision is None:
        return [Button("My turn", panel, "primary"), next_button(fight)]
    end = custom_id(END_FIGHT_BUTTON, fight.id)
    if decision.leaves_targets:
        return [*turn_buttons(fight, None), Button("End fight", end)]
    return [Button("End fight", end, "primary"), Button("My turn", panel), next_button(fight)]


def by_turn(places: Iterable[Participant]) -> list[list[Participant]]:
    return [list(run) for _, run in groupby(places, key=lambda place: place.slot.turn)]


def _condition(view: Tracker, place: Participant) -> str:
    who = place.who
    parts = [
        "ally" if isinstance(who, Foe) and who.ally else "",
        "rear" if who.rank == "rear" else "",
        "out of the water" if who.position == "dry" else "",
        f"AC {view.revealed_acs[who.id]}" if who.id in view.revealed_acs else "",
        str(who.health or ""),
    ]
    return "".join(f" · {part}" for part in parts if part)


def _rows_of_turn(view: Tracker, places: list[Participant]) -> list[str]:
    """In a large group, those in the same state share a row."""
    alike = defaultdict(list)
    for place in places:
        up, acted = place.who.id in view.up, place.who.id in view.acted
        apart = place.who.id if len(places) < _SHARED_ROWS_FROM else None
        alike[up, acted, _condition(view, place), apart].append(place.who.name)
    rows = []
    for (up, acted, condition, _), called in alike.items():
        name = escape(numbered(called))
        marked = f"▶ **{name}**" if up else f"{name} ✓" if acted else name
        rows.append(f"`{places[0].count:>2}` {marked}{condition}")
    return rows


def _rows(view: Tracker, *, too_slow: bool) -> list[str]:
    places = (place for place in view.order if place.slot.initiative.too_slow == too_slow)
    return [row for turn in by_turn(places) for row in _rows_of_turn(view, turn)]


def _dead(view: Tracker) -> list[str]:
    sides = {
        "": [who.name for who in view.fallen if who.hostile],
        "Allies: ": [who.name for who in view.fallen if isinstance(who, Foe) and who.ally],
        "Party: ": [who.name for who in view.fallen if not isinstance(who, Foe)],
    }
    return [heading + escape(listed(dead, 4)) for heading, dead in sides.items() if dead]


def tracker(view: Tracker) -> Reply:
    fight = view.fight
    if not fight.active:
        return Reply(fight_title(fight, "over"), [f"It ended in round {fight.round}."], colour=Colour.VOID)
    rows = _rows(view, too_slow=False)
    sections = {
        "Too slow this round": _rows(view, too_slow=True),
        "Effects": brief_effect_lines(view.effects),
        "Dead": _dead(view),
    }
    return Reply(
        fight_title(fight, f"Round {fight.round}"),
        fit(rows, DESCRIPTION_LENGTH, _MORE) if rows else ["Nobody can act this round."],
        [(name, "\n".join(fit(lines, _SECTION_LENGTH, _MORE))) for name, lines in sections.items() if lines],
        footer=f"Game time {game_time(view.clock)}",
        buttons=[
            *turn_buttons(fight, view.decision),
            Button("Why?", custom_id(ORDER_BUTTON, fight.id)),
            Button("DM", custom_id(SECRETS_BUTTON, fight.id)),
        ],
        tracker_of=fight.id,
    )


def initiative_lines(places: Sequence[Participant], beside: str = "", *, in_full: bool = False) -> str:
    """For one fighter, or for a group that shares the roll."""
    count, initiative = places[0].count, places[0].slot.initiative
    modifiers = worded(initiative.modifiers) if in_full else condensed(initiative.modifiers)
    parts = "; ".join([f"Rolled {initiative.d10}", *as_phrases(modifiers)])
    slow = " · too slow this round" if initiative.too_slow else ""
    if count != initiative.total:
        parts += ", which gets them in but keeps their place"
    return f"`{count:>2}` **{escape(numbered([place.who.name for place in places]))}**{beside}{slow}\n{parts}"


def opening(view: Tracker) -> Reply:
    lines = [initiative_lines(places) for places in by_turn(view.order)] or [
        "Nobody is here yet. Characters join when they are added."
    ]
    title = f"{escape(view.fight.name or 'The fight')} begins"
    if view.fight.surprised:
        lines.append("The party is surprised." if view.fight.surprised == "party" else "The foes are surprised.")
    footer = None if any(place.who.hostile for place in view.order) else "The DM brings in foes with /fight add"
    return Reply(title, ["Initiative, highest first:", *lines], footer=footer)


def order_explained(view: Tracker) -> Reply:
    used = {line.cause for place in view.order for line in place.slot.initiative.modifiers} - {Cause.DEXTERITY}
    lines = [
        "Initiative is a d10, highest first (our ruling). The order is only advice: anyone can roll at any time.",
        "",
    ]
    lines += [initiative_lines([place], _condition(view, place), in_full=True) for place in view.order]
    lines += ["", *(f"*{reason}*" for cause, reason in REASONS.items() if cause in used), ""]
    return Reply(fight_title(view.fight, "the order"), [*lines, *map(effect_line, view.effects)])


def readied(result: Readied) -> Reply:
    lines = ["No reroll is needed."]
    if result.place:
        initiative = result.place.slot.initiative
        late = " That is too slow for this round, and gains 10 for the next." if initiative.too_slow else ""
        lines = [f"Rolled **{initiative.d10}** for initiative", *as_lines(condensed(initiative.modifiers))]
        lines.append(f"Initiative is now **{initiative.total}**.{late}")
    return Reply(escape(result.action.summary), lines, footer=f"#{result.action.number}")
