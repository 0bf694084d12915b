"""The private panel behind My turn."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.models.fights import Fight, Fighter

MOST_BONUS = 10
MOST_PICKED = 20
"""Targets that are picked are on every page of their menu, and must leave room for others."""
_BONUS_OFFSET = 50
# These stand in a menu for a whole side. No record has such an id.
PARTY = 2**50
FOES = PARTY + 1
MORE = FOES + 1
"""With a place in the list added, this stands for the page of targets that begins there."""


class PanelState(NamedTuple):
    """All that has been picked. Each control carries it in its id. 0 leaves a choice to habit."""

    fight_id: int
    actor: int = 0
    target: int = 0
    means: int = 0
    """The `key_of` a weapon or a spell."""
    bonus: int = 0
    depth: int = 0
    round: int = 0
    """The round whose turn the panel was drawn to spend, or 0 if the actor had already had theirs."""
    target_picked: int = 0
    """How many targets were picked from their menu, or 0 if `target` is only the usual one."""
    others: tuple[int, ...] = ()
    """The targets after the first. An id has no room for them, so they are read from the menu that shows them."""

    @property
    def targets(self) -> tuple[int, ...]:
        return (self.target, *self.others) if self.target else ()

    def aimed_at(self, targets: Sequence[int]) -> "PanelState":
        return self._replace(target=targets[0] if targets else 0, others=tuple(targets[1:]), target_picked=len(targets))

    def numbers(self) -> list[int]:
        """An id has no room for a minus sign."""
        return list(self._replace(bonus=self.bonus + _BONUS_OFFSET)[:-1])

    @classmethod
    def from_numbers(cls, *numbers: int) -> "PanelState":
        state = cls._make((*numbers, *cls(0)[len(numbers) :]))
        return state._replace(bonus=state.bonus - _BONUS_OFFSET)


def key_of(kind: Literal["weapon", "spell"], name: str) -> int:
    """Unlike a place in a list, it still means the same after the sheet has changed."""
    return zlib.crc32(f"{kind} {name}".encode()) or 1


@dataclass(frozen=True)
class Panel:
    state: PanelState
    """With every choice filled in."""
    token: int
    """Changes whenever the panel is drawn, so that its Attack or Cast button works once."""
    actors: list[Fighter]
    actor: Fighter
    targets: list[Fighter]
    sides: list[int]
    """Those of `PARTY` and `FOES` that the spell can reach whole."""
    reach: int | None
    """How many targets can be picked, or None for any number."""
    weapons: dict[int, str]
    spells: dict[int, str]
    needs_no_target: bool
    """Whether the chosen spell is one that the bot only announces."""
    asks_depth: bool
    attacks: int
    ends_turn: Fight | None
    notes: list[str]
    """Plain sentences about a foe's powers."""
    page: int | None = None
    """The place in a long list of targets from which they are shown, if the page was turned."""

    @property
    def spell(self) -> str | None:
        return self.spells.get(self.state.means)
