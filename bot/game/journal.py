"""Entering an action in the history."""

from collections.abc import Iterable, Mapping

from bot.errors import Refusal
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import Action, ActionKind, Payload, Visibility
from bot.models.attacks import Share
from bot.models.characters import Character
from bot.models.fights import Fighter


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
    """Names the action that this transaction's changes are saved under. It is in the history of those it is `about`."""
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
