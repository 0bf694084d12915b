"""All that the engine can see: the records, the dice, and the fight in hand."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bot.combat.memo import Memo
from bot.models.characters import Character
from bot.models.effects import BorneEffect
from bot.models.fights import Fight, Fighter, Participant
from bot.models.foes import Foe
from bot.models.record_set import R, RecordSet
from bot.models.resolutions import TargetResult
from bot.models.settings import Setup
from rules import Power, Roller


@dataclass
class Happenings:
    """What an action set off in passing."""

    joined: list[Participant] = field(default_factory=list)
    passed_over: list[tuple[Fighter, str]] = field(default_factory=list)
    """Each with what stopped them."""
    at_turn_start: list[tuple[str, TargetResult]] = field(default_factory=list)
    """What each effect did as its bearer's turn began."""
    running_out: list[BorneEffect] = field(default_factory=list)
    effects_begun: list[BorneEffect] = field(default_factory=list)
    reminders: list[tuple[Fighter, Power]] = field(default_factory=list)
    afflicted: set[tuple[int, str]] = field(default_factory=set)
    """Who has succumbed to what in this action, so that further hits bring no further saves."""
    someone_fell: bool = False
    morale_checked: set[str] = field(default_factory=set)
    """The kinds of foe that have just checked it, and so are not offered another check."""
    moving_on: set[int] = field(default_factory=set)
    """The fights in which someone else is to be called, in a new round if need be."""


class Seating(NamedTuple):
    """A fight's slots that are in use, in the order of initiative. It is sorted again only when `basis` changes."""

    basis: object
    places: list[Participant]
    by_turn: dict[int, list[Participant]]


class Scene:
    def __init__(self, records: RecordSet, dice: Roller, memo: Memo | None = None) -> None:
        self.memo = memo or Memo()
        self.seatings: dict[int, Seating] = {}
        self.records = records
        self.dice = dice
        self.happened = Happenings()

    @cached_property
    def action_number(self) -> int:
        """What an effect that begins now is dated by."""
        return 0

    @cached_property
    def setup(self) -> Setup:
        return next(iter(self.records.all(Setup)), None) or Setup()

    def setup_to_change(self) -> Setup:
        """The defaults are not stored until something departs from them."""
        return self.setup if self.setup.id else self.records.add(self.setup, permanent=True)

    def get(self, kind: type[R], record_id: int | None) -> R | None:
        record = None if record_id is None else self.records.get(record_id)
        return record if isinstance(record, kind) else None

    def fighter(self, record_id: int | None) -> Fighter | None:
        record = None if record_id is None else self.records.get(record_id)
        return record if isinstance(record, Fighter) else None

    @property
    def characters(self) -> list[Character]:
        return self.records.all(Character)

    @property
    def fights(self) -> list[Fight]:
        return self.records.all(Fight)

    @property
    def fight(self) -> Fight | None:
        """The one in which actions are taken."""
        for fight in self.records.held(Fight):
            if fight.active:
                return fight
        return None

    def foes(self, fight: Fight | None) -> list[Foe]:
        """The dead included."""
        return self.records.all(Foe, fight.id) if fight else []

    def everyone(self, fight: Fight | None) -> list[Fighter]:
        """The fight's foes, and then the whole party."""
        return [*self.foes(fight), *self.characters]
