"""Import and export."""

from bot.models.archives import ArchivePreview, Arrival, Export
from bot.models.imports import ImportChange, PartyPreview
from bot.models.phrases import paragraphs
from bot.names import clip, counted, listed
from bot.render.controls import APPLY_BUTTON, APPLY_CAMPAIGN_BUTTON, PASTE_BUTTON, RESUME_FIGHT_BUTTON, custom_id
from bot.render.reply import MOST_BUTTONS, Button, Reply
from bot.render.text import escape

_LISTS = ("weapons ", "spells ")
_LARGEST_UPLOAD = 24_000_000
"""About what one request can carry, however boosted the server is."""


def paste_prompt() -> Reply:
    return Reply(
        lines=["Press **Paste** to enter your tally."], buttons=[Button("Paste", custom_id(PASTE_BUTTON), "primary")]
    )


def _change_lines(change: ImportChange) -> list[str]:
    """On a phone a list needs a line of its own, and a newcomer's short figures can share one."""
    name = f"**{escape(change.name)}**"
    if not change.is_new:
        return [name, *map(escape, change.lines)]
    lists = [figure for figure in change.lines if figure.startswith(_LISTS)]
    short = " · ".join(figure for figure in change.lines if figure not in lists)
    return [f"{name} (new)", *map(escape, filter(None, (short, *lists)))]


def import_preview(view: PartyPreview) -> Reply:
    notes = [f"⚠️ {escape(note)}" for note in view.notes]
    if not view.changes:
        return Reply("Nothing to change", ["The party already matches that import.", *notes])
    return Reply(
        f"This import changes {counted(len(view.changes), 'character')}",
        paragraphs([*map(_change_lines, view.changes), notes]),
        footer="Nothing is changed until you press Apply",
        buttons=[Button("Apply", custom_id(APPLY_BUTTON, view.draft_id), "primary")],
    )


def _megabytes(size: int) -> str:
    return f"{size / 1_000_000:.2f} MB"


def export(view: Export) -> list[Reply]:
    lines = [
        "`campaign.json` holds everything. To move the campaign, give it to /dm import in an empty one, zipped or not.",
        "/dm import also reads `party.csv` back, but that does not carry the settings, so penalties may differ.",
        "Keep `history.csv` and `campaign.json` from the players, as they hold hidden numbers.",
    ]
    for name, size in view.left_out.items():
        limit = _megabytes(view.upload_limit)
        lines.append(f"⚠️ `{name}` is left out: it takes {_megabytes(size)}, and one upload can be {limit} here.")
    if not view.importable:
        lines.append("⚠️ This campaign is larger than /dm import accepts.")
    if view.left_out and view.upload_limit < _LARGEST_UPLOAD:
        lines.append("A boosted server allows larger uploads, so export again if this one is boosted.")
    if view.left_out or not view.importable:
        lines.append("To keep or move all of it, ask whoever hosts the bot for a backup of its database.")
    first, *others = view.messages
    return [Reply(lines=lines, files=first), *(Reply(lines=["The export goes on."], files=files) for files in others)]


def archive_preview(view: ArchivePreview) -> Reply:
    party = f": {escape(listed(view.characters, 30))}" if view.characters else ""
    lines = [
        f"{counted(len(view.characters), 'character')}{party}.",
        f"{counted(view.actions, 'line')} of history, {counted(view.fights, 'running fight')} "
        f"and {counted(view.encounters, 'prepared encounter')}.",
        "Its settings, clock, effects, creatures and history replace this campaign's. Who is DM here does not change.",
    ]
    if view.fights:
        lines.append("The first running fight comes to this channel.")
    if view.reason_given:
        lines.append("⚠️ The reason is not kept, since a campaign arrives with its own history.")
    return Reply(
        "This import brings in a whole campaign",
        lines,
        footer="Nothing is changed until you press Apply",
        buttons=[Button("Apply", custom_id(APPLY_CAMPAIGN_BUTTON, view.draft_id), "primary")],
    )


def arrived(view: Arrival) -> Reply:
    lines = [
        f"It has {counted(view.characters, 'character')}, and its history goes up to #{view.actions}.",
        "To have an old roll explained, give /history its number.",
    ]
    if view.kept_dm_as:
        lines.append(f"The file had another DM setting. This campaign keeps its own, as #{view.kept_dm_as}.")
    if view.waiting:
        lines.append("Other fights are waiting. Once this channel's has ended, press one to go on with it here.")
    buttons = [
        Button(
            clip(f"Resume {fight.name or 'fight'} #{fight.started_by}", 80), custom_id(RESUME_FIGHT_BUTTON, fight.id)
        )
        for fight in view.waiting[:MOST_BUTTONS]
    ]
    return Reply("The campaign is imported", lines, buttons=buttons)
