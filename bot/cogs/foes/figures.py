"""From what /fight add was given to a group of foes. Options win over a stat line, and that over a known creature."""

from typing import Any

from bot import limits, names, words
from bot.cogs.foes import powers
from bot.cogs.foes.powers import FoeRequest
from bot.combat.records.base import fields_of
from bot.combat.records.foes import FoeGroup, KnownCreature, StatBlock
from bot.errors import InvalidOption, Refusal, TwoReadings
from bot.readers.routines import routine_words
from bot.readers.stat_lines.reading import StatLine
from bot.readers.stat_lines.specials import Sort
from bot.table import bestiary
from bot.table.roster import by_name
from bot.table.table import Table
from rules import Dice, Does, RuleSet, Style, Use

Figures = dict[str, Any]
"""By the field names of `FoeGroup`. A figure that is not known is left out."""

_WORDS = {
    "count": "count",
    "ac": "AC",
    "hit_dice": "HD",
    "hit_points": "hp",
    "thac0": "THAC0",
    "routine": "damage",
    "large": "size",
    "saves": "saves",
    "powers": "power",
    "spells": "spell",
}
_OPTIONS_FOR = {"AC": "ac", "hit points": "hp or hd"}
_STYLES = {"Sea creature": Style.SUPERIOR, "Amphibious": Style.UNDERWATER, "Land-dweller": Style.NONE}
_NEW_CREATURE = "For a new creature give ac and hp, or ac and hd, and damage if it attacks."


def _known(figures: Figures) -> Figures:
    return {figure: value for figure, value in figures.items() if value not in (None, ())}


def _in_words(figure: str, value: Any) -> str:
    if figure == "routine":
        return routine_words(value)
    if figure == "large":
        return "large" if value else "not large"
    if figure in ("powers", "spells"):
        return words.counted(len(value), _WORDS[figure])
    return f"{_WORDS[figure]} {', '.join(map(str, value)) if figure in ('hit_points', 'saves') else value}"


def _listed(figures: Figures) -> str:
    return "; ".join(_in_words(figure, figures[figure]) for figure in _WORDS if figure in figures)


def stat_line_in(text: str, known: dict[str, KnownCreature]) -> StatLine | None:
    """A creature's name, or a part of one, can look like a stat line: "Shark (5 HD)"."""
    # It is imported late, since its many patterns take memory and a host may never meet a stat line.
    from bot.readers.stat_lines import reading

    if names.find_whole_name(text, known) or names.containing(text, known) or not reading.is_stat_line(text):
        return None
    return reading.read(text, known)


def _reading(line: StatLine, printed: Figures, typed: Figures) -> list[str]:
    notes = [f"Read: {'; '.join(filter(None, (line.name, _listed(printed))))}."]
    if line.passed_over:
        notes.append(f"Passed over: {'; '.join(line.passed_over)}.")
    if overruled := {figure: value for figure, value in typed.items() if printed.get(figure, value) != value}:
        notes.append(f"Your options win over the line: {_listed(overruled)}.")
    return notes


def _named_by(line: StatLine, given: Figures, known: dict[str, KnownCreature]) -> KnownCreature | None:
    """The known creature that a stat line names. Its hit dice are tried first, as in "Shark (5 HD)"."""
    spellings = (f"{line.name} ({given.get('hit_dice')} HD)", line.name_as_typed, line.name)
    return next(filter(None, (names.find_whole_name(name, known) for name in spellings)), None)


def _lacking(given: Figures) -> list[str]:
    """Of the figures that no foe can be without."""
    lacking = [] if "ac" in given else ["AC"]
    if not given.keys() & {"hit_points", "hit_dice"}:
        lacking.append("hit points")
    return lacking


def _missing(given: Figures, *, with_options: bool = True) -> str:
    words = (f"{figure} ({_OPTIONS_FOR[figure]})" if with_options else figure for figure in _lacking(given))
    return f"Missing: {' and '.join(words)}."


def _inherited(creature: KnownCreature, given: Figures) -> Figures:
    """Other hit dice make another creature, which does not have this one's THAC0 or saves."""
    figures = {figure: value for figure, value in _known(creature.figures()).items() if value is not False}
    if given.get("hit_dice", creature.hit_dice) != creature.hit_dice:
        figures.pop("thac0", None)
        figures.pop("saves", None)
    return {figure: value for figure, value in figures.items() if figure not in given}


def _hit_points(table: Table, given: Figures, dice: Dice | None, notes: list[str]) -> tuple[int, ...]:
    stated: tuple[int, ...] = given.get("hit_points", ())
    how_many: int = given.get("count", len(stated) or 1)
    if len(stated) == 1:
        return stated * how_many
    if len(stated) > how_many:
        notes.append(f"Left over: {_in_words('hit_points', stated[how_many:])}.")
    if len(stated) >= how_many:
        return stated[:how_many]
    if dice is None:
        raise Refusal(f"The line has hit points for {len(stated)} foes, not {how_many}. Give hp or hd as well.")
    if dice.lowest != dice.highest and (stated or "hit_dice" in given):
        notes.append(f"Hit points were rolled on {dice}{f' for the last {how_many - len(stated)}' if stated else ''}.")
    return (*stated, *(max(1, dice.total(dice.roll(table.dice))) for _ in range(how_many - len(stated))))


