"""Reads a stat line's attacks and damage, and what a hit does besides, as in `1d6 + poison`."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot import limits
from bot.readers import routines
from bot.readers.routines import NOT_HIT_POINTS, parse_routine
from bot.readers.stat_lines.fields import Field, Notes, depths, split_outside_brackets
from bot.words import counted
from rules import Weapon

MARK = "\x01"
"""Stands where an aside was. A plain line has no control characters of its own."""
_SPECIAL = r"poison|paraly[a-z]+|disease|special(?!i[sz])|drain|petrif[a-z]+|save|see [a-z]+"
_ELEMENT = r"(?:acid|fire|heat|cold|electric[a-z]*|lightning|shock|poison|blood|drain)\b"
_AMOUNT = r"(?:[0-9]*d[0-9]+|[0-9]+-[0-9]+)"
_START = re.compile(
    r" ?(?:\+|\bplus\b) ?"
    rf"(?=(?!d[0-9])[a-z]|(?:{_AMOUNT}|[0-9]+)(?: {NOT_HIT_POINTS}|/(?:round|rd|level))|{_AMOUNT} (?!each|x)[a-z])"
    # With no spaces, `1d8+1 cold` is one roll of cold damage.
    rf"| (?:\+|plus) (?=[0-9]+ (?:{_ELEMENT}|[a-z]+ [a-z]))"
    rf"| (?:and|&) (?={_SPECIAL})"
    rf"|(?<=[0-9]), (?=(?:{_SPECIAL})[^()]*\))"
    rf"|(?P<bracket> ?\((?:\+ ?|plus )?)(?={_SPECIAL})"
)
_NEXT_STRIKE = re.compile(r"/(?!round|rd\b|turn|day|level|hit)| and (?=[^()]*\([0-9]*d[0-9])")


def mark_asides(text: str) -> tuple[str, list[str]]:
    """Returns the text with a `MARK` in place of each aside, and the asides in order."""
    open_at, asides, kept, done = depths(text), [], "", 0
    while (start := _START.search(text, done)) and start.end() < len(text):
        end, depth = start.end(), open_at[start.end()]
        while end < len(text):
            ends_strike = not start["bracket"] and _NEXT_STRIKE.match(text, end)
            if open_at[end] == depth and (text[end] in ")]" or ends_strike):
                break
            end += 1
        asides.append(text[start.end() : end].strip())
        kept += text[done : start.start()] + MARK
        done = end + bool(start["bracket"])
    return kept + text[done:], asides


_UNNAMED = "Attack"
_PLACES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth")
_DICE = r"[0-9]*d[0-9]|[0-9]-[0-9]"
_OR = r",? or (?!(?:die|be|take|suffer|fall|lose)\b)"
_BRACKETS = re.compile(r" ?[(\[](?!x ?[0-9]+\))[^()\[\]]*[)\]]")
_BY_WEAPON = re.compile(r"(?:by |as |per )?weapon(?: type)?(?: \(([^()]*)\))?")
_ANOTHER_ATTACK = re.compile(rf" ?(?:and )?(?:[0-9]|(?:\+[0-9] )?(?:[a-z]+:? ){{1,3}}(?:\+[0-9] )?\(?(?:{_DICE}))")
_CHOICE_IN_BRACKETS = re.compile(rf"(?<=[0-9{MARK}]) or [^()]*(?=\))")
_BONUS_TO_HIT = re.compile(rf"(?<![0-9])(?<![0-9] )\+[0-9] (?=[a-z' -]+\((?:{_DICE}))")
_BONUS_BESIDE_DICE = re.compile(rf"{_BONUS_TO_HIT.pattern}|(?<=[a-z]) ?\+[0-9](?= \((?:{_DICE}))")
_UNIT = re.compile(r"(?<=[0-9]) (?:(?:hit )?points?(?: of damage)?|damage|dmg|hp)(?! [a-z])\b")
_PLUS_ANOTHER_ATTACK = re.compile(rf"(?<=\)) (?:\+|plus) (?=(?:[0-9] )?[a-z ]+ \((?:{_DICE}))")
_WORDS_FOR_DICE = re.compile(r"(?:[0-9] )?[a-z ]+ \([a-z ]+\)")
_ROLLED_COUNT = re.compile(
    r"(?:^|[,/] ?| and | or )[0-9]*[-d][0-9]+(?:$| or | ?x| \(| [a-z ]+(?:s\b| \())", re.IGNORECASE
)
"""Among attacks, dice count the strikes in `1-4 bites` and `1d4 x arm (1d6)`."""
_COUNT_THEN_DICE = re.compile(r"([0-9]{1,2}) ?\(((?:[0-9]*d[0-9]|[0-9]+-[0-9])[^()]*)\)", re.IGNORECASE)


class _Strike(NamedTuple):
    weapon: Weapon
    asides: tuple[str, ...] = ()


class Attacks(NamedTuple):
    routine: tuple[Weapon, ...] = ()
    powers: tuple[str, ...] = ()
    """What its hits do besides damage."""


def _without_remark(text: str) -> tuple[str, str]:
    """Splits off a remark after a comma. A comma may also lead to another attack, or to more about one weapon."""
    first, *others = split_outside_brackets(",", text)
    while others:
        if len(routines.pieces(f"{first},{others[0]}")) == len(routines.pieces(first)):
            first += "," + others.pop(0)
        elif _ANOTHER_ATTACK.match(others[0]):
            first += "/" + others.pop(0).strip().removeprefix("and ")
        else:
            break
    return first, ",".join(others)


def _strikes_in(piece: str) -> int | None:
    try:
        return len(parse_routine(piece.replace(MARK, "")))
    except ValueError:
        return None


def _with_asides(text: str, asides: list[str]) -> tuple[list[_Strike], list[str]]:
    """Returns the strikes of a marked text, and the asides that belong to none of them."""
    routine = parse_routine(text.replace(MARK, ""))
    pieces = routines.pieces(text)
    sizes = [_strikes_in(piece) or 0 for piece in pieces]
    if not all(sizes):
        # The names and the dice are in two lists.
        pieces = [piece for piece in pieces if re.search(_DICE, piece)]
        sizes = [1] * len(pieces)
    if sum(sizes) != len(routine) or "".join(pieces).count(MARK) != len(asides):
        return [_Strike(weapon) for weapon in routine], asides
    waiting, each = iter(asides), []
    for piece, size in zip(pieces, sizes, strict=True):
        each += [tuple(next(waiting) for _ in range(piece.count(MARK)))] * size
    return [_Strike(*pair) for pair in zip(routine, each, strict=True)], []


def _without_harmless(text: str) -> tuple[str, list[str]]:
    """Takes out of a list of whole attacks those that have words for their dice, such as `1 x gaze (charm)`."""
    pieces = split_outside_brackets("/| and ", text)
    harmless = [piece for piece in pieces if _WORDS_FOR_DICE.fullmatch(piece) and not _strikes_in(piece)]
    if len(harmless) in (0, len(pieces)):
        return text, []
    return "/".join(piece for piece in pieces if piece not in harmless), harmless


def _one_routine(text: str, field: Field, notes: Notes) -> list[_Strike]:
    text = _PLUS_ANOTHER_ATTACK.sub("/", re.sub(r"^\[(.*)\]$", r"\1", text.strip()))
    if re.match(r"[+-][0-9]+ ?(?:[,/(]|$)", text):
        raise ValueError("a bonus alone is not damage")
    text, remark = _without_remark(text)
    text, harmless = _without_harmless(text)
    text, asides = mark_asides(_UNIT.sub("", text))
    unused = [remark, *harmless, *_CHOICE_IN_BRACKETS.findall(text)]
    text = _CHOICE_IN_BRACKETS.sub("", text)
    # Printed dice include the weapon's bonus, unless they are its plain ones, which is when a routine can read both.
    beside_dice = _BONUS_TO_HIT if _strikes_in(text) else _BONUS_BESIDE_DICE
    bonuses, text = beside_dice.findall(text), beside_dice.sub("", text)
    if by_weapon := _BY_WEAPON.fullmatch(text.replace(MARK, "")):
        text = by_weapon[1] + MARK * len(asides) if by_weapon[1] else ""
    if not text or re.search(r"\b(?:by|as|per) weapon", _BRACKETS.sub("", text)):
        raise ValueError("it names no weapon and no dice")
    try:
        strikes, unplaced = _with_asides(text, asides)
    except ValueError:
        # Without its brackets, "2 claws (1d4 each round)" would be a different attack, so the dice must be outside.
        bare = _BRACKETS.sub("", text)
        if not re.search(_DICE, bare):
            raise
        strikes, unplaced = _with_asides(bare, asides)
        unused += _BRACKETS.findall(text)
    for words in (*unused, *unplaced):
        notes.add_rest(field, words.replace(MARK, ""))
    for bonus in bonuses:
        notes.add(f"the {bonus.strip()} in {field.label}", "the dice are as printed, and it is not added to hit")
    return strikes


def _first_routine(field: Field, notes: Notes) -> tuple[list[_Strike], int]:
    """Returns the first choice of attacks that can be read, and its place among the choices."""
    choices = split_outside_brackets(_OR, field.value.lower())
    for place, choice in enumerate(choices):
        with suppress(ValueError):
            strikes = _one_routine(choice, field, notes)
            for other in choices[:place] + choices[place + 1 :]:
                notes.add(f"or {other}", "a foe has one routine")
            return strikes, place
    notes.add(field, "no damage that can be rolled")
    return [], 0


def _attack_names(text: str) -> list[str]:
    """Returns a name for each strike in `2 claws, 1 bite` or `3 (claw/claw/bite)`, and none for other text."""
    if total := re.fullmatch(r"([0-9]{1,2}) \((.*)\)", text):
        names = _attack_names(total[2])
        return names * int(total[1]) if len(names) == 1 else names if len(names) == int(total[1]) else []
    if (total := re.fullmatch(r"([0-9]{1,2}) (?:x )?(([a-z]+)/\3\b.*)", text)) and (
        len(names := _attack_names(total[2])) == int(total[1])
    ):
        return names
    names = []
    for piece in re.split(r", and | and |[,/]", text):
        match = re.fullmatch(r"(?:([0-9]{1,2}) (?:x )?)?([a-z]+(?: [a-z]+)?)", piece.strip())
        if match is None:
            return []
        times = int(match[1] or 1)
        names += [match[2].removesuffix("s") if times > 1 else match[2]] * times
    return names


def _named(strikes: list[_Strike], names: list[str]) -> list[_Strike] | None:
    if any(strike.weapon.name != _UNNAMED for strike in strikes):
        return None
    try:
        return [
            strike._replace(weapon=weapon)
            for name, strike in zip(names, strikes, strict=True)
            for weapon in parse_routine(f"{name} {strike.weapon.damage}")
        ]
    except ValueError:
        return None


def _chosen_count(strikes: list[_Strike], place: int, attacks: Field, notes: Notes) -> str:
    """Returns the choice in `1 or 3` that goes with the damage that was read."""
    choices = split_outside_brackets(_OR, attacks.value.lower())
    if len(strikes) > 1 and str(len(strikes)) in choices:
        place = choices.index(str(len(strikes)))
    is_a_count = place < len(choices) and not re.match("see |special", choices[place])
    choice = choices.pop(place if is_a_count else 0)
    for other in choices:
        notes.add_rest(attacks, f"or {other}")
    return choice


def _counted(strikes: list[_Strike], place: int, attacks: Field, damage: Field, notes: Notes) -> list[_Strike]:
    text = _chosen_count(strikes, place, attacks, notes)
    if not _attack_names(text):
        text, remark = _without_remark(text)
        marked, others = mark_asides(text)
        text = marked.replace(MARK, "")
        for words in (*others, remark):
            notes.add_rest(attacks, words)
        if others:
            # In `1 bite + gaze; D 1-10 + petrification`, the aside is not the bite's.
            for aside in dict.fromkeys(aside for strike in strikes for aside in strike.asides):
                notes.add(f"{aside} in {damage.label}", "it may belong to another attack")
            strikes = [_Strike(strike.weapon) for strike in strikes]
    names = _attack_names(text) if re.match("[0-9]|.*/", text) else []
    number = re.fullmatch(r"([0-9]{1,9})(?:/1)?( ?\(.*| [a-z ]+)?", text)
    if not names and not number:
        notes.add(attacks, f"not a whole number of attacks, so {damage.label} is used once a round")
        return strikes
    times = int(number[1]) if number and not names else len(names)
    if not 1 <= times <= limits.STRIKES_IN_A_ROUTINE:
        notes.add(f"{attacks}; {damage}", f"a routine has 1 to {limits.STRIKES_IN_A_ROUTINE} attacks")
        return []
    kinds = list(dict.fromkeys(names))
    if len(strikes) == len(kinds) < times:
        strikes = [strikes[kinds.index(name)] for name in names]
    if len(strikes) not in (1, times):
        notes.add(f"{attacks}; {damage}", f"{counted(times, 'attack')}, but damage for {len(strikes)}")
        return []
    strikes = strikes * (times // len(strikes))
    named = _named(strikes, names)
    if named is None:
        notes.add_rest(attacks, (number[2] or "") if number else text)
    return named or strikes


def _strikes(attacks: Field | None, damage: Field | None, notes: Notes) -> list[_Strike]:
    if attacks and damage is None:
        if both := _COUNT_THEN_DICE.fullmatch(attacks.value):
            return _strikes(attacks._replace(value=both[1]), attacks._replace(value=both[2]), notes)
        if _ROLLED_COUNT.search(re.sub(r"\([^()]*\)", "()", attacks.value)):
            notes.add(attacks, "not a whole number of attacks")
            return []
        if re.search(r"[a-z]", attacks.value, re.IGNORECASE) and not re.match(r"\d+ or ", attacks.value):
            return _first_routine(attacks, notes)[0]
        notes.add(attacks, "no damage is given")
    if damage is None:
        return []
    strikes, place = _first_routine(damage, notes)
    if attacks is None:
        return strikes
    if not strikes:
        notes.add(attacks, "its damage was not read")
        return []
    return _counted(strikes, place, attacks, damage, notes)


def _phrase(aside: str, place: int, strikes: list[_Strike]) -> str:
    """Labels an aside with its strike, which goes by its number where no name tells it from the others."""
    name = strikes[place].weapon.name
    if not all(aside in strike.asides for strike in strikes if strike.weapon.name == name):
        return f"attack {place + 1}: {aside}"
    return aside if name == _UNNAMED else f"{name.lower()}: {aside}"


def read_attacks(attacks: Field | None, damage: Field | None, notes: Notes) -> Attacks:
    strikes = _strikes(attacks, damage, notes)
    phrases = []
    for place, strike in enumerate(strikes):
        for aside in strike.asides:
            if re.fullmatch(r"special|see [a-z]+", aside):
                notes.add(f'"{aside}" after the damage')
            else:
                phrases.append(_phrase(aside, place, strikes))
    routine = [strike.weapon for strike in strikes]
    for place, weapon in enumerate(routine):
        # A power rides on a name, so a strike that goes by its number needs a name of its own.
        if weapon.name == _UNNAMED and any(phrase.startswith(f"attack {place + 1}:") for phrase in phrases):
            routine[place] = replace(weapon, name=f"{_PLACES[place]} attack")
    return Attacks(tuple(routine), tuple(phrases))


def number_of_attacks(attacks: Field | None) -> int | None:
    plain = re.fullmatch(r"([0-9]{1,2})(?: or (?:see [a-z]+|special))?", attacks.value.lower()) if attacks else None
    return int(plain[1]) if plain else None
