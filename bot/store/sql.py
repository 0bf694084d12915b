"""Pieces of SQL that several modules' queries share."""

from bot.models.actions import ActionKind

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list of any length as one JSON parameter."""
UNDO_OR_REDO = f"('{ActionKind.UNDO}', '{ActionKind.REDO}')"
LARGEST_INTEGER = 2**63 - 1
"""Stands for no upper bound."""
