"""All SQL."""

from bot.store.campaign import Campaign
from bot.store.database import Store

__all__ = ["Campaign", "Store"]
