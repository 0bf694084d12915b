"""Which spell a typed name means, and how a list of spells is written."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

import rules
from bot import names
from bot.errors import Refusal
from bot.models.fights import Fighter

BOOK = tuple(spell.name for spell in rules.SPELLS)
_ALIKE, _SLIP = 0.7, 0.8
_SURE_INITIALS = 3
"""Two could stand for many spells that the bot does not know, so it asks."""
_NO_SLIPS = {
    *("cause light wounds", "cause serious wounds", "cause critical wounds", "harm", "commune", "part water"),
    *("protection from good", "protection from fire", "protection from lightning", "protection from normal missiles"),
    *("purify water", "charm person or mammal", "charm monster", "call lightning", "chain lightning", "magic jar"),
    *("detect invisibility", "improved invisibility", "mass invisibility", "animal summoning", "shadow monsters"),
    *("blindness", "blink", "fear", "fire shield"),
}
"""Real spells that the bot does not know, and would otherwise take for slips in the names of those that it does."""


def _is_short_for(typed: str, name: str) -> bool:
    """Its initials, as in CLW, or its words with some cut short by a full stop, as in "cure lt. wounds"."""
    short, words = names.fold(typed).replace(".", ". ").split(), names.fold(name).replace(",", "").split()
    if len(words) > 1 and "".join(short).replace(".", "") == "".join(word[0] for word in words):
        return True

    def stands_for(part: str, word: str) -> bool:
        letters = iter(word)
        return part == word or (part[-1] == "." and part[0] == word[0] and all(each in letters for each in part[:-1]))

    return len(short) == len(words) > 1 and all(map(stands_for, short, words))


def meant_by(typed: str, known: Collection[str], *, may_well_be_new: bool) -> str | None:
    """The known spell that is meant, or None for a new one. A name in quotation marks is taken just as it is.

    Where it `may_well_be_new`, only a name that is very like a known one is doubted.
    """
    whole_names = {name: name for name in known}
    if exact := names.in_quotation_marks(typed):
        return names.find_whole_name(exact, whole_names)
    if whole := names.find_whole_name(typed, whole_names, names.Label.SPELL):
        return whole
    if names.fold(typed) in _NO_SLIPS:
        return None
    in_full = [name for name in whole_names if _is_short_for(typed, name)]
    if len(in_full) == 1 and sum(map(str.isalpha, typed)) >= _SURE_INITIALS:
        return in_full[0]
    close = in_full or names.near_misses(typed, known, _SLIP if may_well_be_new else _ALIKE)
    begun = [] if in_full else names.matching(typed, known)
    # "Light" is in several names, but it is not the first word of any, as "Cure" is.
    is_common_word = len(begun) > 1 and not any(names.fold(name).startswith(f"{names.fold(typed)} ") for name in begun)
    if (may_well_be_new and (is_common_word or not close)) or not (begun or close):
        return None
    if len(begun) == 1:
        return begun[0]
    problem = (
        f"{names.quoted(typed)} could be {names.listed(begun)}. Type more of the name."
        if begun
        else f"There is no spell called {names.quoted(typed)}. Did you mean {' or '.join(close[:3])}?"
    )
    raise Refusal(f"{problem} For a new spell of that name, put the name in quotation marks.")


def _reads_back(name: str) -> bool:
    if name in BOOK:
        return "," not in name
    try:
        return bool(re.fullmatch(r"[^\W\d_]+( [^\W\d_]+)*", name)) and not meant_by(name, BOOK, may_well_be_new=True)
    except Refusal:
        return False


def in_words(spells: Sequence[str]) -> str:
    """As it would be typed. A name that could be read in another way is put in quotation marks."""
    runs = ((name, len(list(castings))) for name, castings in groupby(spells))
    return ", ".join(
        (name if _reads_back(name) else f'"{name}"') + (f" x{times}" if times > 1 else "") for name, times in runs
    )


def castings_left(who: Fighter) -> dict[str, int]:
    """For each spell of their list, in its order."""
    return {name: max(0, times - who.used.get(name, 0)) for name, times in Counter(who.spells).items()}
