"""The weapons column: `Trident +1 [specialised]; Coral blade [speed 4, slash, 1d8]`."""

import re

from bot.errors import InvalidOption
from bot.models import limits
from bot.models.option_types import parse_damage, parsed
from bot.models.weapons import Carried, WeaponRequest
from bot.names import fold, quoted
from rules import Kind

_UP_TO_A_SEPARATOR = re.compile(r"(?:[^;,\n\[]|\[[^\]]*\]?)+")
_WEAPON = re.compile(r"(?P<name>[^\[\]]+)(\[(?P<traits>[^\[\]]*)\])?")


def describe(weapon: Carried) -> str:
    traits = [
        "specialised" if weapon.specialised else None,
        None if weapon.speed is None else f"speed {weapon.speed}",
        weapon.kind,
        weapon.damage,
        "missile" if weapon.missile else None,
    ]
    listed = ", ".join(str(trait) for trait in traits if trait)
    return weapon.name + (f" {weapon.magic:+d}" if weapon.magic else "") + (f" [{listed}]" if listed else "")


def _trait(text: str) -> tuple[str, object]:
    if text in ("specialised", "specialized", "missile"):
        return text.replace("z", "s"), True
    if text in list(Kind):
        return "kind", text
    return ("speed", text.removeprefix("speed").strip()) if text.startswith("speed") else ("damage", text)


def _read_one(text: str) -> WeaponRequest:
    match = _WEAPON.fullmatch(text)
    if match is None:
        raise InvalidOption("weapons", f"write {quoted(text)} like Trident +1 [specialised].")
    listed = [_trait(fold(trait)) for trait in (match["traits"] or "").split(",") if trait.strip()]
    traits = dict(listed)
    if len(traits) < len(listed):
        raise InvalidOption("weapons", f"{quoted(text)} has two of one figure. Give one speed, kind and damage.")
    try:
        damage = parsed("damage", parse_damage, str(traits["damage"]) if "damage" in traits else None)
        return WeaponRequest.model_validate({**traits, "weapon": match["name"], "damage": damage})
    except InvalidOption as invalid:
        raise InvalidOption("weapons", f"in {quoted(text)}, {invalid}") from None


def read_weapons(cell: str) -> list[WeaponRequest]:
    parts = [part.strip() for part in _UP_TO_A_SEPARATOR.findall(cell) if part.strip()]
    if len(parts) > limits.WEAPONS_CARRIED:
        raise InvalidOption("weapons", f"a character carries at most {limits.WEAPONS_CARRIED}.")
    return [_read_one(part) for part in parts]
