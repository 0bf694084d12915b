"""The powers and spells that are typed for a foe, and what the DM should know about those that it has."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from bot import names
from bot.game.effects import spell_choices, spellbook
from bot.game.table import Table
from bot.models import limits, spell_lists
from bot.models.foes import FoeRequest, StatBlock
from bot.models.option_types import parsed
from bot.stat_lines.line import StatLine
from bot.stat_lines.nil import Sort, sort_of
from bot.stat_lines.powers import read_powers
from rules import Does, Power, Weapon, When
from rules.spell_index import INDEX


def printed_spells(table: Table, printed: Sequence[str], notes: list[str]) -> tuple[str, ...]:
    """A module's spell is no slip and no fragment: Light is not Lightning bolt. It may lack its last words."""
    book, spells = spellbook.known(table), []
    for each, mark in map(spell_lists.name_and_mark, printed[: limits.SPELLS_KNOWN]):
        written = names.in_quotation_marks(each) or each
        longer = spell_lists.beginning_with(written, book) or spell_lists.beginning_with(written, INDEX)
        as_printed = written[:1].upper() + written[1:]
        name = spell_lists.whole_name(written, book) or (longer[0] if len(longer) == 1 else as_printed)
        spells.append(name + mark)
        notes += spell_choices.taken_for(written, name)
    if left_out := printed[limits.SPELLS_KNOWN :]:
        notes.append(f"A foe has at most {limits.SPELLS_KNOWN} spells. Left out: {names.listed(left_out)}.")
    return tuple(spells)


def typed(table: Table, request: FoeRequest, routine: Sequence[Weapon], notes: list[str]) -> dict[str, Any]:
    """The stat block's `powers` and `spells`, where the request gives them for a foe with this routine."""
    figures: dict[str, Any] = {}
    if request.powers is not None:
        figures["powers"] = parsed("powers", partial(read_powers, routine=routine), request.powers)
    if request.spells is not None:
        figures["spells"] = spell_choices.typed(table, request.spells, notes)
    return figures


def _topic(power: Power) -> object:
    """Two powers of one topic may be two accounts of the same thing, so a foe gets them from one source only."""
    if power.does == Does.REMINDER:
        return names.fold(power.reminder or "")
    if power.when == When.HIT:
        return When.HIT
    if power.when in (When.ACTION, When.AIMED):
        return When.ACTION
    if power.does in (Does.MORALE, Does.FEARLESS):
        return Does.MORALE
    return power.does, power.nature, power.subject if power.does in (Does.HALF_FROM, Does.EFFECT) else None


def _not_covered(own: Iterable[Power], printed: Sequence[Power]) -> tuple[Power, ...]:
    """Those of a creature's powers that a stat line has nothing to say about, as far as there is room for them."""
    topics = set(map(_topic, printed))
    return tuple(power for power in own if _topic(power) not in topics)[: max(0, limits.POWERS - len(printed))]


def kept(own: Sequence[Power], line: StatLine, printed: Sequence[Power], notes: list[str]) -> tuple[Power, ...]:
    """Those of a creature's own powers that a stat line neither replaces nor says it is without."""
    if lost := [sort for sort in Sort if sort in line.denied and sort in map(sort_of, own)]:
        notes.append(f"Left out, since the line says it has none: its usual {', '.join(lost)}.")
    powers = _not_covered((power for power in own if sort_of(power) not in line.denied), printed)
    acts = any(sort_of(power) not in (None, Sort.MORALE) and power.does != Does.REMINDER for power in powers)
    if acts and any(power.does == Does.REMINDER and power.when == When.ALWAYS for power in printed):
        notes.append("The line's reminders do not change its usual powers. If they should, give powers.")
    return powers


def warnings(table: Table, foe: StatBlock) -> list[str]:
    """What it has that will do less than the DM may expect."""
    notes, strikes = [], {weapon.name.casefold() for weapon in foe.routine}
    riding_on = {power.strike.casefold() for power in foe.powers if power.when == When.HIT and power.strike}
    for strike in sorted(riding_on - strikes):
        notes.append(
            f"A power rides on its {strike}, but its routine has no {strike}, so that power will not act. "
            "To mend that, give damage with that strike in it, or give powers again."
        )
    notes += spell_choices.only_announced(table, foe.spells)
    if foe.spells and not foe.classes:
        notes.append("Its spells need a level. Give one among its powers, as in powers:casts as cleric 5")
    return notes
