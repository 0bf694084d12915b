"""A limit on how fast one user can go."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import Answers
from bot.store.actions import FIRST_CAMPAIGN, Action, Caller
from bot.store.database import Store
from bot.table.questions import Errand
from bot.table.table import Table
from bot.table.transactions import GameAccess
from bot.ui.admission import Admission
from bot.ui.cards import Announcements, PostedTracker
from bot.ui.gate import Gate
from bot.ui.reply import PREFIX, Reply
from bot.words import tidy
from rules import Roller

_MINUTE = 60


class Throttle:
    """A token bucket: a minute's allowance can be spent at once, and refills evenly. 0 is no limit."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[int, tuple[float, float]] = OrderedDict()

    def wait(self, user_id: int, now: float) -> float:
        """Spends one of the user's commands, or returns the seconds until there is one to spend."""
        if not self._per_minute:
            return 0
        # A bucket left alone for a minute is full, which is the same as having none.
        while self._buckets and now - next(iter(self._buckets.values()))[1] >= _MINUTE:
            self._buckets.popitem(last=False)
        left, then = self._buckets.pop(user_id, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * self._per_minute / _MINUTE)
        self._buckets[user_id] = (left - 1 if left >= 1 else left, now)
        return max(0, 1 - left) * _MINUTE / self._per_minute


# Autocomplete fires as people type, so it has a larger allowance of its own.
_SUGGESTIONS_PER_COMMAND = 5


Handler = Callable[..., Awaitable[None]]


class Host(commands.AutoShardedBot):
    """The running bot, with what its features have registered."""

    card_of: Callable[[Action], Reply]
    """Draws the card of any action that rolled something."""
    watch: Callable[[Table], Callable[[Action], Announcements]]
    """Looks at a table before an action, and returns what works out the announcements once it is saved."""
    draw_tracker: Callable[[Table, int], PostedTracker | None]
    end_fights_in: Callable[[int, int], Awaitable[None]]
    """Ends the fights of a server's channel that turns out to have been deleted."""

    def __init__(
        self, store: Store, dice: Roller, *, commands_per_minute: int, open_to_all: bool, shard_count: int | None
    ) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=shard_count,
        )
        self.store = store
        self.dice = dice
        self.command_throttle = Throttle(commands_per_minute)
        self.suggestion_throttle = Throttle(commands_per_minute * _SUGGESTIONS_PER_COMMAND)
        self.admission = Admission(self, store, open_to_all=open_to_all)
        self.gate = Gate()
        self.buttons: dict[str, Handler] = {}
        self.answering: set[int] = set()
        """The interactions in hand."""
        self.redrawing: dict[tuple[int, int], bool] = {}
        """The trackers being edited, by campaign and fight, and whether each has gone stale again meanwhile."""
        self.trackers_drawn: dict[tuple[int, int], Reply] = {}
        """What the latest trackers show, by channel and message, so that an edit which changes nothing is not sent."""
        self.obstacles_named: dict[tuple[int, int], str] = {}
        """What someone has been told is in the way of a tracker, by campaign and fight."""
        self.stopping = False

    def add_buttons(self, handlers: Mapping[str, Handler]) -> None:
        if taken := handlers.keys() & self.buttons:
            raise ValueError(f"Two buttons have the name {taken.pop()}")
        self.buttons |= handlers


Interaction = discord.Interaction[Host]


def game_for(interaction: Interaction) -> GameAccess:
    return GameAccess(interaction.client.store, _caller_of(interaction), interaction.client.dice)


def note_errand(interaction: Interaction, name: str, options: Answers) -> None:
    """Says what to run again if it raises a question. What has been answered so far is kept."""
    interaction.extras["errand"] = replace(errand_of(interaction), name=name, options=options)


def errand_of(interaction: Interaction) -> Errand:
    """A control's is in its id."""
    if errand := interaction.extras.get("errand"):
        return cast(Errand, errand)
    data = cast(dict[str, Any], interaction.data or {})
    route, *numbers = data.get("custom_id", "").partition("@")[0].removeprefix(f"{PREFIX}:").split(":")
    return Errand(route, [int(number) for number in (*numbers, *data.get("values", ()))])


def _posted_by(interaction: Interaction) -> int | None:
    if interaction.type != discord.InteractionType.component:
        return None
    _, _, campaign_id = cast(dict[str, str], interaction.data)["custom_id"].partition("@")
    return int(campaign_id) if campaign_id else FIRST_CAMPAIGN


def name_of(who: discord.User | discord.Member | discord.Role) -> str:
    """Discord allows characters in a name that would turn round whatever follows it on a card."""
    shown = who.name if isinstance(who, discord.Role) else who.display_name
    return tidy(shown) or tidy(who.name) or str(who.id)


def _mentioned(interaction: Interaction) -> dict[int, str]:
    values = (value for _, value in interaction.namespace)
    return {
        value.id: name_of(value) for value in values if isinstance(value, discord.Member | discord.User | discord.Role)
    }


def _role_ids(user: discord.User | discord.Member) -> frozenset[int]:
    """As the interaction gave them, with @everyone. `Member.roles` leaves out those that are not in the cache."""
    return frozenset((user.guild.id, *user._roles)) if isinstance(user, discord.Member) else frozenset()


def _caller_of(interaction: Interaction) -> Caller:
    user, channel, errand = interaction.user, interaction.channel, errand_of(interaction)
    return Caller(
        interaction_id=interaction.id,
        guild_id=interaction.guild_id or 0,
        channel_id=interaction.channel_id or 0,
        parent_channel_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        user_id=user.id,
        user_name=name_of(user),
        role_ids=_role_ids(user),
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        at=int(interaction.created_at.timestamp()),
        mentioned={**errand.mentioned, **_mentioned(interaction)},
        posted_by=_posted_by(interaction),
        answers=errand.answers,
    )
