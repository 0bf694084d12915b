"""The powers, spells and other figures that options or a stat line give a foe."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Literal

import rules
from bot import limits, words
from bot.cogs.spells import spellbook
from bot.combat.records import classes, weapons
from bot.combat.records.foes import KnownCreature, StatBlock
from bot.combat.records.rolls import CreatureType
from bot.combat.records.weapons import Rank
from bot.errors import InvalidOption, parsed
from bot.readers.powers.phrases import read_phrases, read_powers
from bot.readers.routines import parse_routine, routine_words
from bot.readers.spells import beginning_with, whole_name
from bot.readers.stat_lines.reading import StatLine
from bot.readers.stat_lines.specials import Sort, sort_of
from bot.table.questions import UNARMOURED
from bot.table.table import Table
from bot.ui.requests import AC, HitPoints, Name, Option, ReasonOption, Request, Several, Thac0, between, text_of
from rules import ClassLevel, Dice, Does, HitDice, Power, Style, Weapon, When
from rules.spell_index import INDEX

_CreatureText = Annotated[str, text_of(limits.OPTION_LENGTH)]
"""A name, several names or a stat line. Each has a shorter limit of its own."""
_PowersText = Annotated[str, text_of(limits.POWERS_LENGTH)]


class FoeRequest(Request):
    creature: Annotated[
        _CreatureText, Option("From the bestiary, a pasted stat line, or a new name with ac and hp or hd")
    ]
    count: Annotated[int | None, between(1, limits.FOES_IN_A_FIGHT), Option("How many")] = None
    ac: Annotated[AC | None, Option("Its armour class")] = None
    hp: Annotated[HitPoints | None, Option("Its hit points when unhurt (rolled, if it has hit dice)")] = None
    thac0: Annotated[Thac0 | None, Option("Its THAC0")] = None
    damage: Annotated[
        tuple[Weapon, ...] | None, Option("Such as 2d4, or a routine: claw 1d4/claw 1d4/bite 1d8", read=parse_routine)
    ] = None
    style: Annotated[Style | None, Option("Its fighting style (superior, for a new creature)")] = None
    large: Annotated[bool | None, Option("Whether weapons do their large damage to it")] = None
    reveal: Annotated[bool | None, Option("Show the players its AC and hit points")] = None
    reason: ReasonOption = None
    hd: Annotated[
        HitDice | None, Option("Its hit dice, such as 2+2, which give its hit points, THAC0 and saves", read=HitDice)
    ] = None
    ally: Annotated[bool | None, Option("It fights on the party's side")] = None
    place: Annotated[Literal["water", "dry"] | None, Option("In the water, or out of it")] = None
    apart: Annotated[bool | None, Option("Give each its own initiative and turn")] = None
    encounter: Annotated[Name | None, Option("Keep them for a later fight of this name")] = None
    powers: Annotated[
        _PowersText | None, Option("All of them, such as bite: save poison or die; regenerates 3. Or none")
    ] = None
    rank: Annotated[Rank | None, Option("One tap leaves the rear alone while the front stands")] = None
    spells: Annotated[Several | None, Option("All of them, such as bless, hold person x2. Or none")] = None
    type: Annotated[
        CreatureType | None, Option("For a weapon's second bonus, and since hold person works only on humanoids")
    ] = None

    @property
    def describes_a_creature(self) -> bool:
        return self.ac is not None and (self.hp is not None or self.hd is not None)

    def figures(self) -> dict[str, Any]:
        """The stat block's fields that were typed, but for hit points, and for what has yet to be read."""
        typed = {"routine": self.damage, "hit_dice": self.hd, "creature_type": self.type}
        typed |= {figure: getattr(self, figure) for figure in ("ac", "thac0", "style", "large")}
        return {figure: value for figure, value in typed.items() if value is not None}


