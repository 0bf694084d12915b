"""What the import of a party would do."""

from dataclasses import dataclass
from typing import NamedTuple


class ImportChange(NamedTuple):
    """What an import does to one character."""

    name: str
    is_new: bool
    figures: list[str]
    """Each begins with its column."""


@dataclass(frozen=True)
class PartyPreview:
    draft_id: int
    changes: list[ImportChange]
    notes: list[str]
