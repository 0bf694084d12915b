"""Slash commands. Each parses its options, calls the game, and hands the result to `respond`."""
