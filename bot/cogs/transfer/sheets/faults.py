"""Where in a sheet something is wrong, and what."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import Refusal
from bot.words import clip, tidy

_MOST_FAULTS = 200
_ROOM_FOR_EXPLANATIONS = 2300
"""In characters. The rest of a message is kept for the places of the faults that are not explained."""


def letters(column: int) -> str:
    """Return a column's letters: 1 is A, and 27 is AA."""
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("A") + last)


class Fault(NamedTuple):
    row: int
    column: int
    place: str
    problem: str

    @property
    def address(self) -> str:
        return (
            f"{letters(self.column)}{self.row}" if self.row and self.column else self.place[0].lower() + self.place[1:]
        )


@dataclass(frozen=True)
class Place:
    """One character's row, column or pasted line."""

    kind: str
    number: int
    headings: Mapping[str, tuple[int, str]] = field(default_factory=dict)
    """The position of each of our columns, and its heading as the user wrote it."""

    def __str__(self) -> str:
        return f"{self.kind} {letters(self.number) if self.kind == 'Column' else self.number}"

    @property
    def in_a_sentence(self) -> str:
        return self.kind.lower() + str(self).removeprefix(self.kind)

    def fault(self, column: str, problem: str) -> Fault:
        across, heading = self.headings.get(column, (0, ""))
        row, at = (across, self.number) if self.kind == "Column" else (self.number, across)
        place = f"Row {row}, column {letters(at)} ({clip(tidy(heading), 30)})" if across else str(self)
        return Fault(row, at, place, problem)


class Faults:
    """The faults of a sheet, gathered so that all can be mended in one go. Too many end the reading at once."""

    def __init__(self, earlier: tuple[Fault, ...] = (), room: int = _MOST_FAULTS) -> None:
        self.found = list(earlier)
        self._most = min(len(earlier) + room, _MOST_FAULTS)

    def add(self, where: Place, column: str, problem: str) -> None:
        self.found.append(where.fault(column, problem))
        if len(self.found) >= self._most:
            self.refuse_if_any("The rest was not checked.")

    def refuse_if_any(self, *closing: str) -> None:
        if not self.found:
            return
        lines, others, room = ["Nothing was imported."], [], _ROOM_FOR_EXPLANATIONS
        for fault in sorted(self.found, key=lambda fault: (fault.row, fault.column)):
            line = f"{fault.place}: {fault.problem}"
            room -= len(line)
            if room >= 0:
                lines.append(line)
            else:
                others.append(fault.address)
        if others:
            lines.append(f"There are also faults in {', '.join(dict.fromkeys(others))}.")
        raise Refusal("\n".join([*lines, *closing]))
