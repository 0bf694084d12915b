"""Matching names as people type them, on phones and in a hurry.

Every option that takes a name is resolved by `matching`, so a fragment, a plural and a slip are treated alike in all.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from difflib import SequenceMatcher, get_close_matches
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from bot.errors import Refusal

T = TypeVar("T")

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚ʼ`´′", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("−–—‐‑‒", "-")
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
# Only Latin accents and invisible marks: in other scripts a mark makes a different letter.
_MARKS = re.compile("[\u0300-\u036f\u200c\u200d\ufe00-\ufe0f]")
_JOINERS = "\u200c\u200d"
_MOST_LISTED = 10
_NUMBERING = r" (\d+|\(.*\))$"


class Label(StrEnum):
    """The words that our own autocomplete puts in brackets after a name. Any other brackets are part of the name."""

    FIGHTER = r"unhurt|hurt|badly hurt|dead|sparring|ac -?\d+"
    RETIRED = "retired"
    WEAPON = "carried"
    SPELL = "combat|utility"


def without_label(text: str, label: Label | None) -> str:
    return re.sub(rf" ?\((?:{label})\)$", "", text, flags=re.IGNORECASE) if label else text


def tidy(text: str) -> str:
    """One line as it will be kept: single spaces, and no control or direction characters."""
    visible = (c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join(unicodedata.normalize("NFC", "".join(visible)).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return _fold(text[:200])


@lru_cache(maxsize=4096)
def _fold(text: str) -> str:
    plain = unicodedata.normalize("NFKD", tidy(text).translate(_LOOKALIKES)).casefold()
    return " ".join(_MARKS.sub("", plain).translate(_LOOKALIKES).split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    return f'"{clip(tidy(text), 50)}"'


def listed(names: Iterable[str], most: int = _MOST_LISTED) -> str:
    names = list(names)
    # "And 1 more" would take as much room as the name.
    if len(names) == most + 1:
        most += 1
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def find_exact(text: str, candidates: Mapping[str, T]) -> T | None:
    key = fold(text)
    return next((value for name, value in candidates.items() if fold(name) == key), None)


def _squeezed(name: str) -> str:
    """Without spaces and punctuation, except between digits: "Shark 1-4" and "Shark 1, 4" are not "Shark 14"."""
    return re.sub(r"(?<=\d)([ '.,-]+)(?=\d)|[ '.,-]", r"\1", fold(name))


def find_ignoring_spaces(text: str, candidates: Mapping[str, T]) -> T | None:
    """A whole name, with or without its spacing: "longsword", "shark2"."""
    if (found := find_exact(text, candidates)) is not None:
        return found
    key = _squeezed(text)
    alike = [value for name, value in candidates.items() if key and _squeezed(name) == key]
    return alike[0] if len(alike) == 1 else None


def find_whole_name(text: str, candidates: Mapping[str, T], label: Label | None = None) -> T | None:
    """A whole name, also where autocomplete sent its label: "Shark 2 (hurt)"."""
    found = find_ignoring_spaces(text, candidates)
    return find_ignoring_spaces(without_label(fold(text), label), candidates) if found is None and label else found


def is_name_of(text: str, name: str) -> bool:
    return find_whole_name(text, {name: name}, Label.FIGHTER) is not None


def singulars(word: str) -> set[str]:
    """What a folded word may be the plural of."""
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("i", "us"), ("ves", "f"))
    return {word.removesuffix(plural) + one for plural, one in endings if word.endswith(plural) and len(word) > 3}


def containing(text: str, names: Iterable[str]) -> list[str]:
    """Names with a word that starts with the text. "Shark 1" is no part of "Shark 12"."""
    key = fold(text)
    fragment = re.compile(rf"(?<!\w){re.escape(key)}" + (r"(?!\d)" if key[-1:].isdigit() else ""))
    return [name for name in names if key and fragment.search(fold(name))]


def _spellings(name: str, words: int) -> list[str]:
    """The name, the name without its number, that many of its first words, and each of its longer words."""
    plain = fold(name).rstrip("0123456789 ")
    return [fold(name), plain, " ".join(plain.split()[:words]), *(word for word in plain.split() if len(word) > 4)]


def _starts(typed: str, word: str) -> bool:
    """Whether it is the start of the word, or would be with two neighbouring letters swapped after its first."""
    swaps = (typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] for at in range(1, len(typed) - 1))
    return word.startswith(typed) or (2 < len(typed) <= len(word) and word.startswith(tuple(swaps)))


def _is_garbled_part(slip: str, name: str) -> bool:
    """Word for word the start of part of the name, but no plain fragment of it: "Vald", or "Sha 1"."""
    typed, words = slip.split(), fold(name).split()
    runs = (words[at : at + len(typed)] for at in range(len(words) - len(typed) + 1))
    return slip not in fold(name) and any(all(map(_starts, typed, run)) for run in runs)


def near_misses(text: str, names: Iterable[str], likeness: float = 0.65) -> list[str]:
    """Names that the text is probably a slip for, the likeliest first: "Shrak" for "Shark 2"."""
    slip = fold(text).removeprefix("the ")
    spellings = {name: _spellings(name, len(slip.split())) for name in names}
    distinct = set().union(*spellings.values())
    alike = set(get_close_matches(slip, distinct, n=len(distinct) or 1, cutoff=likeness))
    close = [name for name in spellings if not alike.isdisjoint(spellings[name]) or _is_garbled_part(slip, name)]
    return sorted(close, key=lambda name: -SequenceMatcher(None, slip, fold(name)).ratio())


def in_quotation_marks(text: str | None) -> str | None:
    """What stands between them, if the whole text is in quotation marks. That is a label, and never a name."""
    line = tidy(text or "").translate(_LOOKALIKES)
    marks = re.fullmatch(r"""("{1,2}|')(?!.*\1 ?, ?\1).*\1""", line)
    return tidy(text or "")[len(marks[1]) : -len(marks[1])].strip() or None if marks else None