def _remember(table: Table, creature: KnownCreature | None, group: FoeGroup, dice: Dice | None) -> list[str]:
    """Keeps a new creature, or corrects one of the campaign's own. `dice` are what it will roll for hit points."""
    if dice is None and len(set(group.hit_points)) > 1:
        return [f"{group.creature} is not remembered, since it has neither hit dice nor one figure for hit points."]
    creature = creature or table.remember(
        KnownCreature(name=group.creature, ac=group.ac, hit_points=Dice("1")), "creatures"
    )
    creature.update(group.figures())
    creature.hit_points = dice or Dice(str(group.hit_points[0]))
    return []


def _require_new_name(table: Table, name: str) -> None:
    if len(name) > limits.NAME_LENGTH:
        raise InvalidOption("creature", f"use 1 to {limits.NAME_LENGTH} characters for its name.")
    if character := names.find_exact(name, by_name(table.characters)):
        raise Refusal(f"{character.name} is a character. For a foe, choose another name.")


def _gaps(group: FoeGroup, creature: KnownCreature | None) -> list[str]:
    missing = [] if group.thac0 is not None else ["THAC0"]
    # A creature of the bestiary that has no attack is meant to have none.
    if not group.routine and (creature is None or creature.id or creature.routine):
        missing.append("damage")
    return [f"Missing: {' and '.join(missing)}. /fight edit can give that."] if missing else []


def _unfinished(
    line: StatLine, given: Figures, said: str, known: dict[str, KnownCreature], *, on_trial: bool
) -> Refusal:
    """`said` is how the line was read."""
    acs = " or ".join(f"AC {ac}" for ac in powers.descending_acs(line) if "ac" not in given)
    sentences = (
        "" if on_trial else "Nothing was added.",
        names.nearest(line.name, known).strip(),
        said,
        _missing(given, with_options=not on_trial),
        "Add that to the line." if on_trial else "Add that to the line, or give it as an option.",
        f"AC {line.ascending_ac} is ascending, so write {acs}, as its publisher converts it." if acs else "",
    )
    return Refusal(" ".join(filter(None, sentences)))


def _answer(table: Table, request: FoeRequest, key: str, question: str, answers: dict[str, Any]) -> Any:
    """What was answered about these foes, or else it asks. A rehearsal may ask the same of its warm-up."""
    key = f"{key} of {request.creature}"
    if key in table.caller.answers:
        return table.caller.answers[key]
    buttons = {label: {key: answer} for label, answer in answers.items()}
    raise TwoReadings(question, buttons, "campaign" if request.encounter else "fight")


def _descending_ac(table: Table, request: FoeRequest, line: StatLine, said: str) -> Any:
    question = f"Nothing was added. {said} Which descending AC does AC {line.ascending_ac} stand for?"
    return _answer(table, request, "ac", question, {f"AC {ac}": ac for ac in powers.descending_acs(line)})


def _style(table: Table, request: FoeRequest, name: str, given: Figures, line: StatLine | None) -> Figures:
    """That of a new creature, where drag makes it matter and nothing says that it is at home in the water."""
    weapon = next((each for each in given.get("routine", ()) if each.use != Use.NATURAL), None)
    if weapon is None or "style" in given or table.setup.rules == RuleSet.ADAPTATION:
        return {}
    if line and powers.swims(line):
        return {}
    question = (
        f"Nothing was added. How much at home in the water is {name}? A sea creature suffers no drag on its "
        f"{weapon.name.lower()}, an amphibious one suffers half, and a land-dweller all of it."
    )
    return {"style": Style(_answer(table, request, "style", question, _STYLES))}


def _named(
    table: Table, request: FoeRequest, given: Figures, known: dict[str, KnownCreature], notes: list[str]
) -> KnownCreature | None:
    """None for a new creature."""
    name = request.creature
    if len(name) > limits.CHOICE_LENGTH:
        raise InvalidOption("creature", f"use 1 to {limits.NAME_LENGTH} characters for its name, or paste a stat line.")
    if (creature := names.find_whole_name(name, known)) is None and _lacking(given):
        advice = f"{_NEW_CREATURE} {_missing(given)}"
        creature = names.require_one(name, known, "creature", advice)
        # Part of a name with figures of its own is as likely to be a new creature that lacks one.
        if given.keys() & {"ac", "hit_dice", "thac0", "routine"}:
            question = f"Nothing was added. Does {words.quoted(name)} mean {creature.name}? {advice}"
            _answer(table, request, "kind", question, {creature.name: True})
        else:
            notes.append(f"I took {words.quoted(name)} to mean {creature.name}.")
    return creature


