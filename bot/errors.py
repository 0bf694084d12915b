"""Errors that people are meant to read."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

T = TypeVar("T")
S = TypeVar("S")

Answers = Mapping[str, Any]
Span = Literal["turn", "fight", "campaign"]


class Refusal(Exception):
    """An error that is shown privately to the caller, after all that they asked for has been rolled back.

    The message is plain text. It is escaped as a whole, so it can quote anything that was typed.
    """


class InvalidOption(Refusal):
    def __init__(self, option: str, problem: str) -> None:
        super().__init__(f"{option}: {problem}")
        self.option = option
        self.problem = problem


class NeedsTarget(Refusal):
    """A refusal that, in a fight, comes with a button that opens the list of targets."""

    def __init__(self, message: str, fight_id: int | None) -> None:
        super().__init__(message)
        self.fight_id = fight_id


class StorageFailure(Refusal):
    """The database could not be used. Unlike other refusals, it is logged for the host."""


class Fatal(Exception):
    """Ends the `sealegs` command with one line and a non-zero status."""


def problem(error: ValueError) -> str:
    message = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
    return message.removeprefix("Value error, ").rstrip(".") + "."


def parsed(option: str, read: Callable[[S], T], typed: S | None) -> T | None:
    """Reads an option, if it was given. A `ValueError` becomes a refusal that names the option."""
    try:
        return None if typed is None else read(typed)
    except ValueError as error:
        raise InvalidOption(option, problem(error)) from None


class Ambiguity(Refusal):
    """Asks the caller in private which of several things they meant, with a button for each of the `answers`.

    A button runs the command or the control again with what its answer settles, which must be fit for JSON. A key that
    names an option takes that option's place, and every key is in `Caller.answers`. The buttons stop working when the
    turn or the fight that the question `holds_for` is over.
    """

    def __init__(self, message: str, answers: Mapping[str, Answers], holds_for: Span = "fight") -> None:
        super().__init__(message)
        self.answers = answers
        self.holds_for = holds_for
