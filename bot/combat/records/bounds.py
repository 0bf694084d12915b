"""What a stored field may hold, declared on the field with `Annotated`.

Only an import checks these, by passing `References` as pydantic's context. The game's own records are trusted.
`limited` gives a limit to every field that declares none, as those of the `rules` dataclasses cannot.
"""

import re
from collections.abc import Callable, Sized
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationInfo

from bot import limits


class References(list[tuple[int, tuple[str, ...]]]):
    """Gathers each id that a value holds, with the kinds of thing that it may be."""


AN_ACTION = ("action",)
FIGHTERS = ("character", "foe")

_USUAL_LIMITS = {
    "int": {"ge": -limits.LARGEST, "le": limits.LARGEST},
    "str": {"max_length": limits.STORED_TEXT},
    "tuple": {"max_length": limits.STORED_ITEMS},
    "dict": {"max_length": limits.STORED_ITEMS},
}


def limited(schema: Any, parent: object = None) -> Any:
    """Return a copy of a pydantic core schema in which every text, list and number has a limit."""
    if isinstance(schema, list):
        return [limited(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kind = str(schema.get("type"))
    # A number with a check of its own may be an id, and those run higher than any count.
    usual = {} if (parent, kind) == ("function-after", "int") else _USUAL_LIMITS.get(kind, {})
    return usual | {key: value if key == "default" else limited(value, kind) for key, value in schema.items()}


def on_import(check: Callable[[Any], object]) -> AfterValidator:
    """Return a validator that only an import runs. `check` raises a `ValueError` to follow the field's name."""

    def validate(value: Any, info: ValidationInfo) -> Any:
        if isinstance(info.context, References):
            check(value)
        return value

    return AfterValidator(validate)


def require_within(value: int, lowest: int, highest: int, part: str = "") -> None:
    if not lowest <= value <= highest:
        raise ValueError(f"{part} should be from {lowest} to {highest}".lstrip())


def within(lowest: int, highest: int) -> AfterValidator:
    return on_import(lambda value: require_within(value, lowest, highest))


def holding(fewest: int, most: int) -> AfterValidator:
    def check(items: Sized) -> None:
        if not fewest <= len(items) <= most:
            raise ValueError(f"should list from {fewest} to {most}")

    return on_import(check)


def require_one_line(text: str, longest: int) -> None:
    if len(text) > longest or re.search(r"[\n\r\0]", text) or not text.strip():
        raise ValueError(f"should be one line of 1 to {longest} characters")


def spelled_by(tidy: Callable[[str], str]) -> AfterValidator:
    def check(text: str) -> None:
        if tidy(text) != text:
            raise ValueError(f"should be written as {tidy(text)}")

    return on_import(check)


def refers_to(*kinds: str) -> AfterValidator:
    def note(value: int, info: ValidationInfo) -> int:
        if isinstance(info.context, References):
            info.context.append((value, kinds))
        return value

    return AfterValidator(note)


Title = Annotated[str, on_import(lambda text: require_one_line(text, limits.CHOICE_LENGTH))]
"""A name as it is kept. That can be longer than a typed one, since a foe's gains a number."""
Line = Annotated[str, on_import(lambda text: require_one_line(text, limits.NAMES_LENGTH))]
Note = Annotated[str, Field(max_length=limits.NOTE_LENGTH)]
Count = Annotated[int, within(0, limits.LARGEST)]
ArmourFigure = Annotated[int, within(*limits.AC)]
Thac0Figure = Annotated[int, within(*limits.THAC0)]
# A foe's hit points can be rolled from dice, which may come to more than can be typed.
HitPointTotal = Annotated[int, within(1, 1_000_000)]
UserId = Annotated[int, within(0, 2**63 - 1)]
ActionNumber = Annotated[int, refers_to(*AN_ACTION)]
CharacterId = Annotated[int, refers_to("character")]
FighterId = Annotated[int, refers_to(*FIGHTERS)]
FightId = Annotated[int, refers_to("fight")]
