"""A campaign as a whole: its history, its recap, and moving it in and out."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from bot.models.actions import Action
from bot.models.characters import Character
from bot.models.option_types import DiscordId, Name, Option, Reason, Request, between


class Draft(NamedTuple):
    """An import that was previewed and awaits Apply, or a command that awaits the answer to its question."""

    text: str
    reason: str | None
    shown: str
    """The changes that the preview listed, or where the question was asked."""


class ImportRequest(Request):
    reason: Reason | None = None


class RecapRequest(Request):
    hours: Annotated[
        int | None, between(1, 10_000), Option("How far back to go (the latest evening of play, if left out)")
    ] = None


@dataclass(frozen=True)
class HistoryPage:
    character: Character | None
    actions: list[Action]
    has_older: bool
    has_newer: bool
    consequences: dict[int, list[str]]
    """By action, what effects did in it."""


@dataclass(frozen=True)
class ErasePrompt:
    campaign_id: int
    characters: int
    actions: int
    name: str | None
    """None where the server has only ever had one campaign."""
    others: int
    """How many other campaigns the server has."""


@dataclass(frozen=True)
class CampaignListing:
    id: int
    name: str
    is_first: bool
    channel_ids: tuple[int, ...]


@dataclass(frozen=True)
class CampaignList:
    campaigns: list[CampaignListing]
    here: int


@dataclass(frozen=True)
class CampaignChange:
    """A change to which campaigns a server has. It belongs to none of them, so it is in no history."""

    title: str
    notes: list[str]


class CampaignRequest(Request):
    name: Name
    dm_user: DiscordId | None = None
    dm_role: DiscordId | None = None
