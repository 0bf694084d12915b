"""The party at a glance."""

from bot.models.characters import Character, Party, Progress
from bot.render.characters.status_card import position_words
from bot.render.controls import CHART_BUTTON, PARTY_BUTTON, custom_id
from bot.render.reply import Button, Reply
from bot.render.text import escape, progress_summary

PARTY_PAGE = 20
_FIRST_CHARACTER = "/character add name:Marina class:fighter level:7 weapon:trident"


def _member(character: Character, progress: Progress, present: set[int]) -> str:
    name = f"{'↳ ' if character.henchman_of in present else ''}**{escape(character.name)}**"
    heading = " · ".join(filter(None, [name, str(character.health or ""), *position_words(character)]))
    return f"{heading}\n{progress_summary(progress)}"


def chart_button() -> Button:
    return Button("Chart", custom_id(CHART_BUTTON))


def party(view: Party, page: int = 0) -> Reply:
    if not view.members:
        return Reply("The party", [f"Nobody yet. Start with `{_FIRST_CHARACTER}`."])
    last = (len(view.members) - 1) // PARTY_PAGE
    page, present = min(page, last), {character.id for character, _ in view.members}
    turns = [("Previous", page - 1), ("More", page + 1)]
    buttons = [Button(label, custom_id(PARTY_BUTTON, to)) for label, to in turns if 0 <= to <= last]
    return Reply(
        "The party",
        [_member(*member, present) for member in view.members[page * PARTY_PAGE :][:PARTY_PAGE]],
        footer=f"Page {page + 1} of {last + 1}" if last else None,
        buttons=[*buttons, chart_button()],
    )
