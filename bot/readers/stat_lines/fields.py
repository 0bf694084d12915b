"""Cuts a stat line into its heading and its labelled fields."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bot.words import clip, tidy


class Figure(StrEnum):
    AC = "AC"
    HIT_DICE = "hit dice"
    HIT_POINTS = "hit points"
    THAC0 = "THAC0"
    ATTACKS = "attacks"
    DAMAGE = "damage"
    SIZE = "size"
    LEVEL = "level"
    COUNT = "count"
    CLASS = "class"
    ASCENDING_AC = "ascending AC"
    SAVES = "saves"
    MORALE = "morale"
    MAGIC_RESISTANCE = "magic resistance"
    SPELLS = "spells"
    POWERS = "powers"
    UNUSED = "unused"
    UNKNOWN = "unknown"
    """Under a word with a colon that is none of our labels."""
    PROSE = "prose"


_SPELLINGS = {
    Figure.AC: r"ac|armou?r class",
    Figure.HIT_DICE: r"hd|hit dic?e",
    Figure.HIT_POINTS: r"hps?|hit points?|htk",
    Figure.THAC0: r"thac[0oø]",
    Figure.ATTACKS: r"(?:# ?|no\.? (?:of )?)(?:at|att|atks?|attacks)|att|atks?|attacks|(?<=; )attack|attack(?=:)|"
    r"at(?=:? ?[0-9] ?[;,|])",
    Figure.DAMAGE: r"damage(?: ?/ ?| per )attacks?|damage|dmg|dam|dg|d/a|d(?=[ :.])|(?-i:D)(?=[0-9]+[-d][0-9])",
    Figure.SIZE: r"sz|size",
    Figure.LEVEL: r"lvl|level|lv",
    Figure.COUNT: r"# ?(?:app|enc)|(?:no\.?|number) ?(?:appearing|encountered|app|enc)",
    Figure.CLASS: r"class(?=:)",
    Figure.ASCENDING_AC: r"aac|ascending ac",
    Figure.SAVES: r"saving throws?|saves? as|saves?|sav|sv",
    Figure.MORALE: r"ml|morale",
    Figure.MAGIC_RESISTANCE: r"mr|magic resistance",
    Figure.SPELLS: r"(?:level [1-9] )?spells(?: (?:memori[sz]ed|prepared|carried))?(?: ?\([0-9][0-9/, -]*\)(?=:))?",
    Figure.POWERS: r"sa|sd|sp|sq|special(?: attacks?| defen[cs]es?| abilit(?:y|ies)| qualities)?",
    Figure.UNUSED: r"mv|movement|move|al|alignment|(?:challenge level|level|cl|hde) ?/ ?x\.?p|xp value|xp|x\.p|exp|"
    r"int|intelligence|str|dex|con|wis|cha|tt|treasure(?: type)?|hoard class|frequency|rarity|(?-i:NA|AB|BHB)|"
    r"attack bonus|(?:% )?in lair|lair probability|climate ?/ ?terrain|organi[sz]ation|activity cycle|diet|"
    r"psionic ability|psionics|attack ?/ ?defen[cs]e modes",
    Figure.PROSE: r"notes?|equipment|gear|spell ?book|spells known",
}
_ANY_SPELLING = "|".join(f"(?P<{figure.name}>{spelling})" for figure, spelling in reversed(_SPELLINGS.items()))
_LABEL = re.compile(rf"(?<![\w#'/-])(?:{_ANY_SPELLING})(?![^\W\d]|['/])\.?(?P<colon> ?[:=])? ?", re.IGNORECASE)
_UNKNOWN_LABEL = re.compile(
    r"(?:(?<=[;.)0-9] )[A-Z][a-z]+(?: [A-Za-z]+){1,2}|(?<= )[A-Z][A-Z/]{3,}(?: [A-Z]{2,})?|(?<= )[A-Z][A-Za-z/]{2,}): ?"
)
SPELL_LEVEL = (
    r"\b(?:(?:[1-9](?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)(?:[ -](?:level|lvl))?"
    r"(?: spells)?|(?:level|lvl|l) ?[1-9]|cantrips)\b"
)
"""The heading of one level's spells."""
_MORE_SPELLS = re.compile(rf" ?\(?(?:{SPELL_LEVEL}|[1-9](?:[:)]| -))", re.IGNORECASE)
_WORDY = (Figure.PROSE, Figure.POWERS, Figure.SPELLS)
"""Their values are sentences, in which a label may be an ordinary word."""
_OF_POWERS = (Figure.POWERS, Figure.SPELLS, Figure.MORALE, Figure.MAGIC_RESISTANCE)
ASIDE_FROM_FIGURES = (*_OF_POWERS, Figure.SAVES, Figure.CLASS, Figure.UNUSED, Figure.UNKNOWN, Figure.PROSE)
"""What cannot make a foe, and may stand in a name."""
_NUMBER_AHEAD = re.compile(r"[-+<]? ?d?[0-9]", re.IGNORECASE)
_SIZE_AHEAD = re.compile(r"(?:[tsmlhg]|tiny|small|medium|man-sized|large|huge|gargantuan)\b", re.IGNORECASE)
_AFTER_AN_ABILITY = re.compile(r"\b(?:[SIW]|Str|Int|Wis):? ?[0-9]{1,2}(?:/[0-9]{2}|\([0-9]{2}\))?[,;]?$")
_ABILITY = re.compile("str|int|wis|dex|con|cha|level", re.IGNORECASE)
_SCORE_AHEAD = re.compile(r"[0-9]{1,2}(?![-/d0-9])")
_NUMBER_FIRST = re.compile(
    r"(?<=[;,:(|]) ?([0-9][0-9+/-]{0,8})(?<=[0-9]) ?(hd|hp)( each)?(?= ?(?:[;,|).]|$))", re.IGNORECASE
)
_DICE_LABEL_BEHIND = re.compile(r"\b(?:hd|hit dic?e):$", re.IGNORECASE)
_POINTS_AFTER_DICE = re.compile(
    r"(\b(?:hd|hit dic?e):? ?[0-9][0-9+/ -]{0,8})\((hp:? ?[0-9][^()]{0,80})\)", re.IGNORECASE
)
_FULL_STOP = r"(?<!\bvs)(?<!\bv)(?<!\bft)(?<!\brd)(?<!\bpts)(?<!\blt)(?<!\bhvy)\. (?=[a-z])"
_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("−–‐‑‒—", "-")
    | dict.fromkeys("•|", ";")
    # Left to Unicode's own rules, a footnote mark or a half would join the number before it.
    | dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹†‡`_", " ")
    | {"×": "x", "½": " 1/2", "¼": " 1/4", "⁄": "/"}
)
_EDGES = " ;,:."
_MOST_FLAT_DAMAGE = 6


class Field(NamedTuple):
    figure: Figure
    label: str
    value: str

    def __str__(self) -> str:
        return f"{self.label} {self.value}".strip()


@dataclass
class Notes:
    """What was passed over, as phrases for the DM."""

    phrases: list[str] = field(default_factory=list)

    def add(self, part: object, why: str = "") -> None:
        if text := clip(str(part).strip(_EDGES), 80):
            self.phrases.append(f"{text} ({why})" if why else text)

    def add_rest(self, of: Field, rest: str) -> None:
        if rest := rest.strip(_EDGES):
            self.add(f'"{clip(rest, 60)}" after {of.label}')


def is_label(word: str) -> bool:
    """Says whether a stat line may have this word before a figure, as it may `hp` or `AC`."""
    return _LABEL.fullmatch(f"{word}:") is not None


def plain(text: str) -> str:
    """Returns the text as one line, without the marks that a PDF or Markdown leaves."""
    text = re.sub(r"(?<=\S)—(?=[^\W\d])", " - ", text.replace("\xad\n", ""))
    text = re.sub(r"(?<=[^\s:])[ \r]*\n\s*\n\s*(?=[^\W\d]+ [a-z])", ". ", text)
    text = tidy(unicodedata.normalize("NFKC", text.translate(_PUNCTUATION)))
    text = tidy(re.sub(r"(?<![0-9])\*+|\*\*+|\*(?![0-9])", " ", text))
    text = re.sub(r"(?<=[0-9])- (?=[0-9])", "-", re.sub(r" (?=[:;,)])|(?<=\() ", "", text))

    def label_first(match: re.Match[str]) -> str:
        names_a_creature = match[2].lower() == "hd" and text[match.start() - 1] + text[match.end() :][:1] == "()"
        if names_a_creature or _DICE_LABEL_BEHIND.search(text, 0, match.start()):
            return match[0]
        return f"{match[2]} {match[1]}{match[3] or ''}"

    return _POINTS_AFTER_DICE.sub(r"\1; \2", _NUMBER_FIRST.sub(label_first, text))


def depths(text: str) -> list[int]:
    """Counts the brackets that are open before each character."""
    found, depth = [], 0
    for character in text:
        found.append(depth)
        depth = max(0, depth + (character in "([") - (character in ")]"))
    return found


def split_outside_brackets(pattern: str, text: str) -> list[str]:
    open_at, pieces, start = depths(text), [], 0
    for match in re.finditer(pattern, text, re.IGNORECASE):
        if not open_at[match.start()]:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


def _sentences(text: str) -> list[str]:
    """Splits text into sentences. The bracket that closes the whole list of figures ends a sentence too."""
    kept = ("\n" if c in ")]" and not depth else c for c, depth in zip(text, depths(text), strict=True))
    return split_outside_brackets(rf"\n|{_FULL_STOP}", "".join(kept))


class _Label(NamedTuple):
    figure: Figure
    start: int
    end: int
    word: str
    has_colon: bool


def _candidates(text: str) -> list[_Label]:
    """Finds whatever is spelt like a label, in order."""
    known = [
        _Label(
            next(figure for figure in _SPELLINGS if match[figure.name]),
            *match.span(),
            match[0].strip(" :=."),
            bool(match["colon"]),
        )
        for match in _LABEL.finditer(text)
    ]
    unknown = [
        _Label(Figure.UNKNOWN, *match.span(), match[0].strip(" :"), has_colon=True)
        for match in _UNKNOWN_LABEL.finditer(text)
        if not any(label.start < match.end() <= label.end for label in known)
    ]
    return sorted(known + unknown, key=lambda label: label.start)


def _has_value(label: _Label, text: str) -> bool:
    return bool((_SIZE_AHEAD if label.figure == Figure.SIZE else _NUMBER_AHEAD).match(text, label.end))


def _ends_the_heading(label: _Label, text: str) -> bool:
    """Says whether a label begins the figures. Many are ordinary words too, as in `Al the Red` or `Guard NPC`."""
    before, has_value = text[: label.start].rstrip(), _has_value(label, text)
    heads_words = bool(before) and label.has_colon and not _LABEL.match(text, label.end)
    if label.figure == Figure.UNKNOWN:
        return heads_words and label.word.isupper() and label.word != "NPC" and not before.isupper()
    if label.figure in (*ASIDE_FROM_FIGURES, Figure.LEVEL):
        if before.endswith(tuple(":;,.([-")) or (heads_words and len(label.word) > len("Al")):
            return True
        is_capitals = label.word.isupper() and len(label.word) > len("AL") and not before.isupper()
        return bool(before) and (is_capitals or (has_value and label.figure not in (*_WORDY, Figure.LEVEL)))
    return has_value or (label.figure != Figure.SIZE and before.endswith(tuple(":;([")))


def _belongs_to_value(label: _Label, text: str, last: _Label) -> bool:
    """Says whether a label is part of the value before it, as in `HD 1 hp` or `SV D 12 W 13`."""
    value = text[last.end : label.start].strip()
    if last.figure == Figure.SPELLS:
        headings = re.finditer(SPELL_LEVEL, text, re.IGNORECASE)
        if any(heading.start() <= label.start < heading.end() for heading in headings):
            return True
    if label.figure == Figure.UNKNOWN:
        return not value or (last.figure in (*_WORDY, Figure.ATTACKS, Figure.DAMAGE) and value.endswith(","))
    if label.figure == Figure.HIT_POINTS and last.figure == Figure.HIT_DICE and value[-1:].isdigit():
        ends_here = text[label.end : label.end + 1] in ";,.)]" or _LABEL.match(text, label.end)
        return bool(ends_here)
    if label.figure == Figure.HIT_DICE and value[-1:].isdigit():
        return text[label.end : label.end + 1].islower() and not _has_value(label, text)
    if label.word.upper() == "D":
        is_a_save = last.figure == Figure.SAVES and not value
        return is_a_save or (last.figure == Figure.DAMAGE and not value)
    return False


def _ends_a_value(label: _Label, text: str, last: _Label) -> bool:
    if _belongs_to_value(label, text, last):
        return False
    before, has_value = text[: label.start].rstrip(), _has_value(label, text)
    if before.endswith(";") or label.has_colon:
        return True
    is_capitals = label.word.isupper() and len(label.word) > 1
    is_title = label.word[0].isupper() and " " in label.word
    if last.figure in _WORDY and ";" not in text[last.end : label.start]:
        if (label.figure in _OF_POWERS or label.word in ("AL", "XP", "SZ")) and is_capitals:
            return True
        if ";" in text:
            return before.endswith(".") and has_value
        return before.endswith((",", ".")) or is_title or (label.word[0].isupper() and has_value)
    follows_a_figure = label.word[0].isupper() and bool(re.search(r"[0-9)\]%'\"]$", before))
    is_drained = last.figure in (Figure.ATTACKS, Figure.DAMAGE) and _ABILITY.fullmatch(label.word)
    return has_value or before.endswith(",") or (not is_drained and (is_capitals or is_title or follows_a_figure))


def _is_dexterity(label: _Label, text: str) -> bool:
    """Says whether a `D` is Dexterity and not damage. Few attacks deal a flat figure as high as an ability score."""
    score = _SCORE_AHEAD.match(text, label.end)
    if label.word.upper() != "D" or score is None:
        return False
    if _AFTER_AN_ABILITY.search(text[: label.start].rstrip()):
        return True
    return int(score[0]) > _MOST_FLAT_DAMAGE and not re.match(r" ?[-+d] ?[0-9]", text[score.end() :])


def _labels(text: str) -> list[_Label]:
    open_at, outermost = depths(text), len(text)
    labels: list[_Label] = []
    for label in _candidates(text):
        if open_at[label.start] > outermost or (labels and label.start < labels[-1].end):
            continue
        if _ends_a_value(label, text, labels[-1]) if labels else _ends_the_heading(label, text):
            labels.append(label._replace(figure=Figure.UNUSED) if _is_dexterity(label, text) else label)
            outermost = open_at[label.start]
    return labels


def _clause_figure(figure: Figure, value: str, clause: str) -> Figure:
    """Decides whether what follows a semicolon goes on with the powers or spells before it, or is prose."""
    if figure == Figure.SPELLS:
        goes_on = bool(_MORE_SPELLS.match(clause)) or not re.search("[,:]", value)
    else:
        goes_on = figure == Figure.POWERS and not re.match(r" ?S:? ?[0-9]", clause)
    return figure if goes_on else Figure.PROSE


def cut(text: str) -> tuple[str, list[Field]]:
    """Returns the heading and the fields of a plain line. Words between fields come as fields with no label.

    Those that go on with a list of powers or spells keep its figure, and the others are prose.
    """
    labels = _labels(text)
    if not labels:
        return text, []
    fields = []
    for label, end in zip(labels, [*(label.start for label in labels[1:]), len(text)], strict=True):
        first, *sentences = _sentences(text[label.end : end])
        value, *clauses = split_outside_brackets(";", first)
        fields.append(Field(label.figure, label.word, value.strip(" ,.")))
        loose = [(_clause_figure(label.figure, value, words), words) for words in clauses]
        for sentence in sentences:
            more_spells = label.figure == Figure.SPELLS and _MORE_SPELLS.match(sentence)
            figure = Figure.SPELLS if more_spells else Figure.PROSE
            loose += [(figure, words) for words in split_outside_brackets(";", sentence)]
        fields += [Field(figure, "", words.strip(" ,.")) for figure, words in loose if words.strip(_EDGES)]
    return text[: labels[0].start], fields
