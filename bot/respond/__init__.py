"""The one way out: deferral, privacy, mentions, limits and errors."""

from bot.respond.delivery import Audience
from bot.respond.flow import DEFER_AFTER_SECONDS, Outcome, act, answer, look, suggest
from bot.respond.host import Host, Interaction

__all__ = ["DEFER_AFTER_SECONDS", "Audience", "Host", "Interaction", "Outcome", "act", "answer", "look", "suggest"]
