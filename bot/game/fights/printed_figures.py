"""The figures that a stat line gives a foe, with those that follow from its class and level."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any

import rules
from bot.errors import InvalidOption
from bot.game.table import Table
from bot.models import classes, limits
from bot.models.foes import KnownCreature, routine_words
from bot.models.questions import UNARMOURED
from bot.stat_lines.line import StatLine
from bot.stat_lines.powers import read_phrases
from rules import ClassLevel, Dice, Does, Power, Weapon, When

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
