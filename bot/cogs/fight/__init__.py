"""A running fight: its tracker, the call to whoever is up, and the panel."""
