"""Casting spells, and the spells that a campaign knows."""
