"""/history."""

from bot.models.actions import Action
from bot.models.campaigns import HistoryPage
from bot.names import clip, counted
from bot.render.controls import NEWER_BUTTON, OLDER_BUTTON, custom_id
from bot.render.reply import Button, Reply
from bot.render.text import escape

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
