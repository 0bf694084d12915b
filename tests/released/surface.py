"""What the code offers, as plain data, and what a later version of that data has lost."""

import dataclasses
import inspect
import io
import re
import typing
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from enum import Enum
from pathlib import Path

from discord import AppCommandOptionType

import rules
from bot.app import cli

_LIMITS = ("min_value", "max_value", "min_length", "max_length")


def losses(then, now, where=""):
    """Dictionaries may gain keys, and lists may gain items as long as the old ones keep their order.

    Two keys are stricter: a `positional` list may grow only at its end, and a `required` one not at all.
    """
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{where}/{key} is gone" for key in then if key not in now]
        return gone + [loss for key in then if key in now for loss in losses(then[key], now[key], f"{where}/{key}")]
    if where.endswith("/limits") and not then:
        # Releases up to 1.2 checked their limits in the bot, and told Discord of none.
        return []
    if not (isinstance(then, list) and isinstance(now, list)):
        kept = then == now and type(then) is type(now)
    elif where.endswith("/required"):
        kept = set(now) <= set(then)
    elif where.endswith("/positional"):
        kept = now[: len(then)] == then
    else:
        kept = [item for item in now if item in then] == then
    return [] if kept else [f"{where} was {then!r}, and is {now!r}"]


def _option(option):
    return {
        "type": AppCommandOptionType(option["type"]).name,
        # None, not empty, because giving choices to a free option takes every other value away.
        "choices": {str(choice["value"]): choice["name"] for choice in option.get("choices") or []} or None,
        "limits": ", ".join(f"{limit} {option[limit]}" for limit in _LIMITS if option.get(limit) is not None),
    }


def slash_commands(table):
    return {
        command: {
            "options": {name: _option(option) for name, option in options.items()},
            "required": [name for name, option in options.items() if option.get("required")],
        }
        for command, options in table.server.commands().items()
    }


def _usage(*command):
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        cli.main([*command, "--help"])
    usage = " ".join(printed.getvalue().split("\n\n")[0].split())
    return usage.removeprefix(" ".join(["usage: sealegs", *command]))


def _arguments(usage):
    flags = re.findall(r"(?<![\w-])(--?[a-z][\w-]*)( [A-Z{])?", usage)
    return {
        "flags": {flag: "takes a value" if value else "switch" for flag, value in flags},
        "positional": re.findall(r"\b[A-Z_]+\b", re.sub(r"--?[a-z][\w-]* [A-Z_]+", "", usage)),
        "required": re.sub(r"\[[^]]*]|\{.*} \.\.\.", "", usage).split(),
    }


def command_line():
    commands = re.search(r"\{([^{]*)} \.\.\.", _usage())[1].split(",")
    return {"sealegs": _arguments(_usage())} | {f"sealegs {name}": _arguments(_usage(name)) for name in commands}


def environment_variables():
    example = (Path(__file__).parents[2] / ".env.example").read_text(encoding="utf-8")
    return sorted(re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE))


def _type_name(annotation):
    """Without its modules, which are free to move."""
    return re.sub(r"\b(?:\w+\.)+(?=\w)", "", inspect.formatannotation(annotation))


def _plain(value):
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return f"{type(value).__name__}.{value.name}" if isinstance(value, Enum) else repr(value)


def _signature(function):
    hints = typing.get_type_hints(function)
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return {
        "parameters": {
            p.name: {"type": _type_name(hints.get(p.name)), "by name": p.kind != p.POSITIONAL_ONLY}
            | ({} if p.default is p.empty else {"default": _plain(p.default)})
            for p in parameters
        },
        "positional": [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD],
        "required": [p.name for p in parameters if p.default is p.empty],
    } | ({} if inspect.isclass(function) else {"returns": _type_name(hints.get("return"))})


def public_members(cls):
    """The methods and properties that `rules` gives a class, as against those that Python does."""
    ours = [base for base in reversed(cls.__mro__) if base.__module__.partition(".")[0] == "rules"]
    members = {name: getattr(cls, name, None) for base in ours for name in vars(base) if not name.startswith("_")}
    return {
        name: member for name, member in members.items() if isinstance(member, property) or inspect.isroutine(member)
    }


def _class(cls):
    described = {
        "bases": [base.__name__ for base in cls.__mro__[1:] if base in (str, tuple, ValueError, Enum)],
        "members": {
            name: {"property": _signature(member.fget)} if isinstance(member, property) else _signature(member)
            for name, member in public_members(cls).items()
        },
    }
    if issubclass(cls, Enum):
        return described | {"values": {name: member.value for name, member in cls.__members__.items()}}
    if dataclasses.is_dataclass(cls):
        fields = [field.name for field in dataclasses.fields(cls)]
        return described | _signature(cls) | {"fields": fields, "frozen": cls.__dataclass_params__.frozen}
    return described | (_signature(cls) if issubclass(cls, tuple) else {})


def _public_name(value):
    if typing.get_origin(value):
        return {"alias": _type_name(value)}
    if inspect.isclass(value):
        return _class(value)
    if inspect.isfunction(value):
        result = typing.get_type_hints(value).get("return")
        # The named tuples that some functions return are not in `__all__`, yet callers read their fields.
        return _signature(value) | ({"result": _class(result)} if hasattr(result, "_fields") else {})
    if isinstance(value, Mapping):
        return {"mapping": dict(value)}
    if isinstance(value, tuple):
        return {"tuple": {item.name: type(item).__name__ for item in value}}
    return {"value": value}


def library():
    return {name: _public_name(getattr(rules, name)) for name in rules.__all__}
