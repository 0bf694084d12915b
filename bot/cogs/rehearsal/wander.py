"""Wandering encounters, rolled from the bestiary and prepared in private."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated

import rules
from bot import limits, names
from bot.cogs.fight import fight
from bot.cogs.fight.fight import FightRequest
from bot.cogs.foes import cards, encounters, figures
from bot.cogs.foes.cards import REHEARSE_PREPARED_BUTTON
from bot.cogs.foes.figures import FoeRequest
from bot.combat.records.foes import PreparedGroup
from bot.errors import Refusal
from bot.store.actions import ActionKind, Visibility
from bot.table import bestiary, journal, permissions, roster
from bot.table.table import Table
from bot.ui.reply import Button, Colour, Reply, custom_id
from bot.ui.requests import Name, Option, Request, between
from bot.ui.text import escape
from rules import Creature, Dice

START_PREPARED_BUTTON = "start"
WANDER_AGAIN_BUTTON = "wander"
_USUAL_NAME = "Wandering"
_DOING = "roll a wandering encounter"


class WanderRequest(Request):
    hd: Annotated[int | None, between(1, 99), Option("The most hit dice that they may have")] = None
    encounter: Annotated[Name | None, Option("What to prepare them as (Wandering, if left out)")] = None


def _roll_creature(table: Table, hd: int | None) -> Creature:
    """Rolls a creature by its weight.

    The campaign's own creature of a name stands in for the bestiary's, so its hit dice are those that count.
    """
    known = bestiary.known_creatures(table)

    def is_small_enough(name: str) -> bool:
        creature = names.find_whole_name(name, known)
        return hd is None or bool(creature and creature.hit_dice and creature.hit_dice.count <= hd)

    wandering = [creature for creature in rules.CREATURES if creature.weight and is_small_enough(creature.name)]
    if not wandering:
        raise Refusal(f"No wandering creature has as few hit dice as {hd}. Try a higher hd.")
    highest_faces = list(accumulate(creature.weight for creature in wandering))
    return wandering[bisect_left(highest_faces, table.dice(highest_faces[-1]))]


def _roll_number(table: Table, appearing: Dice, party: int) -> tuple[int, list[str]]:
    """Rolls how many are met, and says how.

    `appearing` may be a whole settlement, so cutting it down would always give the most.
    """
    rolled, most = appearing.total(appearing.roll(table.dice)), min(2 * party, limits.FOES_IN_A_FIGHT)
    how = [f"Their number was rolled on {appearing}: {rolled}."] if appearing.lowest != appearing.highest else []
    if rolled <= most:
        return rolled, how
    band = table.dice(most)
    return band, [*how, f"That is too many for a party of {party}, so 1d{most} of them are met: {band}."]


def _card(group: PreparedGroup, hd: int | None, notes: Sequence[str]) -> Reply:
    buttons = [
        Button("Rehearse", custom_id(REHEARSE_PREPARED_BUTTON, group.id)),
        Button("Start", custom_id(START_PREPARED_BUTTON, group.id), "primary"),
        Button("Roll again", custom_id(WANDER_AGAIN_BUTTON, group.id, hd)),
    ]
    lines = [*map(escape, notes), "", *cards.group_lines(group.foes, with_powers=True)]
    return Reply(escape(f"{group.encounter}: {group.foes.title}"), lines, colour=Colour.DANGER, buttons=buttons)


def _roll(table: Table, name: str, hd: int | None, replacing: PreparedGroup | None) -> Reply:
    party = sum(character.in_play for character in table.characters)
    if not party:
        raise Refusal(
            "The party's number limits a wandering encounter, and nobody is in play. "
            f"Add a character with {roster.how_to_add(table)}"
        )
    creature = _roll_creature(table, hd)
    count, how = _roll_number(table, creature.appearing, party)
    foes, notes = figures.group_for(table, FoeRequest(creature=creature.name, count=count))
    notes += how
    if replacing:
        replacing.active = False
        notes.append(f"This replaces {replacing.foes.title}, which /dm undo brings back.")
    encounters.require_room(table, encounters.encounter_named(table, name), foes)
    group = table.ledger.add(PreparedGroup(encounter=name, foes=foes))
    journal.log(table, ActionKind.FIGHT, f"Rolled for {name}: {foes.title}", visibility=Visibility.PRIVATE)
    return _card(group, hd, [*notes, f"They wait in private, prepared as {name}."])


def wander(table: Table, request: WanderRequest) -> Reply:
    """Rolls a wandering encounter. It replaces an unused roll, but not one that the DM has named or added to."""
    permissions.require_dm(table, _DOING)
    name = request.encounter or _USUAL_NAME
    taken = encounters.encounter_named(table, name)
    if taken and (request.encounter or len(taken.groups) > 1):
        raise Refusal(
            f"{taken.name} is already prepared. Give encounter another name, "
            f"or drop it with /fight prepared drop:{taken.name}"
        )
    return _roll(table, name, request.hd, taken.groups[0] if taken else None)


def roll_again(table: Table, group_id: int, hd: int) -> Reply:
    permissions.require_dm(table, _DOING)
    group = encounters.group_of_button(table, group_id)
    return _roll(table, group.encounter, hd or None, group)


def start(table: Table, group_id: int) -> Reply:
    permissions.require_dm(table, "start a fight")
    return fight.start_fight(table, FightRequest(name=encounters.group_of_button(table, group_id).encounter))
