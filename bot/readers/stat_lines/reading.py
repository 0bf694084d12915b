"""Reads a whole stat line into a `StatLine`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from bot import limits
from bot.errors import InvalidOption
from bot.readers.stat_lines import figures, headings, specials
from bot.readers.stat_lines.attacks import is_attack, number_of_attacks, read_attacks
from bot.readers.stat_lines.fields import VITAL, Field, Notes, cut, plain
from bot.readers.stat_lines.headings import ONE_AT_A_TIME
from bot.readers.stat_lines.labels import Figure
from bot.words import fold, quoted
from rules import ClassLevel, Dice, HitDice, Weapon


@dataclass(frozen=True)
class StatLine:
    """What a line says. A figure that it does not give, or gives unclearly, is None or empty."""

    name: str
    """Singular and capitalised."""
    name_as_typed: str
    count: int | None = None
    ac: int | None = None
    hit_dice: HitDice | None = None
    hit_points: tuple[int, ...] = ()
    """Empty, one total for all, or one for each."""
    thac0: int | None = None
    routine: tuple[Weapon, ...] = ()
    attacks: int | None = None
    """How many it makes, where the line has a plain number for that."""
    large: bool | None = None
    passed_over: tuple[str, ...] = ()
    """Each part that was not used, and why where that is not obvious. It holds the DM's own text."""
    count_dice: Dice | None = None
    """What is to be rolled for the count, where the line has no `count`."""
    ascending_ac: int | None = None
    """Only where the line has no descending AC, so `ac` is None."""
    classes: tuple[ClassLevel, ...] = ()
    """Someone of level 0 is a fighter of that level."""
    level_as_hit_dice: bool = False
    """Whether `hit_dice` is only the highest level, so that `classes` are the better source of THAC0 and saves."""
    saves: tuple[int, ...] | None = None
    """Five figures, in the order of `SaveKind`."""
    powers: tuple[str, ...] = ()
    """Plain phrases, such as `bite: poison` or `morale 60%`."""
    spells: tuple[str, ...] = ()
    """Their names as printed, once for each casting."""
    denied: frozenset[specials.Sort] = frozenset()
    """The sorts of power that it says the creature has none of."""
    unclear: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Each figure above that is printed but was not read, by its name, with the numbers that it may be."""


MAX_LENGTH = 1000
_PASSED_OVER = (Figure.UNUSED, Figure.SCORE)
_IN_A_NAME = (*_PASSED_OVER, Figure.POWERS, Figure.SPELLS, Figure.REMINDER, Figure.CLASS, Figure.LEFTOVER)
_NAME_AT_END = re.compile(r"(?:^|[0-9).,] )(?!each:)[a-z][a-z' -]{2,}(?:\([0-9]+\))? ?[:(]$", re.IGNORECASE)
_FIGURES_IN_BRACKETS = re.compile(r"\w [(\[](?:ac|hd|hp)\b[^()]*[;,] (?:ac|hd|hp|mv)\b", re.IGNORECASE)


def _refusal(problem: str) -> InvalidOption:
    return InvalidOption("creature", problem)


def is_stat_line(text: str) -> bool:
    """Says whether the text has a figure or a count in it, and so is more than a name."""
    heading, fields = cut(plain(text[:MAX_LENGTH]))
    has_figure = any(field.figure not in _IN_A_NAME or re.search("[0-9]", field.value) for field in fields)
    return has_figure or bool(headings.split_counts(heading)[1])


def _require_one_creature(fields: list[Field]) -> None:
    for field, following in pairwise([*fields, Field(Figure.UNUSED, "", "")]):
        is_named = following.figure in VITAL and _NAME_AT_END.search(field.value)
        if is_named or (not field.label and _FIGURES_IN_BRACKETS.search(field.value)):
            raise _refusal(f"{quoted(str(field))} seems to start a second creature. {ONE_AT_A_TIME}")
        if field.figure in VITAL and not following.label and following.value.isdigit():
            raise _refusal(headings.UNEVEN)


def _sorted(fields: list[Field], notes: Notes) -> tuple[dict[Figure, Field], list[str]]:
    """Returns the first field for each figure that a creature has only one of, and the words that are left over."""
    found: dict[Figure, Field] = {}
    leftovers, last = [], None
    for field in fields:
        first, has_words = found.get(field.figure), re.search(r"[^\W\d]{3}|[0-9][-d][0-9]", field.value)
        if field.figure in (Figure.POWERS, Figure.SPELLS) or not field.value or (first and first.value == field.value):
            continue
        if first and field.figure in VITAL and field.figure != last:
            raise _refusal(f"this has both {quoted(str(first))} and {quoted(str(field))}. {ONE_AT_A_TIME}")
        if field.figure in (Figure.LEFTOVER, Figure.REMINDER) and has_words and not specials.NIL.fullmatch(field.value):
            leftovers.append(f"{field.label}: {field.value}" if field.label else field.value)
        elif first and field.figure in (Figure.ATTACKS, Figure.DAMAGE):
            leftovers.append(field.value)
        elif first or field.figure in (*_PASSED_OVER, Figure.LEFTOVER, Figure.REMINDER):
            notes.add(field)
        else:
            found[field.figure] = field
        last = field.figure
    return found, leftovers


def _count_dice(written: list[str]) -> Dice | None:
    """Returns the dice of `2d4 lacedons` or `2 to 8 lacedons`, where the line gives no other count."""
    if len(set(written)) != 1 or headings.number(written[0]) is not None:
        return None
    try:
        return Dice(re.sub(" ?(?:to|-) ?", "-", written[0]))
    except ValueError:
        return None


def _count(written: list[str], notes: Notes) -> int | None:
    numbers = set()
    for amount in written:
        if (number := headings.number(amount)) is None:
            notes.add(f"the count {amount}", "not one number")
        else:
            numbers.add(number)
    if len(numbers) > 1:
        raise _refusal(f"this gives the count as {' and as '.join(map(str, sorted(numbers)))}. Keep one.")
    if not all(1 <= number <= limits.FOES_IN_A_FIGHT for number in numbers):
        raise _refusal(f"use a count from 1 to {limits.FOES_IN_A_FIGHT}.")
    return min(numbers, default=None)


def _name(typed: str, creatures: Collection[str], *, several: bool) -> str:
    """Returns the name in the singular. A lone creature whose name only looks plural, such as "Nereus", keeps it."""
    single = headings.singular(typed)
    listed = set(map(fold, creatures))
    is_plural = fold(typed) not in listed and (several or fold(single) in listed)
    return headings.capitalised(single if is_plural else typed)


def _armour(found: dict[Figure, Field], notes: Notes) -> tuple[int | None, int | None]:
    field, ascending = found.get(Figure.AC), found.get(Figure.ASCENDING_AC)
    if field and ascending:
        notes.add(ascending)
    field = field or ascending
    return figures.armour_class(field, notes) if field else (None, None)


def _level(found: dict[Figure, Field], notes: Notes) -> figures.Level:
    level, named_class = found.get(Figure.LEVEL), found.get(Figure.CLASS)
    if level and named_class and figures.LEVEL.fullmatch(both := f"{named_class.value} {level.value}"):
        level = Field(Figure.LEVEL, "", both)
    elif named_class:
        notes.add(named_class)
    if level and level.value.isdigit() and Figure.HIT_DICE in found:
        # Beside hit dice, a level with no class is the dungeon's, or a measure of experience.
        notes.add(level)
        level = None
    has_other_measure = Figure.THAC0 in found or Figure.HIT_DICE in found
    return figures.read_level(level, notes, has_other_measure=has_other_measure) if level else figures.Level()


def _unclear(found: dict[Figure, Field], line: StatLine) -> Iterator[tuple[str, tuple[int, ...]]]:
    if (ac := found.get(Figure.AC)) and line.ac is None and line.ascending_ac is None:
        yield "ac", tuple(each for each in figures.choices(ac) if limits.AC[0] <= each <= limits.WORST_AC)
    if (dice := found.get(Figure.HIT_DICE)) and line.hit_dice is None:
        yield "hit_dice", tuple(filter(None, figures.choices(dice)))
    if Figure.HIT_POINTS in found and not line.hit_points:
        yield "hit_points", ()
    printed = " ".join(found[figure].value for figure in (Figure.ATTACKS, Figure.DAMAGE) if figure in found)
    if not line.routine and re.search("[0-9][-d][0-9]", printed):
        yield "routine", ()


def read(text: str, creatures: Collection[str] = ()) -> StatLine:
    """Reads a stat line. `creatures` are the known names, which tell a plural from a name that only looks like one.

    It raises `InvalidOption` for a line that is too long, has no name, or describes two creatures.
    """
    if len(text) > MAX_LENGTH:
        raise _refusal(f"a stat line has at most {MAX_LENGTH:,} characters. Leave out the description.")
    start, fields = cut(plain(headings.as_line(text)))
    start, counts = headings.split_counts(start)
    is_counted, notes, unused = bool(counts), Notes(), Notes()
    typed, remarks = headings.read_heading(start, has_figures=bool(fields) or ":" in start)
    _require_one_creature(fields)
    fields = [Field(Figure.LEFTOVER, "", remark) for remark in remarks] + fields
    fields = [figures.with_level(field._replace(value=field.value.rstrip(" :"))) for field in fields]
    found, leftovers = _sorted(fields, unused)
    if appearing := found.get(Figure.COUNT):
        counts.append(appearing.value)
    count_dice = _count_dice(counts)
    count = None if count_dice else _count(counts, notes)
    ac, ascending_ac = _armour(found, notes)
    thac0 = figures.thac0(found[Figure.THAC0], notes) if Figure.THAC0 in found else None
    level = _level(found, notes)
    points = found.get(Figure.HIT_POINTS)
    hit_points = figures.hit_points(points, count, notes) if points else ()
    dice = found.get(Figure.HIT_DICE)
    hit_dice = figures.hit_dice(dice, notes, has_hit_points=bool(hit_points)) if dice else level.hit_dice
    if len(hit_points) > 1:
        count = len(hit_points)
        if count_dice:
            notes.add(f"the count {counts[0]}", "each has its hit points listed")
            count_dice = None
    several = count > 1 if count else bool(is_counted or count_dice or (points and "each" in points.value.lower()))
    attacks = found.get(Figure.ATTACKS)
    has_damage = Figure.DAMAGE in found or (attacks and is_attack(attacks.value))
    if not has_damage and (strikes := list(filter(is_attack, leftovers))):
        found[Figure.DAMAGE] = Field(Figure.DAMAGE, "damage", ", ".join(strikes))
        leftovers = [words for words in leftovers if words not in strikes]
    routine, asides = read_attacks(attacks, found.get(Figure.DAMAGE), notes)
    saves = figures.saves(found[Figure.SAVES], notes) if Figure.SAVES in found else None
    phrases, spells = specials.read_specials(fields, found, notes)
    large = figures.is_large(found[Figure.SIZE], notes) if Figure.SIZE in found else None
    line = StatLine(
        name=_name(typed, creatures, several=several),
        name_as_typed=typed,
        count=count,
        ac=ac,
        hit_dice=hit_dice,
        hit_points=hit_points,
        thac0=thac0,
        routine=routine,
        attacks=number_of_attacks(attacks),
        large=large,
        passed_over=(*notes.phrases, *unused.phrases),
        count_dice=count_dice,
        ascending_ac=ascending_ac,
        classes=level.classes,
        level_as_hit_dice=dice is None and hit_dice is not None,
        saves=saves,
        powers=tuple(dict.fromkeys((*asides, *phrases, *leftovers))),
        spells=spells,
        denied=specials.denied(fields),
    )
    return replace(line, unclear=tuple(_unclear(found, line)))
