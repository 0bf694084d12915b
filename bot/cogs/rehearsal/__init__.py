"""Rehearsals, and wandering encounters."""
