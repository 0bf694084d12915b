"""A command that could mean two things, and the question that is asked about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.errors import Refusal
from bot.models.option_types import Request


class TwoReadings(Refusal):
    """Each answer is a button's label, and the command that it means."""

    def __init__(self, message: str, answers: Mapping[str, Request]) -> None:
        super().__init__(message)
        self.answers = answers


@dataclass(frozen=True)
class Question:
    """Nothing has been done. The draft holds the command that each label stands for."""

    text: str
    draft_id: int
    labels: Sequence[str]
