"""What the DM is told after an undo or a fix has changed the past."""

from bisect import bisect_left
from dataclasses import replace

import rules
from bot import names
from bot.combat import figures
from bot.game.table import Table
from bot.models.actions import Entry
from bot.models.attacks import AttackRoll
from bot.models.characters import Character
from bot.models.phrases import standing

_ROLLS_REVIEWED = 500


def value_before(trail: list[tuple[int, int]], number: int) -> int:
    return trail[bisect_left(trail, (number,)) - 1][1]


def _outdated(roll: AttackRoll, swings: int, house: rules.HouseRules) -> bool:
    for strike in roll.strikes:
        attack = (
            replace(roll, house=house).attack_with(strike.weapon, first_strike=strike is roll.strikes[0]).after(swings)
        )
        if rules.total(rules.to_hit(attack)) != rules.total(strike.verdict.modifiers):
            return True
        swings += strike.earned
    return False


def outdated_rolls(table: Table, number: int, tallies: set[int], *, new_rules: bool = False) -> list[str]:
    """A note of the standing rolls after an action whose penalty its undoing or fixing has changed."""
    later = table.history.page(number, _ROLLS_REVIEWED, newer=True) if tallies or new_rules else []
    if not later:
        return []
    until = later[-1].number
    trails = {who: table.ledger.trail(who, "swings", number, until) for who in tallies}
    outdated = []
    for action in later:
        for roll in () if action.void or action.private else action.attacks:
            trail = trails.get(roll.attacker_id)
            swings = value_before(trail, action.number) if trail else roll.attacker.swings
            if (trail or new_rules) and _outdated(roll, swings, table.setup.house if new_rules else roll.house):
                outdated.append(f"#{action.number}")
                break
    if not outdated:
        return []
    return [f"These were made at a penalty that no longer holds, and are left as rolled: {names.listed(outdated, 30)}."]


def checkpoint_note(table: Table, character_id: int, since: list[Entry]) -> list[str]:
    """`since` is the values that have been set after the action."""
    character = table.get(Character, character_id)
    later = [entry.action for entry in since if (entry.record_id, entry.field) == (character_id, "swings")]
    if character is None or not later:
        return []
    return [f"{character.name}'s tally was set afterwards (#{later[-1]}), so it stays at {character.swings}."]


def counter_note(table: Table, entry: Entry) -> list[str]:
    """Where a tally or someone's hit points now stand, if the entry changed either, or whether they live."""
    report = {"swings": tally_note, "wounds": health_note, "dead": health_note, "killed": health_note}.get(entry.field)
    return [report(table, entry.record_id)] if report else []


def tally_note(table: Table, character_id: int) -> str:
    who = table.get(Character, character_id)
    return f"{who.name}: {standing(table.setup.house, figures.combatant(table, who))}." if who else ""


def health_note(table: Table, fighter_id: int) -> str:
    who = table.fighter(fighter_id)
    return f"{who.name}: {who.health or 'unhurt'}." if who else ""
