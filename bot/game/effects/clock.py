"""/dm time."""

import rules
from bot import names
from bot.combat import effects, outcomes, turns
from bot.errors import Refusal
from bot.game import journal, permissions
from bot.game.effects import listing, wounds
from bot.game.table import Table
from bot.models.actions import ActionKind, Done
from bot.models.characters import Character
from bot.models.effects import TimeRequest, in_brief
from bot.models.phrases import duration, game_time
from bot.models.records import Operation

_DAY = 86_400


def _heal(table: Table, days: int) -> tuple[list[Character], list[str]]:
    patients = [who for who in table.characters if not who.dead and wounds.needs_healing(table, who)]
    healing = outcomes.Healing(rules.healed_by_rest(days))
    results = [outcomes.resolve(table, healing, who) for who in patients]
    lines = [f"{each.name} {each.remark}" + (f": {each.health}." if each.health else ".") for each in results]
    if dead := [who.name for who in table.characters if who.dead]:
        lines.append(f"Rest does nothing for the dead: {names.listed(dead)}.")
    return patients, lines or ["Nobody has wounds for the rest to heal."]


def _rest(table: Table, seconds: int) -> tuple[list[Character], list[str]]:
    """Those who are healed or have their spells back, and the lines that say so."""
    if table.fights:
        raise Refusal("Nobody rests while a fight is running. End it with /fight end, or leave out rest.")
    if not seconds:
        raise Refusal("Say how long the rest is. Hours bring spells back, and less than a day of rest heals nothing.")
    casters = [who for who in table.characters if who.used and not who.dead]
    if seconds < _DAY and not casters:
        raise Refusal("Less than a day of rest heals nothing, and no spell is used up. Give days, or leave out rest.")
    healed, lines = _heal(table, seconds // _DAY) if seconds >= _DAY else ([], ["Less than a day heals no wounds."])
    for who in casters:
        table.ledger.change(who, "used", Operation.SET, {})
    if casters:
        lines.append(f"Spells are back for {names.listed((who.name for who in casters), 30)}.")
    return [*healed, *casters], lines


def move_clock(table: Table, request: TimeRequest) -> Done:
    permissions.require_dm(table, "move the clock")
    seconds = 60 * (request.minutes or 0) + 3600 * (request.hours or 0) + _DAY * (request.days or 0)
    if not seconds and not request.rest:
        now = game_time(table.setup.clock)
        raise Refusal(f"The game time is {now}. To move it on, give minutes, hours or days, as in /dm time minutes:10")
    effects.pass_time(table, seconds)
    # A poison does its work long before a day's rest could.
    turns.let_the_doomed_die(table)
    rested, notes = _rest(table, seconds) if request.rest else ([], [])
    passing = "The party rests for" if request.rest else "The clock moves on"
    summary = f"{passing} {duration(seconds)}, to {game_time(table.setup.clock)}"
    action = journal.log(table, ActionKind.TIME, summary, rested, reason=request.reason)
    return Done(action, [*notes, *in_brief(listing.running(table))])
