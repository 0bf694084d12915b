"""Reading the history, a page at a time."""

from dataclasses import dataclass, replace

from bot import names
from bot.cogs.corrections import replay
from bot.combat.records.characters import Character
from bot.errors import Refusal
from bot.names import Label
from bot.store.actions import Action, ActionKind, Visibility
from bot.table import people, permissions, roster
from bot.table.roster import by_name
from bot.table.table import Table
from bot.ui.reply import Button, Reply, custom_id
from bot.ui.text import escape
from bot.words import clip, counted

OLDER_BUTTON = "older"
NEWER_BUTTON = "newer"


@dataclass(frozen=True)
class HistoryPage:
    character: Character | None
    actions: list[Action]
    has_older: bool
    has_newer: bool
    consequences: dict[int, list[str]]
    """By action, what effects did in it."""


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
    return replay.in_words(table, standing)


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


_SUMMARY_LENGTH = 300


def _entry(action: Action, consequences: list[str]) -> str:
    summary = escape(clip(action.summary, _SUMMARY_LENGTH))
    details = [escape(action.user_name), f"<t:{action.at}:R>"]
    if rolls := action.attacks:
        faces = clip(", ".join(str(strike.verdict.d20) for roll in rolls for strike in roll.strikes), 40)
        earned = sum(roll.earned for roll in rolls)
        marks = {
            "at the table": rolls[0].table_die,
            "fixed": action.attack.fixed,
            f"+{counted(earned, 'swing')}": earned,
        }
        details[:0] = [f"rolled {faces}", *(mark for mark, applies in marks.items() if applies)]
    if action.private:
        details.append("private")
    if action.reason:
        details.append(f"reason: {escape(action.reason)}")
    summary = f"~~{summary}~~ void" if action.void else summary
    then = f"\n↳ {escape(clip('. '.join(consequences), _SUMMARY_LENGTH))}" if consequences else ""
    return f"`#{action.number}` {summary}{then}\n↳ {' · '.join(details)}"


def history(page: HistoryPage) -> Reply:
    title = f"{escape(page.character.name)}'s history" if page.character else "History"
    if not page.actions:
        return Reply(title, ["Nothing has happened yet."])
    whose = page.character.id if page.character else None
    newer = Button("Newer", custom_id(NEWER_BUTTON, whose, page.actions[0].number))
    older = Button("Older", custom_id(OLDER_BUTTON, whose, page.actions[-1].number))
    buttons = [button for button, needed in ((newer, page.has_newer), (older, page.has_older)) if needed]
    return Reply(title, [_entry(action, page.consequences[action.number]) for action in page.actions], buttons=buttons)
