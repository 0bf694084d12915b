"""The one way out: deferral, privacy, mentions, limits and errors."""

from bot.game.transactions import GameAccess
from bot.render.reply import Audience
from bot.respond.answering import Outcome, answer, arrange, change, recall, refuse, show, show_at_length
from bot.respond.gate import Heavy
from bot.respond.running_bot import Host, Interaction, note_errand

__all__ = [
    "Audience",
    "GameAccess",
    "Heavy",
    "Host",
    "Interaction",
    "Outcome",
    "answer",
    "arrange",
    "change",
    "note_errand",
    "recall",
    "refuse",
    "show",
    "show_at_length",
]
