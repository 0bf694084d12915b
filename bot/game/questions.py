"""A command that waits for its typist to press one of two buttons. It is stored, so it outlives a restart."""

import json
from typing import TypeVar

from bot.errors import Refusal
from bot.game import journal
from bot.game.table import Table
from bot.models.campaigns import Draft
from bot.models.option_types import Request
from bot.models.questions import Question, TwoReadings

R = TypeVar("R", bound=Request)


def _asked_in(table: Table) -> str:
    return f"fight {table.fight.id if table.fight else 0}"


def ask(table: Table, doubt: TwoReadings) -> Question:
    draft_id, commands = table.caller.interaction_id, [each.model_dump(mode="json") for each in doubt.answers.values()]
    table.campaign.save_draft(draft_id, Draft(json.dumps(commands), None, _asked_in(table)))
    return Question(str(doubt), draft_id, list(doubt.answers))


def answered(table: Table, draft_id: int, choice: int, kind: type[R], command: str) -> R:
    """The request that a button stands for. Only one of a question's buttons works, and only once."""
    journal.once(table, f"answer:{draft_id}", "That has already been answered, as #{number}.")
    if (draft := table.campaign.draft(draft_id)) is None:
        raise Refusal(f"That question is too old. Give {command} again.")
    request = kind.model_validate(json.loads(draft.text)[choice])
    # Foes who are prepared for later belong to no fight.
    if not getattr(request, "encounter", None) and draft.shown != _asked_in(table):
        raise Refusal(f"That was asked in a fight which is over, or before this one began. Give {command} again.")
    return request
