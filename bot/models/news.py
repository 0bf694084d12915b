"""What an action set off, beyond its own answer."""

from dataclasses import dataclass, field

from bot.models.effects import RunningEffect
from bot.models.fights import Fight, Participant, TurnCall
from bot.models.foes import Foe
from bot.models.resolutions import TargetResult


@dataclass(frozen=True)
class MoraleDue:
    """A group that has just lost half its number."""

    member: Foe
    """One of those who are left."""
    action_number: int


@dataclass
class News:
    joined: list[Participant] = field(default_factory=list)
    ended: list[RunningEffect] = field(default_factory=list)
    ending: list[RunningEffect] = field(default_factory=list)
    passed_over: list[tuple[str, str]] = field(default_factory=list)
    """Whose turn was passed over, and why."""
    at_turn_start: list[tuple[str, TargetResult]] = field(default_factory=list)
    """What each effect did as its bearer's turn began."""
    reminders: list[str] = field(default_factory=list)
    """For the DM's eyes alone."""
    morale_due: list[MoraleDue] = field(default_factory=list)
    private: bool = False
    turns: list[TurnCall] = field(default_factory=list)
    elsewhere: set[int] = field(default_factory=set)
    """The fights whose calls belong in another channel than the action's."""
    turn_used_up: Fight | None = None
    """The fight in which whoever is up has just used their turn, and has yet to end it."""
