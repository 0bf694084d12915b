"""A slash command typed as one line, read against the options that the bot registered."""

import re
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType as OptionType

from bot import names
from bot.errors import Refusal
from bot.offline.server import Channel, Member, Result, Server
from bot.stat_lines.fields import is_label
from bot.stat_lines.reading import is_stat_line

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OPTION = re.compile(r"(?:^| )([a-z_][a-z_0-9]+):(?!//)")
_QUOTED = re.compile(r' *["“](.*?)["”](?= *$| +[a-z_][a-z_0-9]+:)')
_READS_MARKS = {
    "cast": ("spell", "on"),
    "effect add": ("name",),
    "character add": ("spells",),
    "character edit": ("spells",),
}
"""Options to which quotation marks mean something, so that they must arrive as they would from Discord."""


def _value(server: Server, option: dict[str, Any], text: str) -> object:
    kind, name = OptionType(option["type"]), option["name"]
    if kind == OptionType.integer:
        if not re.fullmatch(r"[+-]?\d{1,15}", number := names.fold(text)):
            raise Refusal(f"{name} takes a whole number.")
        return int(number)
    if kind == OptionType.boolean:
        return names.require_one(text, _TRUTHS, f"value of {name}", "Use true or false.")
    if kind == OptionType.user:
        return names.require_one(text.lstrip("@"), {member.name: member for member in server.members}, "member")
    if kind == OptionType.role:
        return names.require_one(text.lstrip("@"), server.guild.roles, "role")
    if kind == OptionType.mentionable:
        members = {member.name: member for member in server.members}
        return names.require_one(text.lstrip("@"), members | server.guild.roles, "member or role")
    if kind == OptionType.attachment:
        try:
            return Path(text).name, Path(text).expanduser().read_bytes()
        except OSError as error:
            raise Refusal(f"Cannot read {text}: {error.strerror}.") from None
    return text


def _is_option(word: re.Match[str], options: dict[str, Any], current: str, value: str) -> bool:
    """Whether `word:` ends the value so far. A word that only looks like an option does too, to be reported."""
    name, after = word[1], word.string[word.end() :]
    spaced = after[:1] in ("", " ")
    if current == "creature":
        in_list = value.rstrip().endswith((";", ",", ":", "(")) or value.count("(") > value.count(")")
        if is_label(name) and (in_list or (spaced and is_stat_line(value))):
            return False
        if name not in options and (in_list or is_label(re.split("[ :]", after.lstrip())[0])):
            return False
    if name in options:
        return True
    takes_text = current in options and options[current]["type"] == OptionType.string.value
    return not takes_text or not (spaced and word.start() > 0)


def _typed(rest: str, options: dict[str, Any], reads_marks: tuple[str, ...]) -> dict[str, str]:
    """Text before any `option:` belongs to the first option."""
    typed: dict[str, str] = {}
    current, start = next(iter(options), ""), 0
    while True:
        quoted = _QUOTED.match(rest, start)
        words = _OPTION.finditer(rest, quoted.end() if quoted else start)
        end = next((w for w in words if quoted or _is_option(w, options, current, rest[start : w.start()])), None)
        written = rest[start : end.start() if end else None].strip()
        value = quoted[1] if quoted and current not in reads_marks else written
        if start or (value and options):
            typed[current] = value
        if end is None:
            return typed
        current, start = end[1], end.end()


def parse(server: Server, line: str) -> tuple[str, dict[str, object]]:
    """A value runs to the next `option:`, so `target:Giant Crab ac:3` needs no quotation marks."""
    commands, words = server.commands(), line.strip().removeprefix("/").split(" ")
    name = next((name for name in (" ".join(words[:2]).lower(), words[0].lower()) if name in commands), None)
    if name is None:
        raise Refusal(f"There is no such command. There are: {', '.join(f'/{name}' for name in commands)}.")
    options, rest = commands[name], " ".join(words[len(name.split()) :])
    typed = _typed(rest, options, _READS_MARKS.get(name, ()))
    if unknown := [option for option in typed if option not in options]:
        raise Refusal(f"/{name} has no option {unknown[0]}. It has: {', '.join(options) or 'none'}.")
    return name, {option: _value(server, options[option], text) for option, text in typed.items()}


async def send(server: Server, member: Member, line: str, channel: Channel | None = None) -> Result:
    name, options = parse(server, line)
    return await member.slash(channel or server.channel, name, **options)
