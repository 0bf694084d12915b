"""Reads a stat line's special attacks, defences and spells, and those that it denies, as in `SA nil`."""

import re
from enum import StrEnum

from bot.readers.powers.labels import as_labelled
from bot.readers.powers.results import is_named
from bot.readers.spells import read_spells
from bot.readers.stat_lines.fields import Field, Notes, split_outside_brackets
from bot.readers.stat_lines.labels import Figure
from rules import Does, Power, When

NIL = re.compile(r"nil|none|no|n/a|standard|normal|0 ?%?|-+", re.IGNORECASE)

_NOTHING = re.compile(f"(?:{NIL.pattern})?", re.IGNORECASE)
_SEE = r"see (?:below|above|text|description)"
_ELSEWHERE = re.compile(rf" ?\({_SEE}\)| ?\b{_SEE}(?![^()]*\))", re.IGNORECASE)
"""Where its brackets hold more, as in `poison (see below, on a 20 only)`, they stay whole."""
_OPENS_A_LIST = re.compile(
    r"\b(?:immun|resist|unaffected|unharmed|vulnerable|impervious|half|no damage|not affected).*\b(?:to|from|by)\b",
    re.IGNORECASE,
)
_HARM = re.compile(
    r"(?:(?:sleep|charm|hold|poison|cold|fire|heat|lightning|electricity|acid|gas|fear|disease|paraly[a-z]+|death|"
    r"petrification|polymorph|illusions?|blunt|edged|piercing|slashing)(?:-based)?"
    r"(?: (?:spells?|magic|attacks|effects|weapons|person))?(?:$| (?:and|or|&) ))|(?:and|or|&) ",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"(?:save|no save|or|but|then|which|unless|except|only|on|if|when|while|once|[0-9]+/(?:day|turn))\b", re.IGNORECASE
)
_DEFENCES = re.compile(r"sd|special defen[cs]es?", re.IGNORECASE)
_SPELLS_IN_BRACKETS = re.compile(r"spells? \(((?!as |see ).*[a-z].*)\)", re.IGNORECASE)
_ABOUT_SPELLS = re.compile(r"(?:as|casts?|any|per)\b|[0-9][0-9/, -]*$", re.IGNORECASE)
_MORALE = re.compile(r"([0-9]{1,3}(?:-[0-9]{1,2})?)( ?%)?( ?\(.*)?|[a-z -]*\(([0-9]{1,2}(?:-[0-9]{1,2})?)\)")


class Sort(StrEnum):
    ATTACKS = "special attacks"
    DEFENCES = "special defences"
    MAGIC_RESISTANCE = "magic resistance"
    MORALE = "morale"
    SPELLS = "spells"


_UNDER_FIGURE = {Figure.MAGIC_RESISTANCE: Sort.MAGIC_RESISTANCE, Figure.MORALE: Sort.MORALE, Figure.SPELLS: Sort.SPELLS}
_BY_WHAT_IT_DOES = {
    **dict.fromkeys((Does.IMMUNE, Does.NEEDS_MAGIC, Does.HALF_FROM, Does.REGENERATES, Does.EFFECT), Sort.DEFENCES),
    Does.MAGIC_RESISTANCE: Sort.MAGIC_RESISTANCE,
    Does.MORALE: Sort.MORALE,
    Does.CASTS: Sort.SPELLS,
}


def sort_of(power: Power) -> Sort | None:
    """Returns a power's sort, or None for a plain reminder and for fearlessness, which `ML n/a` may mean."""
    return Sort.ATTACKS if power.when in (When.HIT, When.ACTION, When.AIMED) else _BY_WHAT_IT_DOES.get(power.does)


