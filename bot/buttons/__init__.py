"""Buttons, menus and the paste box. Each carries all it needs in its id, so it outlives a restart."""