def nearest(text: str, names: Iterable[str]) -> str:
    """A sentence that offers the closest names, or nothing."""
    by_key = {fold(name): name for name in names}
    close = get_close_matches(fold(text), by_key, n=3, cutoff=0.5)
    meant = [by_key[key] for key in close] or near_misses(text, by_key.values())[:3]
    return f" Did you mean {' or '.join(meant)}?" if meant else ""


def matching(text: str, names: Collection[str], label: Label | None = None) -> list[str]:
    """The name that is the whole text, else those that it begins a word of, else those that it is the plural of."""
    if (whole := find_whole_name(text, {name: name for name in names}, label)) is not None:
        return [whole]
    return containing(text, names) or plural_of(text, names)


def plural_of(text: str, names: Iterable[str]) -> list[str]:
    """Names that end in what the text is the plural of, numbers aside: "priestesses" for "Sahuagin priestess 2"."""
    endings = tuple(f" {one}" for one in singulars(fold(text).removeprefix("the ")))
    return [name for name in names if f" {re.sub(_NUMBERING, '', fold(name))}".endswith(endings)] if endings else []


def find_by_fragment(text: str, candidates: Mapping[str, T], label: Label | None = None) -> T | None:
    """The one that `matching` gives. If there are several, it asks which."""
    found = matching(text, candidates, label)
    if len(found) > 1:
        raise Refusal(f"{quoted(text)} could be {listed(found)}. Type more of the name.")
    return candidates[found[0]] if found else None


def require_one(text: str, candidates: Mapping[str, T], noun: str, advice: str = "", label: Label | None = None) -> T:
    if (found := find_by_fragment(text, candidates, label)) is None:
        raise Refusal(f"There is no {noun} called {quoted(text)}.{nearest(text, candidates)} {advice}".strip())
    return found
