"""Bringing a whole campaign in."""

from bot.errors import Refusal
from bot.game import journal, people, permissions
from bot.game.fights import calls, current_fight
from bot.game.table import Table
from bot.models.actions import KEPT_DM, ActionKind, Done
from bot.models.archives import Arrival
from bot.models.caller import Caller
from bot.store.archive import arriving

GONE = (
    "That import has already been applied, or its preview was dropped by a newer one or by the /forget of someone "
    "in it. /party shows what is here. If the campaign is missing, upload the file again."
)


def require_room(table: Table) -> Caller:
    if not table.campaign.id and table.caller.posted_by is not None:
        raise Refusal(GONE)
    permissions.require_dm(table, "import")
    if not arriving.is_empty(table.campaign):
        raise Refusal(
            "A whole campaign can only be imported into an empty one, and this one has had characters, fights or "
            "prepared foes. Someone with Manage Server can start another with /campaign new. "
            "To add only the characters, import party.csv."
        )
    return table.caller


def _keep_dm(empty: Table, arrived: Table) -> int | None:
    """A file must never decide who is DM."""
    ours = {"dm_role": empty.setup.dm_role, "dm_user": empty.setup.dm_user}
    if all(getattr(arrived.setup, name) == value for name, value in ours.items()):
        return None
    arrived.setup_to_change().update(ours)
    known = {who: name for who in ours.values() if who and (name := people.name_of(empty, who))}
    arrived.campaign.members.remember(known)
    people.remember(arrived)
    arrived.once_key = f"{KEPT_DM}{arrived.action_number}"
    action = journal.log(arrived, ActionKind.SETUP, "Setup: the campaign keeps the DM that it had before the import")
    arrived.history.append(action, {})
    arrived.ledger.save(action.number)
    return action.number


def take_over(table: Table, incoming_id: int) -> Arrival:
    """The one step in which an import becomes visible. Much may have happened while its rows were written."""
    require_room(table)
    arrived = Table(arriving.take_over(table.campaign, incoming_id), table.caller, table.dice)
    actions = arrived.history.last_number()
    kept_dm_as = _keep_dm(table, arrived)
    call = calls.call(arrived, arrived.fight) if arrived.fight else None
    waiting = [fight for fight in arrived.fights if fight.waiting]
    return Arrival(incoming_id, len(arrived.characters), actions, kept_dm_as, call, waiting)


def resume_fight(table: Table, fight_id: int) -> Done:
    permissions.require_dm(table, "bring a fight here")
    fight = current_fight.running_fight(table, fight_id)
    if not fight.waiting:
        raise Refusal("That fight has already been brought here.")
    if any(other.channel_id == table.caller.channel_id for other in table.fights):
        raise Refusal("A fight is already running in this channel. Finish it with /fight end, and press this again.")
    fight.channel_id = table.caller.channel_id
    table.resumed.append(fight)
    return Done(journal.log(table, ActionKind.FIGHT, f"{fight.name or 'A fight'} goes on in round {fight.round}"))