def printed_spells(table: Table, printed: Sequence[str], notes: list[str]) -> tuple[str, ...]:
    """A module's spell is no slip and no fragment: Light is not Lightning bolt. It may lack its last words."""
    book, spells = spellbook.known(table), []
    for each, mark in map(weapons.name_and_mark, printed[: limits.SPELLS_KNOWN]):
        written = words.in_quotation_marks(each) or each
        longer = beginning_with(written, book) or beginning_with(written, INDEX)
        as_printed = written[:1].upper() + written[1:]
        name = whole_name(written, book) or (longer[0] if len(longer) == 1 else as_printed)
        spells.append(name + mark)
        notes += spellbook.taken_for(written, name)
    if left_out := printed[limits.SPELLS_KNOWN :]:
        notes.append(f"A foe has at most {limits.SPELLS_KNOWN} spells. Left out: {words.listed(left_out)}.")
    return tuple(spells)


def typed_powers(table: Table, request: FoeRequest, routine: Sequence[Weapon], notes: list[str]) -> dict[str, Any]:
    """The stat block's `powers` and `spells`, where the request gives them for a foe with this routine."""
    figures: dict[str, Any] = {}
    if request.powers is not None:
        figures["powers"] = parsed("powers", partial(read_powers, routine=routine), request.powers)
    if request.spells is not None:
        figures["spells"] = spellbook.typed(table, request.spells, notes)
    return figures


def _topic(power: Power) -> object:
    """Two powers of one topic may be two accounts of the same thing, so a foe gets them from one source only."""
    if power.does == Does.REMINDER:
        return words.fold(power.reminder or "")
    if power.when == When.HIT:
        return When.HIT
    if power.when in (When.ACTION, When.AIMED):
        return When.ACTION
    if power.does in (Does.MORALE, Does.FEARLESS):
        return Does.MORALE
    return power.does, power.nature, power.subject if power.does in (Does.HALF_FROM, Does.EFFECT) else None


def _not_covered(own: Iterable[Power], printed: Sequence[Power]) -> tuple[Power, ...]:
    """Those of a creature's powers that a stat line has nothing to say about, as far as there is room for them."""
    topics = set(map(_topic, printed))
    return tuple(power for power in own if _topic(power) not in topics)[: max(0, limits.POWERS - len(printed))]


def kept(own: Sequence[Power], line: StatLine, printed: Sequence[Power], notes: list[str]) -> tuple[Power, ...]:
    """Those of a creature's own powers that a stat line neither replaces nor says it is without."""
    if lost := [sort for sort in Sort if sort in line.denied and sort in map(sort_of, own)]:
        notes.append(f"Left out, since the line says it has none: its usual {', '.join(lost)}.")
    powers = _not_covered((power for power in own if sort_of(power) not in line.denied), printed)
    acts = any(sort_of(power) not in (None, Sort.MORALE) and power.does != Does.REMINDER for power in powers)
    if acts and any(power.does == Does.REMINDER and power.when == When.ALWAYS for power in printed):
        notes.append("The line's reminders do not change its usual powers. If they should, give powers.")
    return powers


def warnings(table: Table, foe: StatBlock) -> list[str]:
    """What it has that will do less than the DM may expect."""
    notes, strikes = [], {weapon.name.casefold() for weapon in foe.routine}
    riding_on = {power.strike.casefold() for power in foe.powers if power.when == When.HIT and power.strike}
    for strike in sorted(riding_on - strikes):
        notes.append(
            f"A power rides on its {strike}, but its routine has no {strike}, so that power will not act. "
            "To mend that, give damage with that strike in it, or give powers again."
        )
    notes += spellbook.only_announced(table, foe.spells)
    if foe.spells and not foe.classes:
        notes.append("Its spells need a level. Give one among its powers, as in powers:casts as cleric 5")
    return notes


Routine = tuple[Weapon, ...]

_UNNAMED = re.compile(r"attack\b ?[0-9]*", re.IGNORECASE)
_SWIMS = re.compile(
    r"\b(?:mv|move|movement)\b.*(?://|(?<![a-z])sw(?:im\w*)?(?![a-z]))|^(?:sw|swim\w*)\b", re.IGNORECASE
)


