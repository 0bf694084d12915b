"""The options of /character weapon."""

from typing import Annotated

from bot.models import limits
from bot.models.option_types import CHARACTER, Option, Request, Typed, between
from bot.models.weapon_text import Figures, read_damage, read_second_bonus
from bot.names import fold
from rules import Kind


def _read_against(text: str) -> Figures:
    return {"against": None if fold(text) == "none" else read_second_bonus(text)}


class WeaponRequest(Request):
    weapon: Annotated[Typed, Option("From the catalogue, or a new name with speed, kind and damage")]
    character: Annotated[Typed | None, Option(CHARACTER)] = None
    magic: Annotated[int | None, between(*limits.MAGIC), Option("Its magical bonus")] = None
    specialised: Annotated[bool | None, Option("Specialised: +1 to hit and +2 damage")] = None
    speed: Annotated[int | None, between(*limits.SPEED), Option("Its speed factor")] = None
    kind: Annotated[Kind | None, Option("How it moves through the water")] = None
    damage: Annotated[
        Figures | None, Option("Such as 1d8, or 1d6+1/3d4 with the second against large foes", read=read_damage)
    ] = None
    drop: Annotated[bool, Option("Stop carrying it")] = False
    missile: Annotated[bool | None, Option("It shoots, and so takes Dexterity instead of Strength")] = None
    against: Annotated[
        Figures | None,
        Option("Its bonus against one kind of foe, such as sahuagin +3; none takes it off", read=_read_against),
    ] = None

    def figures(self) -> Figures:
        plain = self.given("weapon", "character", "drop", "damage", "against")
        return plain | (self.damage or {}) | (self.against or {})
