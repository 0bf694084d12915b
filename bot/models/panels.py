"""The private panel behind My turn."""

import zlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.models.fights import Fight, Fighter

MOST_BONUS = 10
_BONUS_OFFSET = 50
# These stand in a menu for a whole side. No record has such an id.
PARTY = 2**50
FOES = PARTY + 1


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
    """1 if the target was picked from its menu, and is not only the usual one."""

    def numbers(self) -> list[int]:
        """An id has no room for a minus sign."""
        return list(self._replace(bonus=self.bonus + _BONUS_OFFSET))

    @classmethod
    def from_numbers(cls, *numbers: int) -> "PanelState":
        state = cls(*numbers)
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
    """For a spell, the menu also offers each whole side."""
    weapons: dict[int, str]
    spells: dict[int, str]
    needs_no_target: bool
    """Whether the chosen spell is one that the bot only announces."""
    asks_depth: bool
    attacks: int
    ends_turn: Fight | None
    notes: list[str]
    """Plain sentences about a foe's powers."""

    @property
    def spell(self) -> str | None:
        return self.spells.get(self.state.means)