def _sorts_under(field: Field) -> set[Sort]:
    label = field.label.lower()
    if not label:
        return set()
    if field.figure != Figure.POWERS:
        return {_UNDER_FIGURE[field.figure]} if field.figure in _UNDER_FIGURE else set()
    if re.fullmatch("sa|special attacks?", label):
        return {Sort.ATTACKS}
    if re.fullmatch("sd|sq|special (?:defen|qual).*", label):
        return {Sort.DEFENCES}
    return {Sort.ATTACKS, Sort.DEFENCES, Sort.MAGIC_RESISTANCE}


def denied(fields: list[Field]) -> frozenset[Sort]:
    return frozenset(sort for field in fields if NIL.fullmatch(field.value) for sort in _sorts_under(field))


def _rest_of_list(items: list[str]) -> int:
    """Counts the next items that go on with a list such as `immune to sleep`."""
    length = 0
    for place, item in enumerate(items, 1):
        if _OPENS_A_LIST.search(item) or re.search("[0-9]", item) or not (_HARM.match(item) or " " not in item):
            break
        if _HARM.match(item):
            length = place
        if re.search(r"\b(?:and|or)\b|&", item):
            break
    return length


def _phrases(text: str) -> list[str]:
    items = [item.strip() for item in split_outside_brackets(",(?![0-9]{3})", text)]
    phrases: list[str] = []
    while items:
        item = items.pop(0)
        length = _rest_of_list(items) if _OPENS_A_LIST.search(item) else 0
        item, items = ", ".join([item, *items[:length]]), items[length:]
        if phrases and _GOES_ON.match(item):
            phrases[-1] += f", {item}"
        else:
            phrases.append(item.removeprefix("and "))
    return phrases


def _under(heading: str, phrase: str) -> str:
    """Puts a phrase under its heading where that matters: poison among the defences does not come with a hit."""
    would_ride = is_named(phrase.lower()) or as_labelled(phrase.lower(), ())
    return f"{heading} {phrase}" if _DEFENCES.fullmatch(heading) and would_ride else phrase


def _magic_resistance(field: Field, notes: Notes) -> list[str]:
    # `90% to sleep and charm` is not resistance to all magic, so no other words may follow.
    match = re.fullmatch(r"([1-9][0-9]?|100) ?%?", _ELSEWHERE.sub("", field.value))
    if match is None and not _NOTHING.fullmatch(field.value):
        notes.add(field, "not one percentage")
    return [f"magic resistance {match[1]}%"] if match else []


def _morale(field: Field, notes: Notes) -> list[str]:
    match = _MORALE.fullmatch(field.value.lower())
    if match is None:
        if not _NOTHING.fullmatch(field.value):
            notes.add(field)
        return []
    notes.add_rest(field, match[3] or "")
    return [f"morale {match[1] or match[4]}{'%' if match[2] else ''}"]


def read_specials(
    fields: list[Field], found: dict[Figure, Field], notes: Notes
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the phrases of the creature's powers, and the names of its spells."""
    phrases: list[str] = []
    spells: list[str] = []
    heading = ""
    for field in fields:
        heading = field.label or heading
        if field.figure not in (Figure.POWERS, Figure.SPELLS):
            continue
        value = _ELSEWHERE.sub("", field.value).strip(" ,")
        if field.value and not value:
            notes.add(field)
        if _NOTHING.fullmatch(value):
            continue
        if field.figure == Figure.POWERS:
            for phrase in _phrases(value):
                if listed := _SPELLS_IN_BRACKETS.fullmatch(phrase):
                    spells += read_spells(listed[1], notes)
                elif not _NOTHING.fullmatch(phrase):
                    phrases.append(_under(heading, phrase))
        elif _ABOUT_SPELLS.match(value):
            phrases.append(f"spells {value}")
        else:
            spells += read_spells(re.sub(r"^\((.*[a-z])\)$", r"\1", value), notes)
    if resistance := found.get(Figure.MAGIC_RESISTANCE):
        phrases += _magic_resistance(resistance, notes)
    if morale := found.get(Figure.MORALE):
        phrases += _morale(morale, notes)
    return tuple(phrases), tuple(spells)
