"""Turns the commands that a message names into Discord's command mentions, which can be tapped."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.ui.reply import CONTENT_LENGTH, DESCRIPTION_LENGTH, Reply


def linked(reply: Reply, command_ids: Mapping[str, int]) -> Reply:
    """Links the commands in a reply's lines, unless that would make it too long for one message.

    Code spans and quotations stay as they are. So does a command with options, which is there to be copied.
    """
    if not command_ids or not any("/" in line for line in reply.lines):
        return reply
    commands = "|".join(command_ids)
    pattern = rf"""\\.|`[^`]*`|"[^"]*"|“[^”]*”|(?<![^\s(])/({commands})(?![\w/-]| \w+(?:\\_\w+)*:)"""

    def mention(found: re.Match[str]) -> str:
        return f"</{found[1]}:{command_ids[found[1]]}>" if found[1] else found[0]

    lines = [re.sub(pattern, mention, line) for line in reply.lines]
    fits = sum(len(line) + 2 for line in lines) <= (DESCRIPTION_LENGTH if reply.title else CONTENT_LENGTH)
    return replace(reply, lines=lines) if fits else reply
