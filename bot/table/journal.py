"""Enters an action in the history, and finds it again."""

from collections.abc import Iterable, Mapping

from bot import limits
from bot.combat.records.characters import Character
from bot.combat.records.fights import Fighter
from bot.combat.records.rolls import Share
from bot.errors import Refusal
from bot.store.actions import Action, ActionKind, Payload, Visibility
from bot.table import permissions
from bot.table.table import Table


def once(table: Table, key: str, already: str) -> None:
    """Lets a button work once. Undoing what it did frees it again."""
    if earlier := table.history.of_press(key):
        raise Refusal(already.format(number=earlier.number))
    table.once_key = key


def log(
    table: Table,
    kind: ActionKind,
    summary: str,
    about: Iterable[Fighter] | Mapping[int, Share] = (),
    *,
    reason: str | None = None,
    payload: Payload | None = None,
    refers_to: int | None = None,
    visibility: Visibility = Visibility.PUBLIC,
) -> Action:
    """Names the action that this transaction's changes are saved under, in the history of the characters `about`."""
    caller, fight = table.caller, table.fight
    action = Action(
        number=table.action_number,
        interaction_id=caller.interaction_id,
        user_id=caller.user_id,
        user_name=caller.user_name,
        channel_id=caller.channel_id,
        at=caller.at,
        kind=kind,
        summary=summary[: limits.SUMMARY_LENGTH],
        reason=reason,
        once_key=table.once_key,
        refers_to=refers_to,
        payload=payload,
        visibility=visibility,
        fight_id=fight.id if fight else None,
    )
    if not isinstance(about, Mapping):
        about = {who.id: Share() for who in about if isinstance(who, Character)}
    table.logged = (action, about)
    return action


def action_of_card(table: Table, card_id: int) -> Action:
    action = table.history.of_interaction(card_id)
    if action is None or (action.payload is None and action.kind != ActionKind.BY_HAND):
        raise Refusal("That roll is no longer in this campaign's history.")
    if action.private and action.user_id != table.caller.user_id:
        permissions.require_dm(table, "see a private roll")
    return action
