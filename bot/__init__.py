"""The Discord bot. This package is internal: only the `sealegs` command and `rules` are public."""
