"""A reply as discord.py's keyword arguments."""

import asyncio
import io
import re
from dataclasses import replace
from typing import Any, NamedTuple

import discord

from bot.names import clip
from bot.render.controls import in_campaign
from bot.render.reply import GAP, TITLE_LENGTH, Menu, Reply, pages

_PICTURE = "chart.png"
_ALT_LENGTH = 1024
_OPTION_LENGTH = 100
_MOST_PINGS = 100
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Page(NamedTuple):
    reply: Reply
    png: bytes | None = None


def _in_order(text: str) -> str:
    """Old histories and imported files may hold characters that turn the rest of a line round.

    Each becomes a gap, since taking it out could join its neighbours into Markdown that was never escaped.
    """
    return _DIRECTION_CONTROLS.sub(GAP, text)


def _embed(reply: Reply, title: str) -> discord.Embed:
    description = _in_order("\n".join(line or GAP for line in reply.lines)).strip(f"\n{GAP}") or None
    embed = discord.Embed(title=clip(_in_order(title), TITLE_LENGTH), description=description, colour=int(reply.colour))
    for name, value in reply.sections:
        embed.add_field(name=_in_order(name), value=_in_order(value), inline=False)
    if reply.footer:
        embed.set_footer(text=_in_order(reply.footer))
    if reply.picture:
        embed.set_image(url=f"attachment://{_PICTURE}")
    return embed


def _menu(menu: Menu, campaign_id: int) -> discord.ui.Select[Any]:
    options = [
        discord.SelectOption(label=clip(label, _OPTION_LENGTH), value=str(value), default=value in menu.chosen)
        for value, label in menu.options.items()
    ]
    custom_id = in_campaign(menu.custom_id, campaign_id)
    return discord.ui.Select(
        custom_id=custom_id, placeholder=menu.prompt or None, options=options, max_values=menu.most
    )


def _view(reply: Reply) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for menu in reply.menus:
        view.add_item(_menu(menu, reply.campaign_id))
    for button in reply.buttons:
        style, custom_id = discord.ButtonStyle[button.style], in_campaign(button.custom_id, reply.campaign_id)
        view.add_item(discord.ui.Button(style=style, label=button.label, custom_id=custom_id))
    # Presses are routed by their ids, so discord.py need not keep the view.
    view.stop()
    return view


def message(reply: Reply, png: bytes | None = None) -> dict[str, Any]:
    """Built for each attempt, as sending uses a file up. What is absent is left out: not every sender takes None."""
    arguments: dict[str, Any] = (
        {"embed": _embed(reply, reply.title)} if reply.title else {"content": _in_order("\n".join(reply.lines))}
    )
    if reply.buttons or reply.menus:
        arguments["view"] = _view(reply)
    files = [discord.File(io.BytesIO(data), name) for name, data in reply.files]
    if png and reply.picture:
        files.append(discord.File(io.BytesIO(png), _PICTURE, description=clip(reply.picture.alt, _ALT_LENGTH)))
    if files:
        arguments["files"] = files
    if reply.pings:
        only = [discord.Object(user_id) for user_id in reply.pings[:_MOST_PINGS]]
        arguments["allowed_mentions"] = discord.AllowedMentions(users=only, everyone=False, roles=False)
    return arguments


def as_edit(arguments: dict[str, Any]) -> dict[str, Any]:
    """An edit has to name what it removes."""
    kept = {"attachments" if name == "files" else name: value for name, value in arguments.items()}
    return {"content": None, "embed": None, "view": None} | kept


async def prepare(replies: list[Reply], campaign_id: int) -> list[Page]:
    """Each page, with its picture drawn."""
    return [
        Page(page, await asyncio.to_thread(page.picture.draw) if page.picture else None)
        for reply in replies
        for page in pages(replace(reply, campaign_id=campaign_id))
    ]
