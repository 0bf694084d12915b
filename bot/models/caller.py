"""Who asked, and which campaign they mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Caller:
    """Who asked, where and when."""

    interaction_id: int
    guild_id: int
    channel_id: int
    parent_channel_id: int | None
    user_id: int
    user_name: str
    role_ids: frozenset[int]
    manages_server: bool
    at: int
    """Seconds since the Unix epoch."""
    mentioned: Mapping[int, str]
    """The display names of the users and roles that the command's options name."""
    posted_by: int | None = None
    """For a button, the campaign that posted it. A command means the campaign of its channel."""
    answers: Mapping[str, Any] = field(default_factory=dict)
    """What they have settled, if this is the answer to a question."""

    @property
    def channel_ids(self) -> tuple[int, ...]:
        """Their channel, and then its parent if it is a thread."""
        return (self.channel_id, self.parent_channel_id) if self.parent_channel_id else (self.channel_id,)


FIRST_CAMPAIGN = 0
"""Stands for a server's first campaign, which owns every button that does not name one."""
