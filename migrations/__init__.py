"""Numbered SQL files, applied in order. A released one is never edited: add the next number."""

from importlib.resources import files


def scripts() -> list[str]:
    """Return the SQL of each migration. A database's version is how many of them it has had."""
    found = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".sql")), key=lambda f: f.name)
    return [file.read_text(encoding="utf-8") for file in found]
