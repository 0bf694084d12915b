"""Text into values: dice, weapons, routines, spells, powers and stat lines."""
