"""Reading the history, a page at a time."""

from dataclasses import replace

from bot import names
from bot.errors import Refusal
from bot.game import people, permissions, roster
from bot.game.corrections import consequences
from bot.game.roster import by_name
from bot.game.table import Table
from bot.models.actions import Action, ActionKind, Visibility
from bot.models.campaigns import HistoryPage
from bot.models.characters import Character
from bot.names import Label

HISTORY_PAGE = 10


def latest_page(table: Table, name: str | None) -> HistoryPage:
    if name is None:
        return page(table, None)
    present, retired = by_name(table.characters), by_name(table.ledger.unlisted(Character))
    character = names.find_whole_name(name, present) or names.find_whole_name(name, retired, Label.RETIRED)
    return page(table, (character or roster.find_character(table, name)).id)


def _as_seen(table: Table, action: Action) -> Action:
    hidden = action.visibility == Visibility.PRIVATE_REASON and not permissions.is_dm(table)
    return replace(action, summary=people.with_names(table, action.summary), reason=None if hidden else action.reason)


def _consequences(table: Table, number: int) -> list[str]:
    happened = table.ledger.consequences(number, number)
    standing = (each for each in happened if table.ledger.entries.of_consequence(each, standing=True))
    return consequences.in_words(table, standing)


def page(table: Table, character_id: int | None, beside: int | None = None, *, newer: bool = False) -> HistoryPage:
    """The latest page, or the one just older or newer than the action numbered `beside`."""
    player_id = None if permissions.is_dm(table) else table.caller.user_id
    found = table.history.page(
        beside or table.action_number, HISTORY_PAGE + 1, newer=newer, character_id=character_id, player_id=player_id
    )
    more, actions = len(found) > HISTORY_PAGE, [_as_seen(table, action) for action in found[:HISTORY_PAGE]]
    character = table.get(Character, character_id)
    followed = {action.number: _consequences(table, action.number) for action in actions}
    if newer:
        return HistoryPage(character, actions[::-1], has_older=True, has_newer=more, consequences=followed)
    return HistoryPage(character, actions, has_older=more, has_newer=beside is not None, consequences=followed)


def roll(table: Table, number: int, name: str | None) -> Action:
    """To a player, somebody else's private roll is one that does not exist."""
    if name is not None:
        raise Refusal("Give number to explain one roll, or character to list theirs, but not both.")
    action = table.history.numbered(number) if 0 < number <= table.history.last_number() else None
    if action is None or (action.private and action.user_id != table.caller.user_id and not permissions.is_dm(table)):
        raise Refusal(f"There is nothing numbered {number} for you to see. /history gives the numbers.")
    if action.kind == ActionKind.FIX:
        raise Refusal(f"#{number} fixed a roll. To see that roll as it stands, type /history number:{action.refers_to}")
    if not action.has_card:
        raise Refusal(f"#{number} is not a roll, so there is nothing to explain.")
    return _as_seen(table, action)
