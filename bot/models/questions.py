"""A command that could mean two things, and the question that is asked about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from bot.errors import Refusal

Answers = Mapping[str, Any]
Span = Literal["turn", "fight", "campaign"]

UNARMOURED = (19, 20)
"""An ascending AC is one of these less the descending one, depending on its publisher."""


class TwoReadings(Refusal):
    """Any game function may raise this. It is shown in private, with a button for each of the `answers`.

    A button runs the command or the control again with what its answer settles, which must be fit for JSON. A key that
    names an option takes that option's place, and every key is in `Caller.answers`. The buttons stop working when the
    turn or the fight that the question `holds_for` is over.
    """

    def __init__(self, message: str, answers: Mapping[str, Answers], holds_for: Span = "fight") -> None:
        super().__init__(message)
        self.answers = answers
        self.holds_for = holds_for


@dataclass(frozen=True)
class Errand:
    """A command or a press, with all that is needed to run it again."""

    name: str
    """A command's, with its slash, or a control's route."""
    numbers: Sequence[int] = ()
    options: Answers = field(default_factory=dict)
    mentioned: Mapping[int, str] = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    first_question: int | None = None
    """However many questions follow from one command, it is done only once."""
    holds_for: Span = "campaign"
    asked_in: str = ""


@dataclass(frozen=True)
class Question:
    """Nothing has been done. The draft holds what each label stands for."""

    text: str
    draft_id: int
    labels: Sequence[str]
