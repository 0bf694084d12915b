"""A box and its fields, described without discord.py."""

from collections.abc import Sequence
from dataclasses import dataclass

LONGEST = 4000
"""The most that Discord allows in one field."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str | None = None
    example: str | None = None
    longest: int = LONGEST
    required: bool = False
    tall: bool = False


@dataclass(frozen=True)
class Box:
    title: str
    custom_id: str
    fields: Sequence[Field]
