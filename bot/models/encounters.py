"""Foes that are ready to enter a fight, and the encounters in which they wait."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from bot.models import limits
from bot.models.bounds import HitPointTotal, Title, holding
from bot.models.foes import Foe, Placed
from bot.models.option_types import Name, Option, Request, between
from bot.models.records import Record, fields_of
from bot.names import find_whole_name, fold
from rules import Dice, Roller

PREPARED = " (prepared)"
"""Tells an encounter from a creature or a character of the same name."""


class FoeGroup(Placed):
    """What one /fight add describes: foes that differ only in their hit points."""

    creature: Title
    hit_points: Annotated[tuple[HitPointTotal, ...], holding(1, limits.FOES_IN_A_FIGHT)]
    """One total for each foe."""
    apart: bool = False

    @property
    def true_kind(self) -> str:
        return self.creature

    @property
    def title(self) -> str:
        return self.creature if len(self.hit_points) == 1 else f"{len(self.hit_points)} × {self.creature}"

    def foe(self, *, fight_id: int, name: str, hp: int) -> Foe:
        shared = {field: getattr(self, field) for field in fields_of(Placed)}
        return Foe(fight_id=fight_id, name=name, hp=hp, creature=self.creature, **shared)

    def hit_points_for_a_play(self, dice: Roller) -> Sequence[int]:
        return self.hit_points


class UnrolledGroup(FoeGroup):
    """Foes that were typed for a rehearsal, and are never stored. Its `hit_points` are only the highest possible."""

    count: Dice
    each: Dice | None
    """What each foe rolls for hit points. None where they were typed."""

    @property
    def title(self) -> str:
        return self.creature if len(self.hit_points) == 1 else f"{self.count} × {self.creature}"

    def hit_points_for_a_play(self, dice: Roller) -> Sequence[int]:
        count = self.count.total(self.count.roll(dice))
        if self.each is None:
            return self.hit_points[:count]
        return [max(1, self.each.total(self.each.roll(dice))) for _ in range(count)]


class PreparedGroup(Record):
    """An encounter is all the groups that bear its name, so that each can be undone without the others."""

    KIND = "prepared"
    MOST = limits.ENCOUNTERS * limits.GROUPS_IN_AN_ENCOUNTER

    encounter: Title
    foes: FoeGroup


@dataclass(frozen=True)
class Encounter:
    name: str
    groups: list[PreparedGroup]

    @property
    def size(self) -> int:
        return sum(len(group.foes.hit_points) for group in self.groups)


def gathered(groups: Iterable[PreparedGroup]) -> dict[str, Encounter]:
    """The encounters that these groups make up, by name."""
    found: dict[str, Encounter] = {}
    for group in groups:
        found.setdefault(fold(group.encounter), Encounter(group.encounter, [])).groups.append(group)
    return {encounter.name: encounter for encounter in found.values()}


def find_encounter(typed: str, encounters: Mapping[str, Encounter]) -> Encounter | None:
    """By its whole name, with or without `PREPARED` after it."""
    return find_whole_name(typed, encounters) or find_whole_name(fold(typed).removesuffix(PREPARED), encounters)


@dataclass(frozen=True)
class Prepared:
    """For the DM's eyes alone."""

    encounters: list[Encounter]
    notes: Sequence[str] = ()
    changed: Sequence[PreparedGroup] | None = None
    """After a change, only these groups have their powers shown. None shows those of all."""


class WanderRequest(Request):
    hd: Annotated[int | None, between(1, 99), Option("The most hit dice that they may have")] = None
    encounter: Annotated[Name | None, Option("What to prepare them as (Wandering, if left out)")] = None


@dataclass(frozen=True)
class Wanderers:
    """A wandering encounter that has just been rolled, and the `hd` that it was rolled with."""

    group: PreparedGroup
    hd: int | None
    notes: Sequence[str]
