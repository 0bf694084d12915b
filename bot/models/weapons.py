"""A weapon on a character's sheet."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import rules
from bot.models import limits
from bot.models.bounds import Title, on_import, require_one_line, require_within, within
from bot.models.fighters import CATALOGUE
from rules import Dice, Kind, SecondBonus, Use, Weapon


def _check_second_bonus(against: SecondBonus) -> None:
    require_one_line(against.foe, limits.NAME_LENGTH)
    require_within(against.magic, *limits.MAGIC, "magic")


@dataclass(frozen=True, kw_only=True)
class Carried:
    """A weapon on a sheet. Figures left as None come from the catalogue."""

    name: Title
    magic: Annotated[int, within(*limits.MAGIC)] = 0
    specialised: bool = False
    speed: Annotated[int, within(*limits.SPEED)] | None = None
    kind: Kind | None = None
    damage: Dice | None = None
    damage_large: Dice | None = None
    """Against large foes, where that is not `damage`."""
    missile: bool = False
    against: Annotated[SecondBonus, on_import(_check_second_bonus)] | None = None

    @cached_property
    def weapon(self) -> Weapon:
        listed = CATALOGUE.get(self.name, CATALOGUE[rules.FISTS])
        return Weapon(
            self.name,
            listed.speed if self.speed is None else self.speed,
            self.kind or listed.kind,
            self.damage or listed.damage,
            self.damage_large or self.damage or listed.damage_large,
            Use.MISSILE if self.missile else listed.use,
            self.magic,
            self.specialised,
            self.against,
        )
