"""What the import of a party would do."""

from dataclasses import dataclass
from typing import NamedTuple


class ImportChange(NamedTuple):
    """What an import does to one character."""

    name: str
    is_new: bool
    figures: list[str]
    """Each begins with its column. They are for the history, so a changed list is given whole."""
    lines: list[str]
    """The same for the preview, where a changed list gives only what differs."""


@dataclass(frozen=True)
class PartyPreview:
    draft_id: int
    changes: list[ImportChange]
    notes: list[str]
