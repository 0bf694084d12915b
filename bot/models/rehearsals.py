"""What a rehearsal starts from, and what it finds. Both cross to another process, so they hold only plain data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from bot.models import limits
from bot.models.encounters import FoeGroup
from bot.models.option_types import Option, Request, text_of
from bot.models.records import Record
from rules import Does, Power, Weapon

_NINETY_FIVE_PER_CENT = 1.96


@dataclass(frozen=True)
class Stage:
    records: tuple[Record, ...]
    """The settings, the party and its effects. For a running fight, also that fight with its foes and its order."""
    foes: tuple[FoeGroup, ...] = ()
    """Those of a new fight. With none, the running fight is played on from where it stands."""
    warm_up: tuple[FoeGroup, ...] = ()
    seed: int = 0

    @property
    def size(self) -> int:
        """The most records and foes that a play starts with."""
        return len(self.records) + sum(len(group.hit_points) for group in (*self.foes, *self.warm_up))


@dataclass
class Score:
    """How the plays of one line went. Each figure is a sum over them."""

    plays: int = 0
    wins: int = 0
    draws: int = 0
    falls: int = 0
    """The plays in which one of the party fell."""
    rounds: int = 0

    @property
    def margin(self) -> float:
        """In points. Nineteen times in twenty, a share of these plays is at least this close to the true chance."""
        return 100 * _NINETY_FIVE_PER_CENT * math.sqrt(0.25 / self.plays)


@dataclass
class Fortune:
    """How one character fared in today's plays. `falls` and `swings` are sums over them."""

    name: str
    swings_to_go: int
    """From today's tally to a full one."""
    falls: int = 0
    swings: int = 0
    starts_down: bool = False


class NotKnown(StrEnum):
    """What cannot be played for want of a figure, in the card's words."""

    SPELLS = "spells, which are not listed"
    DEPTH = "shots into the water, as their depth is not known"


@dataclass(frozen=True)
class NoteOn:
    """The reminder on a power that is otherwise played."""

    power: Power


Omission = Power | NoteOn | Weapon | NotKnown | str
"""Something that a rehearsal did not play. Plain text is the name of a spell."""


def _in_words(omission: Omission) -> str:
    match omission:
        case Power():
            return omission.name or omission.reminder or ""
        case NoteOn(power):
            effect = power.subject if power.does == Does.EFFECT else None
            return f"the note on {power.name or effect or power.nature or power.does}"
        case Weapon():
            return f"{omission.name.lower()}, which cannot be used underwater"
    return omission


@dataclass(frozen=True)
class Findings:
    today: Score
    rested: Score
    """It is `today` itself if a rest would change nothing."""
    halfway: Score
    adapted: Score
    """These two start from `rested`, and are that itself if nobody has anything left to learn."""
    party: list[Fortune]
    after_warm_ups: dict[int, Score]
    """By the number of warm-up fights, in rising order. It is empty without a warm-up."""
    omissions: list[tuple[str, Omission]]
    """Each with the character, or the kind of creature, that it belongs to."""

    @property
    def left_out(self) -> list[tuple[str, str]]:
        """The `omissions` in words. Those that read alike are given once."""
        return list(dict.fromkeys((owner, _in_words(omission)) for owner, omission in self.omissions))


@dataclass(frozen=True)
class Opposition:
    """Whom the party meets, as the DM asked for them."""

    title: str
    groups: tuple[FoeGroup, ...] = ()
    """There are none for the running fight."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Programme:
    """A stage, with what its card must say about it. It is for the DM's eyes alone."""

    stage: Stage
    title: str
    warm_up_title: str | None
    assumed: Sequence[str]


_Foes = Annotated[str, text_of(limits.OPTION_LENGTH)]


class RehearsalRequest(Request):
    name: Annotated[
        _Foes | None, Option("A prepared encounter, 7 sahuagin, or a stat line (the running fight, if left out)")
    ] = None
    warm_up: Annotated[_Foes | None, Option("Easier foes to learn on first, given in the same way")] = None
