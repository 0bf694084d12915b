"""A save, a spell, or harm or healing from elsewhere, as it was rolled against each of its targets."""

from dataclasses import dataclass
from typing import Annotated, Literal

from bot.models import limits
from bot.models.attacks import Health, Share
from bot.models.bounds import FighterId, Note, on_import
from bot.models.dice import read_dice
from bot.models.events import Event, What, phrase
from bot.models.option_types import D20, SEVERAL, Bonus, Option, ReasonOption, Request, Several
from bot.names import fold
from rules import Dice, Roller, Save, SaveKind


@dataclass(frozen=True, slots=True)
class Amount:
    dice: Dice
    faces: tuple[int, ...]

    @classmethod
    def rolled(cls, dice: Dice, roller: Roller) -> "Amount":
        return cls(dice, dice.roll(roller))

    @property
    def total(self) -> int:
        return max(0, self.dice.total(self.faces))


@dataclass(frozen=True, slots=True)
class TargetResult:
    target_id: FighterId
    name: str
    character: bool
    hidden: bool
    """Whether the figure of its save is kept from the players."""
    events: tuple[Event, ...] = ()
    health: Health | None = None

    def event(self, what: What) -> Event | None:
        return next((event for event in self.events if event.what == what), None)

    @property
    def save(self) -> Save | None:
        return event.save if (event := self.event(What.SAVE)) else None

    @property
    def damage(self) -> int | None:
        return event.amount if (event := self.event(What.DAMAGE)) else None

    @property
    def harm(self) -> Share:
        return Share.of_harm(self.events)

    @property
    def remark(self) -> str:
        return phrase(self.events)

    @property
    def saved(self) -> bool:
        return self.save is not None and self.save.saved

    @property
    def escaped(self) -> bool:
        return self.saved or any(event.what in (What.IMMUNE, What.RESISTED) for event in self.events)

    @property
    def verdict(self) -> str:
        if self.save is None:
            return self.name
        return f"{self.name} {'saves' if self.saved else 'fails to save'} against {self.save.kind}"


@dataclass(frozen=True, slots=True)
class Resolution:
    results: tuple[TargetResult, ...]
    amounts: tuple[Annotated[Amount, on_import(lambda amount: amount.total)], ...] = ()
    """One for all of its targets, or one for each missile."""
    heals: bool = False
    notes: tuple[Note, ...] = ()
    table_die: bool = False
    natural20: bool = False
    type: Literal["resolution"] = "resolution"

    def shares(self, caster_id: int | None = None) -> dict[int, Share]:
        """`caster_id` is the character, if any, who is credited with the damage to foes."""
        shares = {result.target_id: result.harm for result in self.results if result.character}
        if caster_id is not None:
            dealt = (result.harm.as_dealt() for result in self.results if not result.character)
            shares[caster_id] = sum(dealt, shares.get(caster_id, Share()))
        return shares


def parse_amount(text: str) -> Dice:
    dice = read_dice(text)
    if not 1 <= dice.highest <= limits.HIT_POINTS:
        raise ValueError(f"give dice or a number, which can come to between 1 and {limits.HIT_POINTS}")
    return dice


def _parse_healing(text: str) -> Dice | None:
    """None heals in full."""
    return None if fold(text) == "full" else parse_amount(text)


class SaveRequest(Request):
    kind: Annotated[
        SaveKind, Option("Poison covers paralysis and death; wand, rod and staff; petrification, polymorph")
    ]
    character: Annotated[
        Several | None, Option("Who saves (your default, if left out); the DM may name several, party or foes")
    ] = None
    bonus: Annotated[Bonus | None, Option("A situational bonus or penalty")] = None
    die: Annotated[D20 | None, Option("A d20 that you rolled at the table")] = None
    private: Annotated[bool | None, Option("Only you see it, and the DM in /history")] = None


class DamageRequest(Request):
    amount: Annotated[Dice, Option("Dice or a number, rolled once for all", read=parse_amount)]
    on: Annotated[Several, Option(SEVERAL)]
    save: Annotated[SaveKind | None, Option("A save that halves it")] = None
    reason: ReasonOption = None


class HealRequest(Request):
    amount: Annotated[Dice | None, Option("Dice, a number, or for the DM: full", read=_parse_healing)]
    on: Annotated[Several | None, Option(f"{SEVERAL} (me, if left out)")] = None
    reason: ReasonOption = None
