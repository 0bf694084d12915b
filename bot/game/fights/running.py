"""Starting and ending a fight, and taking someone out of it."""

from bot import names
from bot.combat import initiative, order, turns
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions
from bot.game.fights import closing, current_fight, decisions, encounters, views
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import ActionKind, Done
from bot.models.fights import Fight, FightRequest, Tracker


def start(table: Table, request: FightRequest) -> Tracker:
    permissions.require_dm(table, "start a fight")
    caller = table.caller
    if any(fight.channel_id == caller.channel_id for fight in table.fights):
        raise Refusal("A fight is already running in this channel. Finish it with /fight end.")
    if len(table.fights) >= limits.FIGHTS:
        raise Refusal(f"A campaign runs at most {limits.FIGHTS} fights at once. End one with /fight end.")
    encounters.require_not_mistyped(table, request.name)
    fight = Fight(
        name=request.name,
        surprised=request.surprised,
        channel_id=caller.channel_id,
        dm_id=caller.user_id,
        started_by=table.action_number,
    )
    table.ledger.add(fight)
    journal.log(table, ActionKind.FIGHT, f"{request.name or 'A fight'} begins")
    for character in table.characters:
        initiative.draw_in(table, fight, character, even_if_removed=False)
    encounters.bring_in(table, fight)
    # The opening card gives everyone's initiative, so nobody is announced as a latecomer.
    table.happened.joined.clear()
    return views.tracker(table, fight)


def by_title(table: Table) -> dict[str, Fight]:
    """Fights with no name, or with the same one, are told apart by the number of the action that began them."""
    called = [fight.name for fight in table.fights]
    return {
        fight.name
        if fight.name and called.count(fight.name) == 1
        else f"{fight.name or 'Fight'} #{fight.started_by}": fight
        for fight in table.fights
    }


def _finish(table: Table, fight: Fight) -> Done:
    action = journal.log(table, ActionKind.FIGHT, f"{fight.name or 'The fight'} ends in round {fight.round}")
    turns.end_fight(table, fight)
    return Done(action, closing.notes(table, fight))


def end(table: Table, name: str | None = None) -> Done:
    permissions.require_dm(table, "end a fight")
    running = f"These are running: {names.listed(by_title(table))}." if table.fights else "No fight is running."
    fight = names.require_one(name, by_title(table), "fight", running) if name else current_fight.require_fight(table)
    return _finish(table, fight)


def press_end(table: Table, fight_id: int) -> Done:
    permissions.require_dm(table, "end a fight")
    fight = current_fight.running_fight(table, fight_id)
    if not decisions.of(table, fight):
        raise Refusal("The fight has gone on since this button was posted. To end it all the same, use /fight end.")
    return _finish(table, fight)


def remove(table: Table, name: str) -> Done:
    permissions.require_dm(table, "remove someone from a fight")
    fight = current_fight.require_fight(table)
    named = name_lists.find(table, name, among=[*table.foes(fight), *order.side(table, hostile=False)])
    # A range of numbers takes in the dead, who stay where they fell unless nobody else is named.
    leaving = [who for who in named if not who.dead] or named
    for who in leaving:
        initiative.remove(table, fight, who)
    summary = f"{name_lists.named_briefly(leaving)} leave{'s' if len(leaving) == 1 else ''} the fight"
    if leaving[0].dead:
        summary = f"{name_lists.is_or_are(leaving)} taken off the tracker"
    staying = [who for who in named if who not in leaving]
    notes = [f"{name_lists.is_or_are(staying)} already dead."] if staying else []
    return Done(journal.log(table, ActionKind.FIGHT, summary, leaving), notes)
