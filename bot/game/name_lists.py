"""An option that takes several names, or a word for a group: me, party, foes, or a kind of foe."""

import re
from collections.abc import Callable, Iterable, Sequence

from bot import names
from bot.combat import order
from bot.errors import Refusal
from bot.game import roster
from bot.game.table import Table
from bot.models.fights import Fighter
from bot.models.phrases import numbered, spelled_out
from bot.names import Label

_ME = ("me", "myself", "self")
_SIDES = ("party", "foes")
_VAGUE = {
    "all",
    "both",
    "every",
    "everyone",
    "everybody",
    "whole",
    "us",
    "them",
    "allies",
    "friends",
    "enemy",
    "enemies",
}
_FILLERS = ("the", "of", "my", "our")
_NOT_COMMAS = re.compile(r"[;/&+|]| and ")
_WORDS_WEIGHED = 4
"""Each costs a search of every name, on the database's thread."""


class NamesNobody(Refusal):
    """None of the text is a name, or nearly one. A spell may still be cast on it, as a label."""


class NearMiss(Refusal):
    """Part of the text is probably a slip for a name, a list or a group."""


def is_reserved(name: str) -> bool:
    return names.fold(name).removeprefix("the ") in (*_ME, *_SIDES)


def _group(table: Table, typed: str, me: Callable[[], Fighter] | None) -> list[Fighter] | None:
    word = names.fold(typed).removeprefix("the ")
    if word in _ME:
        return [me() if me else roster.find_character(table, None)]
    if word in _SIDES:
        return order.side(table, hostile=word == "foes")
    foes = table.foes(table.fight)
    present, spellings = {foe.kind for foe in foes}, {word, *names.singulars(word)}
    # "Sharks" are those whose kind is Shark if there are any, and else every kind of shark.
    kinds = {kind for kind in present if names.fold(kind) in spellings} or names.plural_of(word, present)
    return [foe for foe in foes if foe.kind in kinds and foe.in_play] if kinds else None


def _named(table: Table, typed: str, present: dict[str, Fighter], me: Callable[[], Fighter] | None) -> list[Fighter]:
    if who := names.find_whole_name(typed, present, Label.FIGHTER):
        return [who]
    if (group := _group(table, typed, me)) is None:
        who = roster.find_among(table, typed, present, table.fight)
        return [who] if who else []
    if not (members := [present[member.name] for member in group if member.name in present]):
        raise Refusal(f"{names.quoted(typed)} means nobody here just now.")
    return members


def _has_a_name(parts: list[str], present: dict[str, Fighter]) -> bool:
    return not {*map(names.fold, present), *_ME, *_SIDES}.isdisjoint(map(names.fold, parts))


def _nobody_called(part: str, present: dict[str, Fighter], *, alone: bool) -> Refusal:
    if label := names.in_quotation_marks(part):
        return Refusal(f"{names.quoted(label)} is in quotation marks, so it is a label. A list takes only names.")
    problem, known = f"There is no character or foe called {names.quoted(part)} here.", [*present, *_SIDES]

    def is_like_a_name(text: str) -> bool:
        return text in _ME or bool(names.matching(text, known) or names.near_misses(text, known))

    words = [word for word in names.fold(part).split() if word not in _FILLERS][:_WORDS_WEIGHED]
    only_names = all(word in _VAGUE or is_like_a_name(word) for word in words)
    if only_names and not _VAGUE.isdisjoint(words):
        return NearMiss(f"{problem} Type party, foes, a kind of foe, or several of those with commas between them.")
    close = names.near_misses(part, known)
    meant = f" Did you mean {' or '.join(close[:3])}?" if close else names.nearest(part, known)
    pieces = [piece.strip() for piece in _NOT_COMMAS.split(names.fold(part))][:_WORDS_WEIGHED]
    if (only_names and len(words) > 1) or (len(pieces) > 1 and any(map(is_like_a_name, pieces))):
        return NearMiss(f"{problem}{meant} Put commas between names.")
    if close:
        return NearMiss(f"{problem}{meant}")
    return (NamesNobody if alone else Refusal)(f"{problem}{meant} Put commas between names.")


def find(
    table: Table, typed: str, me: Callable[[], Fighter] | None = None, among: Sequence[Fighter] | None = None
) -> list[Fighter]:
    """Each of them once, in the order typed. `me` gives whom that word means, if it is not the caller's character."""
    present = roster.by_name(table.everyone(table.fight) if among is None else among)
    if who := names.find_whole_name(typed, present, Label.FIGHTER):
        return [who]
    parts, found = spelled_out(typed) or [typed], dict[int, Fighter]()
    for part in parts:
        if not (named := _named(table, part, present, me)):
            raise _nobody_called(part, present, alone=not found and not _has_a_name(parts, present))
        found |= {who.id: who for who in named}
    return list(found.values())


def named_briefly(fighters: Iterable[Fighter]) -> str:
    everyone = list(fighters)
    called = [who.name for who in everyone]
    return names.clip(numbered(called), 100) if len({who.kind for who in everyone}) == 1 else names.listed(called, 4)


def is_or_are(fighters: Sequence[Fighter]) -> str:
    """Their names and the verb, as in "Eel 1-3 are"."""
    return f"{named_briefly(fighters)} {'is' if len(fighters) == 1 else 'are'}"


def is_list_or_group(table: Table, typed: str) -> bool:
    if names.find_whole_name(typed, roster.fighters(table, table.fight), Label.FIGHTER):
        return False
    return "," in typed or len(spelled_out(typed)) > 1 or _group(table, typed, None) is not None
