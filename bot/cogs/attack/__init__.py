"""/attack, its card and its Why?."""
