"""The old home of the request of /fight add."""

from bot.cogs.foes.figures import FoeRequest

__all__ = ["FoeRequest"]
