"""The ledger's rows: actions, the entries that say what each changed, and imports still to be made."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from bot.models.rolls import Roll


class ActionKind(StrEnum):
    ATTACK = "attack"
    CHARACTER = "character"
    SWINGS = "swings"
    SETUP = "setup"
    FIGHT = "fight"
    TURN = "turn"
    CAST = "cast"
    HP = "hp"
    TIME = "time"
    IMPORT = "import"
    FIX = "fix"
    UNDO = "undo"


@dataclass(frozen=True, slots=True)
class Action:
    number: int
    interaction_id: int
    user_id: int
    user_name: str
    channel_id: int
    at: int
    kind: ActionKind
    summary: str
    """Plain text that any player may read."""
    reason: str | None = None
    once_key: str | None = None
    """Names the button press behind it, where a second press must do nothing."""
    refers_to: int | None = None
    voided_by: int | None = None
    message_id: int | None = None
    roll: Roll | None = None
    """An attack's roll; for a fix, the roll as it stood before."""

    @property
    def void(self) -> bool:
        return self.voided_by is not None

    @property
    def attack(self) -> Roll:
        """The roll of an action that is known to have one."""
        if self.roll is None:
            raise TypeError(f"Action {self.number} has no roll")
        return self.roll


class Entry(NamedTuple):
    action: int
    record_id: int
    field: str
    adds: bool
    """True for a difference; False for a value, which overrides all that came before it."""
    value: Any

    def applied_to(self, before: Any) -> Any:
        # With the damage voided, healing that followed it would take wounds below nothing.
        return max(0, before + self.value) if self.adds else self.value


class Draft(NamedTuple):
    """An import that was previewed, and awaits Apply."""

    text: str
    reason: str | None
    shown: str
    """The changes that the preview listed."""


class AlreadyCounted(Exception):
    """Discord delivered an interaction for the second time."""

    def __init__(self, action: Action) -> None:
        self.action = action
