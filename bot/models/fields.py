"""Validated option types, and the base of every request."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from bot.errors import InvalidOption
from bot.models import limits
from bot.names import fold, tidy
from rules import Dice, parse_strength


class Request(BaseModel):
    """None means that an option was not given; 0 and False are real values."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, **options: Any) -> Self:
        try:
            return cls.model_validate({name: value for name, value in options.items() if value is not None})
        except ValidationError as invalid:
            error = invalid.errors()[0]
            problem = error["msg"].removeprefix("Value error, ").rstrip(".")
            raise InvalidOption(str(error["loc"][0]).removeprefix("character_"), f"{problem}.") from None

    def given(self, *leaving_out: str) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None and name not in leaving_out}


def between(lowest: int, highest: int) -> AfterValidator:
    def check(value: int) -> int:
        if not lowest <= value <= highest:
            raise ValueError(f"use a number from {lowest} to {highest}")
        return value

    return AfterValidator(check)


def text_of(longest: int) -> AfterValidator:
    def check(value: str) -> str:
        line = tidy(value)
        if not fold(line) or len(line) > longest:
            raise ValueError(f"use 1 to {longest} characters")
        return line

    return AfterValidator(check)


def _from_range(text: str) -> str:
    """Old stat blocks write 2d4 as 2-8, and 1d6+1 as 2-7."""
    match = re.fullmatch(r"([1-9][0-9]?) ?- ?([0-9]{1,3})", fold(text))
    low, high = map(int, match.groups()) if match else (0, 0)
    if low >= high:
        return text
    return f"1d{high - low + 1}+{low - 1}" if high % low else f"{low}d{high // low}"


def parse_damage(text: str) -> Dice:
    dice = Dice(_from_range(text))
    if not 0 < dice.highest <= limits.DAMAGE or dice.lowest < -limits.DAMAGE:
        raise ValueError(f"the most that damage can roll must be from 1 to {limits.DAMAGE}")
    return dice


Name = Annotated[str, text_of(limits.NAME_LENGTH)]
Typed = Annotated[str, text_of(100)]
"""A name to be looked up. It is longer than a name, since autocomplete may send its label."""
Reason = Annotated[str, text_of(limits.REASON_LENGTH)]
AnyDice = Annotated[Dice, BeforeValidator(Dice)]
DamageDice = Annotated[Dice, BeforeValidator(parse_damage)]
Strength = Annotated[str, AfterValidator(parse_strength)]
AC = Annotated[int, between(-30, 30)]
Thac0 = Annotated[int, between(-20, 40)]
HitPoints = Annotated[int, between(1, 9999)]
Bonus = Annotated[int, between(-50, 50)]
Swings = Annotated[int, between(0, limits.SWINGS)]
Number = Annotated[int, between(1, 999_999_999)]
DiscordId = Annotated[int, between(1, 2**63 - 1)]

Position = Literal["water", "dry", "away"]
InitiativeRule = Literal["once", "each_round"]
Credit = Literal["anywhere", "fights"]
TableDice = Literal["anyone", "dm"]
