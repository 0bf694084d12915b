"""Errors that people are meant to read."""


class Refusal(Exception):
    """Shown privately to whoever asked, after everything they asked for has been rolled back.

    The message is plain text. It is escaped as a whole, so it can quote anything that was typed.
    """


class InvalidOption(Refusal):
    def __init__(self, option: str, problem: str) -> None:
        super().__init__(f"{option}: {problem}")
        self.option = option
        self.problem = problem


class NeedsTarget(Refusal):
    """In a fight, the refusal comes with a button that opens the list of targets."""

    def __init__(self, message: str, fight_id: int | None) -> None:
        super().__init__(message)
        self.fight_id = fight_id


class StorageFailure(Refusal):
    """The database could not be used. Unlike other refusals, it is logged for the host."""


class Fatal(Exception):
    """Ends the `sealegs` command with one line and a non-zero status."""
