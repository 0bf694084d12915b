"""The DM's corrections: undo, redo, fix and tallies."""
