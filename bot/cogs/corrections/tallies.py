"""/dm swings, and the notes on tallies and hit points that follow any correction."""

from bisect import bisect_left
from dataclasses import replace
from typing import Annotated

import rules
from bot import limits, words
from bot.cogs.characters import status
from bot.combat import figures
from bot.combat.records.base import Operation
from bot.combat.records.characters import Character
from bot.combat.records.rolls import AttackRoll
from bot.errors import Refusal
from bot.store.actions import ActionKind, Entry
from bot.table import journal, permissions, roster
from bot.table.table import Table
from bot.ui import cards
from bot.ui.reply import Colour, Reply
from bot.ui.requests import Option, ReasonOption, Request, Swings, Typed, between
from bot.ui.text import progress_summary, tally_and_penalty
from bot.words import changed

_ROLLS_REVIEWED = 500


class SwingsRequest(Request):
    character: Annotated[Typed, Option("Whose tally")]
    set: Annotated[Swings | None, Option("The new tally")] = None
    add: Annotated[int | None, between(-limits.SWINGS, limits.SWINGS), Option("Swings to add or take")] = None
    reason: ReasonOption = None


def swings(table: Table, request: SwingsRequest) -> Reply:
    """Sets a character's tally of successful swings, or adds to it."""
    permissions.require_dm(table, "correct a tally")
    character = roster.find_character(table, request.character)
    before = character.swings
    if (request.set is None) == (request.add is None):
        raise Refusal(f"{character.name} has {words.counted(before, 'swing')}. Give either set or add.")
    if request.add == 0:
        raise Refusal("Adding 0 does nothing. Use add:2 to grant swings, or add:-2 to take them away.")
    if request.set is not None:
        table.ledger.change(character, "swings", Operation.SET, request.set)
    else:
        character.swings += request.add or 0
    if not 0 <= character.swings <= limits.SWINGS:
        raise Refusal(f"That would leave {character.swings} swings, and a tally stays from 0 to {limits.SWINGS}.")
    summary = changed(f"{character.name}'s swings", before, character.swings)
    action = journal.log(table, ActionKind.SWINGS, summary, [character], reason=request.reason)
    house = table.setup.house
    colour = Colour.EVENT if house.steps(character.swings) > house.steps(before) else Colour.SEA
    return cards.with_footer(action, action.summary, [progress_summary(status.progress_of(table, character))], colour)


def _value_before(trail: list[tuple[int, int]], number: int) -> int:
    """Returns a counter's value before an action, from its (action number, value) pairs."""
    return trail[bisect_left(trail, (number,)) - 1][1]


def _is_outdated(roll: AttackRoll, swings: int, house: rules.HouseRules) -> bool:
    """Tells whether a roll's modifiers would differ with this tally and these house rules."""
    for strike in roll.strikes:
        attack = (
            replace(roll, house=house).attack_with(strike.weapon, first_strike=strike is roll.strikes[0]).after(swings)
        )
        if rules.total(rules.to_hit(attack)) != rules.total(strike.verdict.modifiers):
            return True
        swings += strike.earned
    return False


def outdated_rolls(table: Table, number: int, tallies: set[int], *, new_rules: bool = False) -> list[str]:
    """Returns a note that lists the later rolls whose penalty an undo or a fix of action `number` has changed."""
    later = table.history.page(number, _ROLLS_REVIEWED, newer=True) if tallies or new_rules else []
    if not later:
        return []
    until = later[-1].number
    trails = {who: table.ledger.trail(who, "swings", number, until) for who in tallies}
    outdated = []
    for action in later:
        for roll in () if action.void or action.private else action.attacks:
            trail = trails.get(roll.attacker_id)
            swings = _value_before(trail, action.number) if trail else roll.attacker.swings
            if (trail or new_rules) and _is_outdated(roll, swings, table.setup.house if new_rules else roll.house):
                outdated.append(f"#{action.number}")
                break
    if not outdated:
        return []
    return [f"These were made at a penalty that no longer holds, and are left as rolled: {words.listed(outdated, 30)}."]


def checkpoint_note(table: Table, character_id: int, since: list[Entry]) -> list[str]:
    """Returns a note if one of the later entries in `since` set the character's tally, which therefore stays."""
    character = table.get(Character, character_id)
    later = [entry.action for entry in since if (entry.record_id, entry.field) == (character_id, "swings")]
    if character is None or not later:
        return []
    return [f"{character.name}'s tally was set afterwards (#{later[-1]}), so it stays at {character.swings}."]


def counter_note(table: Table, entry: Entry) -> list[str]:
    """Returns a note of the tally or the health that an entry changed, as it now stands."""
    report = {"swings": tally_note, "wounds": health_note, "dead": health_note, "killed": health_note}.get(entry.field)
    return [report(table, entry.record_id)] if report else []


def tally_note(table: Table, character_id: int) -> str:
    who = table.get(Character, character_id)
    return f"{who.name}: {tally_and_penalty(table.setup.house, figures.combatant(table, who))}." if who else ""


def health_note(table: Table, fighter_id: int) -> str:
    who = table.fighter(fighter_id)
    return f"{who.name}: {who.health or 'unhurt'}." if who else ""
