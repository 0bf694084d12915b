"""What /dm recap shows."""

from dataclasses import dataclass

from bot.models.attacks import Share
from bot.models.characters import Progress
from bot.models.effects import RunningEffect


@dataclass(frozen=True)
class RecapLine:
    progress: Progress
    share: Share
    """Its damage stops at the hit points that each victim had left."""
    steps: int
    experience: int | None = None
    """None where the campaign gives none, or they neither attacked nor were attacked."""
    dead: bool = False


@dataclass(frozen=True)
class Recap:
    lines: list[RecapLine]
    effects: list[RunningEffect]
    hours: int | None
    """How far back it was asked to go."""
    private: bool
    """Only the DM posts one for the whole table."""
    fought: bool = False
    since: int | None = None
    until: int | None = None
    """When the evening ended, if it is over."""
    kills_wait: bool = False
    """Whether blows that slew hidden foes are left out, because their fight is still running."""
    experience_waits: bool = False
    """Whether a running fight has experience still to give."""
