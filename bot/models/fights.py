"""Fights, their order, and the views of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from operator import add
from typing import Annotated, Literal, NamedTuple

from bot.models import limits
from bot.models.actions import Action
from bot.models.bounds import ActionNumber, Count, FighterId, Line, Title, UserId, within
from bot.models.characters import Character
from bot.models.effects import RunningEffect
from bot.models.foes import Foe
from bot.models.option_types import Bonus, Name, Option, Request, Several
from bot.models.phrases import plural
from bot.models.records import HABIT, InFight, Record, Tracking
from bot.render.reply import Reply
from rules import ArmourClass, Initiative, Weapon

Fighter = Character | Foe
Side = Literal["party", "foes"]


class Fight(Record):
    KIND = "fight"
    MOST = limits.FIGHTS

    name: Title | None
    channel_id: int
    dm_id: UserId
    started_by: ActionNumber
    round: Annotated[int, within(1, limits.LARGEST)] = 1
    current: FighterId | None = None
    """The `turn` that was called last. Who is up follows from it. None when nobody can act this round."""
    surprised: Side | None = None

    @property
    def waiting(self) -> bool:
        """Whether it came with an import, and has no channel yet."""
        return self.channel_id < 0


WHOLE_TURN = 1000


class Deeds(NamedTuple):
    """What a fighter did in one round. Each figure is a sum, so that an undo can take any one action out of it."""

    spent: Count = 0
    """How much of the turn is used, where `WHOLE_TURN` is all of it."""
    while_up: Count = 0
    """The actions that were taken while they were up. Such a turn stays open until it is ended."""
    attacks: Count = 0
    ended: Count = 0
    passed_over: Count = 0
    melee: Count = 0
    """The melee attacks that they made or received."""
    begun: Count = 0
    """Whether what happens to them at the start of a turn has happened."""
    melee_attacks: Count = 0
    """Those that they made, which draw one in the rear into the fight."""

    @property
    def uses_the_turn(self) -> bool:
        return bool(self.spent >= WHOLE_TURN or self.ended)

    @lru_cache(maxsize=1024)  # noqa: B019 - they are small values, and few of them ever occur
    def plus(self, more: "Deeds") -> "Deeds":
        return Deeds._make(map(add, self, more))


def share_of_turn(attacks: int, due: int) -> int:
    """How much of a turn these attacks use. It is rounded up, so that three thirds are a whole."""
    return -(-WHOLE_TURN * attacks // due) if due else WHOLE_TURN


class TurnSlot(InFight):
    """One fighter's place in a fight's order."""

    KIND = "seat"

    who: FighterId
    initiative: Initiative
    weapon: Line
    """What the initiative was rolled with."""
    deeds: Annotated[dict[int, Deeds], Tracking(counter=True)] = field(default_factory=dict)
    """By round."""
    cast_in: Count = 0
    """The last round in which they cast a spell."""
    readied_in: Count = 0
    """The last round in which a change of weapon rerolled their initiative."""
    group: FighterId | None = None
    """For foes that share one initiative and one turn, the first of them."""
    last_attacker: Annotated[FighterId | None, HABIT] = None
    removed: bool = False
    """Whether the DM took them out of the fight. One whose joining was undone is inactive, but not removed."""

    @property
    def owner_id(self) -> int:
        return self.who

    @property
    def turn(self) -> int:
        return self.group or self.who


class FightRequest(Request):
    name: Annotated[Name | None, Option("What to call it; a prepared encounter's name brings in its foes")] = None
    surprised: Annotated[Side | None, Option("The side that loses the first round")] = None


class MoraleRequest(Request):
    creature: Annotated[
        Several | None, Option("A foe, a kind of foe or names with commas (groups that have lost half, if left out)")
    ] = None
    bonus: Annotated[Bonus | None, Option("Points in a hundred that make them likelier to hold, or less likely")] = None


@dataclass(frozen=True)
class Participant:
    """A fighter together with their slot in the order."""

    who: Fighter
    slot: TurnSlot
    count: int
    """The initiative that places them."""


class Decision(Enum):
    """Why a fight may be ended."""

    FOES_GONE = auto()
    FOES_CHARMED = auto()
    FOES_HELPLESS = auto()
    PARTY_DOWN = auto()
    PARTY_HELPLESS = auto()

    @property
    def leaves_targets(self) -> bool:
        """The helpless can still be attacked and may recover, so turns are called as usual."""
        return self in (Decision.FOES_HELPLESS, Decision.PARTY_HELPLESS)


@dataclass(frozen=True)
class Tracker:
    fight: Fight
    order: list[Participant]
    fallen: list[Fighter]
    clock: int
    effects: list[RunningEffect]
    revealed_acs: Mapping[int, int]
    up: Collection[int]
    acted: Collection[int]
    """Those whose turn in this round is over."""
    decision: Decision | None


@dataclass(frozen=True)
class Secrets:
    """For the DM's eyes alone."""

    fight: Fight
    foes: list[Foe]
    party: list[tuple[Character, ArmourClass | None]]
    notes: Sequence[str] = ()
    """Plain sentences about what was just added or changed."""


@dataclass(frozen=True)
class Readied:
    action: Action
    place: Participant | None
    """None where nothing was rerolled."""


@dataclass(frozen=True)
class HopelessWeapon:
    """A weapon in hand that misses AC 10 on a 20. The target's own AC has no part in it, as that may be hidden."""

    held: Weapon
    best: Weapon
    """The carried weapon that is likeliest to hit, which may be the same one."""
    best_needs: int
    """The face on which that one hits AC 10. It is over 20 if none does."""
    teaches: bool


@dataclass(frozen=True)
class TurnCall:
    fight: Fight
    up: list[Fighter]
    """One character or foe, the foes of a group, or nobody."""
    user_id: int
    new_round: bool
    target: Fighter | None = None
    """Whom one tap would attack. For a group, that is the first of several."""
    attacks_left: int = 0
    needs_depth: bool = False
    resumed: bool = False
    """Whether the turn was called before, and is called again because its buttons are out of date."""
    decision: Decision | None = None
    hopeless: HopelessWeapon | None = None
    leaves_the_rear: bool = False
    """Whether one tap would bring someone out of the rear."""

    @property
    def button_target(self) -> int | None:
        """The id that its Attack button holds, if it has one. That is 0 for a group, who each choose their own."""
        if self.target is None or self.needs_depth:
            return None
        return 0 if len(self.up) > 1 else self.target.id


@dataclass(frozen=True)
class PostedTracker:
    fight: Fight
    reply: Reply
    place: tuple[int, int] | None
    """The channel and the message that show it, if any does yet."""


def name_of_turn(up: Sequence[Fighter]) -> str:
    """The name of one, or of a group by its kind: "The sharks"."""
    first = up[0]
    return f"The {plural(first.kind).lower()}" if len(up) > 1 else first.name


def is_up_sentence(up: Sequence[Fighter]) -> str:
    return f"{name_of_turn(up)} {'are' if len(up) > 1 else 'is'} up" if up else "Nobody is up"
