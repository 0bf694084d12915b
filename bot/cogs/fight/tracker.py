"""The tracker, and the initiative behind it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from bot.cogs.effects import listing
from bot.cogs.effects.listing import RunningEffect, brief_effect_lines, effect_line
from bot.cogs.foes.cards import SECRETS_BUTTON
from bot.combat import effects, figures, order, turns
from bot.combat.records.base import InFight
from bot.combat.records.characters import Character
from bot.combat.records.effects import BorneEffect
from bot.combat.records.fights import Fight, Fighter, Participant
from bot.combat.records.foes import Foe
from bot.combat.records.settings import Setup
from bot.table import roster
from bot.table.table import Table
from bot.ui import text
from bot.ui.cards import PostedTracker
from bot.ui.reply import DESCRIPTION_LENGTH, FIELD_LENGTH, PANEL_BUTTON, Button, Colour, Reply, custom_id, fit
from bot.ui.text import REASONS, as_phrases, condensed, escape, worded
from bot.words import game_time, listed, numbered
from rules import Cause, Trait

NEXT_BUTTON = "next"
END_FIGHT_BUTTON = "end"
ORDER_BUTTON = "order"


class Decision(Enum):
    """Why a fight may be ended."""

    FOES_GONE = auto()
    FOES_CHARMED = auto()
    FOES_HELPLESS = auto()
    PARTY_DOWN = auto()
    PARTY_HELPLESS = auto()

    @property
    def leaves_targets(self) -> bool:
        """The helpless can still be attacked and may recover, so turns are called as usual."""
        return self in (Decision.FOES_HELPLESS, Decision.PARTY_HELPLESS)


@dataclass(frozen=True)
class Tracker:
    fight: Fight
    order: list[Participant]
    fallen: list[Fighter]
    clock: int
    effects: list[RunningEffect]
    revealed_acs: Mapping[int, int]
    up: Collection[int]
    acted: Collection[int]
    """Those whose turn in this round is over."""
    decision: Decision | None


def _is_overcome(table: Table, who: Fighter) -> bool:
    """Whether they are down, helpless or charmed. A net or a stun is soon got over, and decides nothing."""
    return not who.standing or any(
        effect.rule and (Trait.HELPLESS in effect.rule.traits or effect.rule.name == effects.CHARMED)
        for effect in effects.borne_by(table, who)
    )


def _of_the_foes(table: Table, fight: Fight) -> Decision | None:
    """A fight that has had no foes yet is still waiting for them."""
    foes = [foe for foe in table.foes(fight) if foe.hostile]
    if not all(_is_overcome(table, foe) for foe in foes):
        return None
    if left := {foe.id for foe in foes if foe.in_play}:
        return Decision.FOES_CHARMED if left <= effects.charmed(table) else Decision.FOES_HELPLESS
    return Decision.FOES_GONE if foes or roster.has_lost_a_foe(table, fight) else None


def _of_the_party(table: Table, fight: Fight) -> Decision | None:
    """Allies count, since they fight on when the party has fallen."""
    fallen = []
    for character in table.characters:
        if (character.in_play or character.dead) and order.slot_of(table, fight, character):
            if not _is_overcome(table, character):
                return None
            fallen.append(character)
    allies = [foe for foe in table.foes(fight) if foe.ally]
    if not fallen or not all(_is_overcome(table, ally) for ally in allies):
        return None
    ours: list[Fighter] = [*fallen, *allies]
    return Decision.PARTY_HELPLESS if any(who.standing for who in ours) else Decision.PARTY_DOWN


def of(table: Table, fight: Fight) -> Decision | None:
    """Every action asks this, so each side is looked through only as far as the first who can fight."""
    return _of_the_foes(table, fight) or _of_the_party(table, fight)


def tracker(table: Table, fight: Fight) -> Tracker:
    foes = table.foes(fight)
    fallen: list[Fighter] = [foe for foe in foes if foe.dead]
    fallen += [who for who in table.characters if who.dead and order.slot_of(table, fight, who)]
    revealed = {foe.id: ac.value for foe in foes if foe.revealed and (ac := figures.armour_class(table, foe))}
    places, up = order.participants(table, fight), {who.id for who in turns.up(table, fight)}
    acted = {place.who.id for place in places if order.has_acted(table, fight, place.slot)}
    effects, decision = listing.running(table), of(table, fight)
    return Tracker(fight, places, fallen, table.setup.clock, effects, revealed, up, acted, decision)


def posted_tracker(table: Table, fight_id: int) -> PostedTracker | None:
    fight = table.get(Fight, fight_id)
    if fight is None:
        return None
    return PostedTracker(fight.copy(), tracker_card(tracker(table, fight)), table.campaign.tracker(fight_id))


def trackers_showing(table: Table, record_ids: Collection[int], were_running: Iterable[int]) -> set[int]:
    """The fights, running now or just ended, whose trackers show any of these records."""
    fights, showing = {*were_running, *(fight.id for fight in table.fights)}, set()
    for record in map(table.ledger.get, record_ids):
        if isinstance(record, Fight):
            showing.add(record.id)
        elif isinstance(record, InFight):
            showing.add(record.fight_id)
        elif isinstance(record, Character):
            showing.update(fight.id for fight in table.fights if order.slot_of(table, fight, record))
        elif isinstance(record, Setup | BorneEffect):
            # Every tracker has the campaign's clock and all that is running on it.
            return fights
    return showing & fights


def tracker_here(table: Table) -> Tracker:
    return tracker(table, roster.require_fight(table))


def tracker_of(table: Table, fight_id: int) -> Tracker:
    return tracker(table, roster.running_fight(table, fight_id))


# With the description and the title, this keeps a tracker inside an embed's 6,000 characters.
_SECTION_LENGTH = FIELD_LENGTH // 2
_SHARED_ROWS_FROM = 4
_MORE = "…and {count} more, under Why?"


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


def tracker_card(view: Tracker) -> Reply:
    fight = view.fight
    if not fight.active:
        return Reply(text.fight_title(fight, "over"), [f"It ended in round {fight.round}."], colour=Colour.VOID)
    rows = _rows(view, too_slow=False)
    sections = {
        "Too slow this round": _rows(view, too_slow=True),
        "Effects": brief_effect_lines(view.effects),
        "Dead": _dead(view),
    }
    return Reply(
        text.fight_title(fight, f"Round {fight.round}"),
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
    return Reply(text.fight_title(view.fight, "the order"), [*lines, *map(effect_line, view.effects)])