def descending_acs(line: StatLine) -> list[int]:
    """What its ascending AC may stand for."""
    return [] if line.ascending_ac is None else [base - line.ascending_ac for base in UNARMOURED]


def swims(line: StatLine) -> bool:
    """Whether it has a swimming move, as in MV 6"//18" or MV 6, Sw 18."""
    return any(map(_SWIMS.search, line.passed_over))


def rolled_count(table: Table, dice: Dice, notes: list[str]) -> int:
    if dice.lowest < 1 or dice.highest > limits.FOES_IN_A_FIGHT:
        raise InvalidOption("creature", f"use dice that give a count from 1 to {limits.FOES_IN_A_FIGHT}.")
    count = dice.total(dice.roll(table.dice))
    notes.append(f"The count was rolled on {dice}: {count}.")
    return count


def from_classes(table: Table, line: StatLine, given: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """THAC0 and saves, where they are not given. Hit dice that were printed or typed are the better measure."""
    has_hit_dice = given.get("hit_dice") != (line.hit_dice if line.level_as_hit_dice else None)
    if not line.classes or has_hit_dice:
        return {}
    figures: dict[str, Any] = {}
    if "thac0" not in given:
        figures["thac0"] = rules.best_thac0(line.classes, table.setup.tables)
    if "saves" not in given:
        figures["saves"] = rules.saving_throws(line.classes)
    if words := [f"THAC0 {value}" if figure == "thac0" else "saves" for figure, value in figures.items()]:
        notes.append(f"Worked out from {classes.in_words(line.classes)}: {' and '.join(words)}.")
    return figures


def _paired(printed: Routine, usual: Routine) -> list[Weapon] | None:
    """The usual strike that each printed one stands for. Six alike and one more are tentacles and a bite."""
    if len(printed) == len(usual):
        return list(usual)
    runs, usual_runs = ([list(run) for _, run in groupby(routine)] for routine in (printed, usual))
    if [len(run) > 1 for run in runs] != [len(run) > 1 for run in usual_runs]:
        return None
    return [usual_run[0] for run, usual_run in zip(runs, usual_runs, strict=True) for _ in run]


def routine_of(line: StatLine, creature: KnownCreature, notes: list[str]) -> Routine:
    """Modules seldom name a creature's strikes, but its powers ride on them by name."""
    unnamed = all(_UNNAMED.fullmatch(weapon.name) for weapon in line.routine)
    is_needed = any(power.strike for power in creature.powers) and not any(map(_UNNAMED.match, line.powers))
    if not (unnamed and is_needed and (usual := _paired(line.routine, creature.routine))):
        return line.routine
    named = tuple(
        replace(weapon, damage=printed.damage, damage_large=printed.damage_large)
        for printed, weapon in zip(line.routine, usual, strict=True)
    )
    if len(set(named)) > len({weapon.name for weapon in named}):
        # A foe's strikes are told apart by name, so two claws cannot differ.
        return line.routine
    notes.append(f"I took the line's attacks to be its usual strikes: {routine_words(named)}.")
    return named


def _casting_as(line: StatLine) -> list[ClassLevel]:
    """Those of its classes that cast spells. If it lists spells, any class gives them a level."""
    levelled = [each for each in line.classes if each.level]
    return [each for each in levelled if rules.spells_of(each)] or (levelled if line.spells else [])


def powers(line: StatLine, routine: Routine, notes: list[str]) -> tuple[Power, ...]:
    read = read_phrases(line.powers, routine)
    if not any(power.does == Does.CASTS for power in read):
        casts = (Power(When.ALWAYS, Does.CASTS, subject=name, amount=Dice(str(n))) for name, n in _casting_as(line))
        read = (*casts, *read)
    if len(read) > limits.POWERS:
        notes.append(f"A foe has at most {limits.POWERS} powers, so the line's last ones are left out.")
    return read[: limits.POWERS]
