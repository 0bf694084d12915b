"""Which spell a typed name means, and how a list of spells is written."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import groupby

import rules
from bot import names
from bot.errors import Refusal
from bot.models.fights import Fighter
from rules.spell_index import INDEX, indexed_as, spelling

BOOK = tuple(spell.name for spell in rules.SPELLS)
AT_WILL = " (at will)"
"""On a list, this follows the name of a spell that is never used up."""
_ALIKE, _SLIP, _SLIP_IN_THE_INDEX = 0.65, 0.8, 0.85
"""Among hundreds of names, a new one is often rather like one of them."""
_NEAREST = 4
_FOLDED_INDEX = {names.fold(name): name for name in INDEX}
_SURE_INITIALS = 3
"""Two could stand for many spells that the bot does not know, so it asks."""


class UnsureSpell(Refusal):
    """A name that is no spell's for certain. It may be one of the `nearest`, or a new spell."""

    def __init__(self, typed: str, nearest: Sequence[str], *, is_part: bool = False) -> None:
        self.nearest = nearest[:_NEAREST]
        self.problem = f"There is no spell called {names.quoted(typed)}."
        if is_part:
            self.problem = f"{names.quoted(typed)} could be {names.listed(nearest)}."
        elif nearest:
            self.problem += f" Did you mean {' or '.join(self.nearest)}?"
        advice = " Type more of the name." if is_part else ""
        super().__init__(f"{self.problem}{advice} For a new spell of that name, put the name in quotation marks.")


def _is_short_for(typed: str, name: str) -> bool:
    """Its initials, as in CLW, or its words with some cut short by a full stop, as in "cure lt. wounds"."""
    short, words = names.fold(typed).replace(".", ". ").split(), names.fold(name).replace(",", "").split()
    if len(words) > 1 and "".join(short).replace(".", "") == "".join(word[0] for word in words):
        return True

    def stands_for(part: str, word: str) -> bool:
        letters = iter(word)
        return part == word or (part[-1] == "." and part[0] == word[0] and all(each in letters for each in part[:-1]))

    return len(short) == len(words) > 1 and all(map(stands_for, short, words))


def whole_name(typed: str, known: Collection[str]) -> str | None:
    """The spell of which this is the whole name in any spelling, among those `known` or else in the index."""
    if whole := names.find_whole_name(typed, {name: name for name in known}, names.Label.SPELL):
        return whole
    if (listed := indexed_as(names.fold(typed))) is None or listed in known:
        return listed
    return next((name for name in known if spelling(name) == spelling(listed)), listed)


def beginning_with(typed: str, known: Collection[str]) -> list[str]:
    """The spells whose first words these are."""
    return [name for name in known if names.fold(name).startswith(f"{names.fold(typed)} ")]


def _shortened(typed: str, known: Collection[str]) -> list[str]:
    """The spells that it is short for. Those `known` come before the index, so CLW is the cure."""
    in_full = [name for name in known if _is_short_for(typed, name)]
    return in_full or [name for name in INDEX if "." in typed and _is_short_for(typed, name)]


def _like(typed: str, known: Collection[str], *, may_well_be_new: bool) -> list[str]:
    if may_well_be_new:
        slips = get_close_matches(names.fold(typed), _FOLDED_INDEX, cutoff=_SLIP_IN_THE_INDEX)
        close = [*(_FOLDED_INDEX[slip] for slip in slips), *names.near_misses(typed, known, _SLIP)]
    else:
        own, others = (names.near_misses(typed, among, _ALIKE) for among in (known, INDEX))
        close = [*names.containing(typed, INDEX), *own[:2], *others]
    return list(dict.fromkeys(close))


def meant_by(typed: str, known: Collection[str], *, may_well_be_new: bool) -> str | None:
    """The spell that is meant, among those `known` or else in the index, or None for a new one.

    A name in quotation marks is taken just as it is. Any other that is not recognised raises `UnsureSpell`, but where
    it `may_well_be_new`, only if it is very like a spell's.
    """
    exact = names.in_quotation_marks(typed)
    if (whole := whole_name(exact or typed, known)) or exact:
        return whole
    if in_full := _shortened(typed, known):
        if len(in_full) > 1 or sum(map(str.isalpha, typed)) < _SURE_INITIALS:
            raise UnsureSpell(typed, in_full)
        return in_full[0]
    begun = names.matching(typed, known) or beginning_with(typed, INDEX)
    if len(begun) == 1 and (not may_well_be_new or names.near_misses(typed, begun, _SLIP)):
        return begun[0]
    # "Wounds" is in several names, but it is not the first word of any, as "Cure" is.
    if len(begun) > 1 and (not may_well_be_new or beginning_with(typed, begun)):
        raise UnsureSpell(typed, begun, is_part=True)
    close = [] if begun else _like(typed, known, may_well_be_new=may_well_be_new)
    if close or not may_well_be_new:
        raise UnsureSpell(typed, close)
    return None


def _reads_back(name: str) -> bool:
    if name in INDEX:
        return "," not in name
    if not re.fullmatch(r"[^\W\d_]+( [^\W\d_]+)*", name) or {"and", "will", "day"} & {*names.fold(name).split()}:
        return False
    try:
        return not meant_by(name, BOOK, may_well_be_new=True)
    except UnsureSpell:
        return False


def name_and_mark(entry: str) -> tuple[str, str]:
    """An entry of a list as its spell's name, and `AT_WILL` or nothing."""
    name = entry.removesuffix(AT_WILL)
    return name, entry[len(name) :]


def named_in(spells: Sequence[str]) -> list[str]:
    """Each spell of a list once."""
    return list(dict.fromkeys(entry.removesuffix(AT_WILL) for entry in spells))


def in_words(spells: Sequence[str]) -> str:
    """As it would be typed. A name that could be read in another way is put in quotation marks."""
    runs = ((*name_and_mark(entry), len(list(castings))) for entry, castings in groupby(spells))
    return ", ".join(
        (name if _reads_back(name) else f'"{name}"') + (mark or (f" x{times}" if times > 1 else ""))
        for name, mark, times in runs
    )


def castings_left(who: Fighter) -> dict[str, int | None]:
    """For each spell of their list, in its order. It is None for one that they cast at will."""
    listed = Counter(who.spells)
    return {
        name: None if name + AT_WILL in listed else max(0, listed[name] - who.used.get(name, 0))
        for name in named_in(who.spells)
    }
