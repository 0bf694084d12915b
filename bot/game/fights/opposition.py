"""Whom a rehearsal's `name` or `warm_up` means: a prepared encounter, or foes typed as for /fight add."""

from bot import names
from bot.errors import InvalidOption, Refusal
from bot.game import bestiary
from bot.game.fights import encounters, foe_figures
from bot.game.table import Table
from bot.models import limits
from bot.models.encounters import PREPARED, Encounter, UnrolledGroup
from bot.models.foes import FoeRequest
from bot.models.rehearsals import Opposition
from rules import Dice

_ADVICE = "Give a prepared encounter, a creature with a count such as 7 sahuagin, or a stat line."
_HIT_POINTS_LISTED = 12


def prepared(encounter: Encounter) -> Opposition:
    return Opposition(encounter.name, tuple(group.foes for group in encounter.groups))


def _typed(table: Table, text: str) -> Opposition:
    """Each play rolls what the text leaves to dice. Here it is read at its largest, so that any roll is allowed."""
    loaded, known = Table(table.campaign, table.caller, lambda sides: sides), bestiary.creatures(table)
    most, notes = foe_figures.group_for(loaded, FoeRequest(creature=text), on_trial=True)
    line, each = foe_figures.stat_line_in(text, known), None
    if not (line and line.hit_points):
        each = line.hit_dice.hit_points if line and line.hit_dice else known[most.creature].hit_points
    count = line.count_dice if line and line.count_dice else Dice(str(len(most.hit_points)))
    group = UnrolledGroup(**vars(most), count=count, each=each)
    hit_points = each or names.listed(map(str, line.hit_points if line else ()), _HIT_POINTS_LISTED)
    again = ", rolled for every play" if any(dice and dice.lowest < dice.highest for dice in (count, each)) else ""
    figures = f"{group.title}: AC {group.ac}, hp {hit_points}{again}."
    return Opposition(group.title, (group,), [*(note for note in notes if " rolled on " not in note), figures])


def _named(table: Table, text: str, option: str) -> Opposition:
    creatures, waiting = bestiary.creatures(table), encounters.waiting(table)
    if encounter := encounters.find(table, text):
        if names.find_whole_name(text, creatures):
            raise Refusal(
                f"{encounter.name} is both a prepared encounter and a creature. "
                f"Type {option}:{encounter.name}{PREPARED}, or give the creature a count."
            )
        return prepared(encounter)
    if not names.containing(text, waiting) and foe_figures.stat_line_in(text, creatures):
        return _typed(table, text)
    if len(text) > limits.CHOICE_LENGTH:
        raise InvalidOption(option, f"use 1 to {limits.NAME_LENGTH} characters for a name, or paste a stat line.")
    meant = names.require_one(text, {name: name for name in (*waiting, *creatures)}, "encounter or creature", _ADVICE)
    return _named(table, meant, option) if meant in waiting else _typed(table, meant)


def named(table: Table, text: str, option: str) -> Opposition:
    """The reader of foes speaks of /fight add's option, so its refusals are given this command's."""
    try:
        return _named(table, text, option)
    except InvalidOption as invalid:
        raise InvalidOption(option, invalid.problem) from None
