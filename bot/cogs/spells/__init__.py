"""/cast."""