def _completed_line(
    table: Table,
    request: FoeRequest,
    line: StatLine,
    given: Figures,
    creature: KnownCreature | None,
    notes: list[str],
) -> Figures:
    """What was given, with all else that the line says or implies, over what the creature of its name has."""
    given = given | powers.from_classes(table, line, given, notes)
    if line.count_dice and "count" not in given:
        given["count"] = powers.rolled_count(table, line.count_dice, notes)
    elif line.count_dice:
        notes.append(f"Your count of {given['count']} wins over the line's {line.count_dice}.")
    if creature and line.routine and request.damage is None:
        given["routine"] = powers.routine_of(line, creature, notes)
    inherited = _inherited(creature, given) if creature else {}
    if line.attacks and "routine" in inherited and len(inherited["routine"]) != line.attacks:
        notes.append(f"Its usual routine, {routine_words(inherited.pop('routine'))}, does not fit the line's attacks.")
    usual_powers, usual_spells = inherited.pop("powers", ()), inherited.pop("spells", ())
    has_no_spells = Sort.SPELLS in line.denied and not line.spells and request.spells is None
    if request.powers is None:
        printed = powers.powers(line, (inherited | given).get("routine", ()), notes)
        # A caster with no list would have every spell of its class.
        printed = tuple(power for power in printed if not (has_no_spells and power.does == Does.CASTS))
        inherited["powers"] = powers.kept(usual_powers, line, printed, notes)
        given["powers"] = printed + inherited["powers"]
    if request.spells is None and line.spells:
        given["spells"] = powers.printed_spells(table, line.spells, notes)
    elif request.spells is None and not has_no_spells:
        inherited["spells"] = usual_spells
    if overruled := [option for option in ("powers", "spells") if getattr(request, option) and getattr(line, option)]:
        notes.append(f"Your {' and '.join(overruled)} replace those of the line.")
    if creature and (borrowed := _listed(_known(inherited))):
        notes.append(f"From {creature.name} {'as remembered' if creature.id else 'in the bestiary'}: {borrowed}.")
    return inherited | given


def group_for(table: Table, request: FoeRequest, *, on_trial: bool = False) -> tuple[FoeGroup, list[str]]:
    """The foes with their hit points rolled, and notes for the DM on where each figure came from.

    Foes `on_trial` will never be stored, so nothing is remembered of them, and no option or edit can complete them.
    """
    known = bestiary.known_creatures(table)
    typed = request.figures() | _known({"count": request.count, "hit_points": (request.hp,) if request.hp else ()})
    if line := stat_line_in(request.creature, known):
        printed = _known({figure: getattr(line, figure) for figure in _WORDS if figure not in ("powers", "spells")})
        given, name, notes = printed | typed, line.name, _reading(line, printed, typed)
        creature = _named_by(line, given, known)
        if creature is None and (lacking := _lacking(given)):
            if lacking != ["AC"] or line.ascending_ac is None:
                raise _unfinished(line, given, " ".join(notes), known, on_trial=on_trial)
            given["ac"] = _descending_ac(table, request, line, " ".join(notes))
    else:
        given, name, notes = typed, request.creature, []
        creature = _named(table, request, given, known, notes)
    if creature is None:
        _require_new_name(table, name)
        given |= _style(table, request, name, given, line)
    if line:
        figures = _completed_line(table, request, line, given, creature, notes)
    else:
        figures = (_inherited(creature, given) if creature else {}) | given

    if "routine" in given:
        figures["routine"] = bestiary.checked_routine(table, figures["routine"], notes)
    figures |= powers.typed_powers(table, request, figures.get("routine", ()), notes)
    hit_dice = figures.get("hit_dice")
    stated_dice = hit_dice.hit_points if "hit_dice" in given and hit_dice else None
    if hit_dice and "thac0" not in figures:
        figures["thac0"] = hit_dice.thac0(table.setup.tables)
        notes.append(f"Worked out from HD {hit_dice}: THAC0 {figures['thac0']}.")
    given = given | _known({"count": figures.get("count")})
    group = FoeGroup(
        creature=creature.name if creature else name,
        hit_points=_hit_points(table, given, stated_dice or (creature.hit_points if creature else None), notes),
        **{figure: value for figure, value in figures.items() if figure in fields_of(StatBlock)},
        revealed=bool(request.reveal),
        ally=bool(request.ally),
        position=request.place or "water",
        rank=request.rank or "front",
        apart=bool(request.apart),
    )
    if on_trial:
        # A name with a count, such as 7 sahuagin, can have been read in only one way.
        return group, notes if given.keys() - {"count"} else []
    # Only the campaign's own creatures have ids. A stat line describes these foes, and corrects nothing.
    if creature is None or (creature.id and not line and not _lacking(typed)):
        # One who comes alone with hit points of their own is somebody, such as a leader, and keeps them.
        is_somebody = len(group.hit_points) == 1 and "hit_points" in given and not (line and line.count_dice)
        notes += _remember(table, creature, group, None if is_somebody else stated_dice)
    if request.apart is not None and len(group.hit_points) == 1:
        notes.append("apart does nothing for one foe, which has a turn of its own anyway.")
    return group, list(dict.fromkeys([*notes, *powers.warnings(table, group), *_gaps(group, creature)]))
