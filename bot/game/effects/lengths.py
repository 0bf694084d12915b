"""How long an effect or a spell lasts, by the options that were typed."""

from dataclasses import replace
from typing import Protocol

import rules
from rules import Duration, Roller, Spell


class Lasting(Protocol):
    """The options that say how long an effect or a spell lasts."""

    @property
    def rounds(self) -> int | None: ...
    @property
    def turns(self) -> int | None: ...
    @property
    def duration(self) -> Duration | None: ...


def in_rounds(duration: Duration | None) -> bool:
    return duration is not None and duration.seconds == rules.ROUND_SECONDS


def as_typed(request: Lasting, spell: Spell, dice: Roller) -> tuple[int, list[str]]:
    """The seconds, or 0 if none were typed, with a note of any dice. The spell's kind says how long a round is."""
    if (duration := request.duration) is None:
        return spell.seconds(request.rounds or 0, request.turns or 0), []
    if in_rounds(duration):
        duration = replace(duration, seconds=spell.seconds(rounds=1))
    seconds = duration.roll(dice)
    if duration.dice.lowest == duration.dice.highest:
        return seconds, []
    return seconds, [f"Rolled {seconds // duration.seconds} on {duration.dice} for its duration."]
