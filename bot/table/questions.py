"""A command that could mean two things, and the question that is asked about it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from bot.errors import Answers, Refusal, Span, TwoReadings
from bot.store.campaign import QUESTION_FOR, Draft
from bot.table import journal
from bot.table.table import Table

UNARMOURED = (19, 20)
"""An ascending AC is one of these less the descending one, depending on its publisher."""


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


_STORED = TypeAdapter(tuple[Errand, list[Answers]])


def _moment(table: Table, span: Span) -> str:
    if span == "campaign" or (fight := table.fight) is None:
        return ""
    return f"{fight.id}:{fight.round}:{fight.current}" if span == "turn" else str(fight.id)


def ask(table: Table, doubt: TwoReadings, errand: Errand) -> Question:
    caller = table.caller
    waiting = replace(
        errand,
        mentioned=caller.mentioned,
        first_question=errand.first_question or caller.interaction_id,
        holds_for=doubt.holds_for,
        asked_in=_moment(table, doubt.holds_for),
    )
    text = _STORED.dump_json((waiting, list(doubt.answers.values()))).decode()
    table.campaign.save_draft(caller.interaction_id, Draft(text, None, f"{QUESTION_FOR}{caller.user_id}"))
    return Question(str(doubt), caller.interaction_id, list(doubt.answers))


def _of_release_1_2(draft: Draft, draft_id: int, choice: int) -> Errand:
    """It stored a whole request for each button, and in `shown` the fight's id. Only the asker could see them."""
    options, fight_id = json.loads(draft.text)[choice], int(draft.shown.removeprefix("fight "))
    name = "/cast" if "spell" in options else "/fight add"
    if options.get("encounter"):
        return Errand(name, options=options, first_question=draft_id)
    return Errand(name, options=options, first_question=draft_id, holds_for="fight", asked_in=str(fight_id or ""))


def answered(table: Table, draft_id: int, choice: int) -> Errand:
    """What a question's button stands for."""
    draft = table.campaign.draft(draft_id)
    if draft is None:
        raise Refusal("That question is too old. Give the command again.")
    if not draft.shown.startswith(QUESTION_FOR):
        return _of_release_1_2(draft, draft_id, choice)
    if draft.shown != f"{QUESTION_FOR}{table.caller.user_id}":
        raise Refusal("That question was for someone else, and only they can answer it.")
    errand, answers = _STORED.validate_json(draft.text)
    return replace(errand, answers={**errand.answers, **answers[choice]})


def close(table: Table, errand: Errand) -> None:
    """Lets an answer make its change once, and only while the command still means what it did."""
    journal.once(table, f"answer:{errand.first_question}", "That has already been answered, as #{number}.")
    if errand.asked_in != _moment(table, errand.holds_for):
        again = f"Give {errand.name} again." if errand.name.startswith("/") else "Use the newest buttons."
        raise Refusal(f"That was asked in a {errand.holds_for} which is over, or before this one began. {again}")
