"""Erasing a campaign."""

from bot.models.campaigns import ErasePrompt
from bot.names import counted
from bot.render.controls import ERASE_BUTTON, EXPORT_BUTTON, custom_id
from bot.render.reply import Button, Colour, Reply
from bot.render.text import escape


def erase_prompt(view: ErasePrompt) -> Reply:
    held = f"{counted(view.characters, 'character')} and {counted(view.actions, 'line')} of history"
    lines = [f"This deletes {held}, with every fight and setting. **It cannot be undone.**"]
    if view.others:
        lines.append(f"It leaves this server's {counted(view.others, 'other campaign')} alone.")
        lines.append("Its channels will play the server's first campaign, and its own DM will stop being one.")
    return Reply(
        f"Erase {escape(view.name)}?" if view.name else "Erase this campaign?",
        lines,
        colour=Colour.DANGER,
        buttons=[
            Button("Export first", custom_id(EXPORT_BUTTON), "primary"),
            Button("Erase everything", custom_id(ERASE_BUTTON, view.campaign_id), "danger"),
        ],
    )


def erased(others: int, *, lingering: bool) -> Reply:
    lines = []
    if others:
        lines.append(f"This server still has {counted(others, 'other campaign')}, which `/campaign list` shows.")
    if lingering:
        lines.append("Something is still reading the database. The last traces will go as soon as it has finished.")
    return Reply("The campaign is erased", lines or ["Nothing is stored for this server now."], colour=Colour.VOID)
