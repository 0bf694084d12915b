"""Checking the kind of foe that a weapon's second bonus names."""

from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property, lru_cache

from bot.errors import Refusal
from bot.game import bestiary, permissions
from bot.game.table import Table
from bot.models.kinds import TYPES, is_of_kind
from bot.names import fold, in_quotation_marks, quoted, singulars
from rules import SecondBonus, Weapon

_SLIP = 0.8


@lru_cache(maxsize=256)
def is_built_in(kind: str) -> bool:
    """Whether every campaign knows it."""
    return is_of_kind(kind, [*TYPES, *bestiary.entries()])


class FoeKinds:
    """Those that the caller may know of, for one command or one import."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._is_known: dict[str, bool] = {}

    @cached_property
    def _own(self) -> list[str]:
        """The DM's creatures and a renamed foe's true kind are secrets, so a player has only the trackers' names."""
        foes = [foe for fight in self._table.fights for foe in self._table.foes(fight)]
        if not permissions.is_dm(self._table):
            return list({foe.kind for foe in foes})
        creatures = [each for each in bestiary.creatures(self._table).values() if each.id]
        return list({kind for each in (*creatures, *foes) for kind in each.kinds})

    @cached_property
    def _to_suggest(self) -> set[str]:
        names = {fold(name).partition(" (")[0] for name in (*TYPES, *bestiary.entries(), *self._own)}
        return names | {word for name in names for word in name.split() if len(word) > 4}

    def _knows(self, kind: str) -> bool:
        if kind not in self._is_known:
            self._is_known[kind] = is_built_in(kind) or is_of_kind(kind, self._own)
        return self._is_known[kind]

    def _meant(self, kind: str) -> str | None:
        """A slip seldom adds or drops much, and a short word is close to too many: an orc is no orca."""
        for typed in (fold(kind), *sorted(singulars(fold(kind)))):
            alike = [name for name in self._to_suggest if len(typed) > 3 and abs(len(name) - len(typed)) <= 1]
            if close := get_close_matches(typed, alike, 1, _SLIP):
                return close[0]
        return None

    def checked(self, against: SecondBonus, notes: list[str]) -> SecondBonus:
        """A likely slip is refused, unless it is in quotation marks. A new kind is kept, with a note."""
        kind = in_quotation_marks(against.foe) or against.foe
        if not self._knows(kind):
            if kind == against.foe and (meant := self._meant(kind)):
                raise Refusal(
                    f"I know no kind of foe called {quoted(kind)}. Did you mean {meant}? "
                    "To keep it as you typed it, put it in quotation marks."
                )
            how = "that bonus counts against any foe with that in its name"
            notes.append(f"I know no kind of foe called {quoted(kind)}, so {how}.")
        return replace(against, foe=kind)


def checked_routine(table: Table, routine: tuple[Weapon, ...], notes: list[str]) -> tuple[Weapon, ...]:
    kinds = FoeKinds(table)
    bonuses = dict.fromkeys(weapon.against for weapon in routine if weapon.against)
    checked = {against: kinds.checked(against, notes) for against in bonuses}
    return tuple(replace(weapon, against=checked[weapon.against]) if weapon.against else weapon for weapon in routine)
