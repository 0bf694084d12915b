"""Reads the powers that need no victim: defences, regeneration, morale and casting.

Each reader takes a match on folded text, and raises `ValueError` unless it understands every word.
"""

import re
from collections.abc import Callable

import rules
from bot.models import classes, limits
from bot.stat_lines.power_results import DICE, EACH_ROUND, EFFECTS, amount
from rules import Dice, Does, Kind, Nature, Power, When

_HIGHEST_MORALE_ON_DICE = 20

_NATURES = {nature.value: nature for nature in Nature} | {"electricity": Nature.LIGHTNING, "poisons": Nature.POISON}
_SPELLS = {Nature.SLEEP, Nature.CHARM, Nature.HOLD}
_OTHER_HARM = re.compile(r"fear|acid|gas|disease|paraly[a-z]+|petrification|polymorph|illusions?|death magic")
_KINDS = {
    **dict.fromkeys(("pierce", "piercing"), (Kind.PIERCE,)),
    **dict.fromkeys(("slash", "slashing"), (Kind.SLASH,)),
    **dict.fromkeys(("crush", "crushing"), (Kind.CRUSH,)),
    "staff": (Kind.STAFF,),
    **dict.fromkeys(("blunt", "bludgeoning"), (Kind.CRUSH, Kind.STAFF)),
}
_MAGIC_WEAPON = r"(?:an? )?(?:\+([0-9]{1,2})(?: or better)?(?: magic(?:al)?)?(?: weapons?)?|magic(?:al)? weapons?)"
_MAGIC_WEAPON_OR_BETTER = rf"{_MAGIC_WEAPON}(?: or better)?"
_CASTS = r"(?:casts(?: spells)?|spells) as (?:an? )?"
_CLASS = r"(?P<class>[a-z][a-z -]*)"


def _items(text: str) -> list[str]:
    return re.split(r",? (?:and|or|&) |, ?|/", text)


def _figure(text: str, highest: int) -> Dice:
    if not 1 <= int(text) <= highest:
        raise ValueError(text)
    return Dice(text)


def _immune(written: re.Match[str]) -> list[Power]:
    items = _items(written[1])
    others = [item for item in items if item not in _NATURES]
    natures = [_NATURES[item] for item in items if item in _NATURES]
    # Any other word may limit the whole list, and so may "spells" in a list with fire or poison in it.
    if not natures or not all(map(_OTHER_HARM.fullmatch, others)) or (written[2] and not _SPELLS.issuperset(natures)):
        raise ValueError(written[0])
    powers = [Power(When.ALWAYS, Does.IMMUNE, nature=nature) for nature in natures]
    rest = Power(When.ALWAYS, Does.REMINDER, reminder=f"immune to {', '.join(others)}{written[2] or ''}")
    return [*powers, rest] if others else powers


def _half_from(written: re.Match[str]) -> list[Power]:
    items = _items(written[1])
    if not all(item in _KINDS for item in items):
        raise ValueError(written[0])
    return [Power(When.ALWAYS, Does.HALF_FROM, subject=kind.value) for item in items for kind in _KINDS[item]]


def _needs_magic(written: re.Match[str]) -> list[Power]:
    return [Power(When.ALWAYS, Does.NEEDS_MAGIC, amount=_figure(written[1] or "1", limits.MAGIC[1]))]


def _magic_resistance(written: re.Match[str]) -> list[Power]:
    return [Power(When.ALWAYS, Does.MAGIC_RESISTANCE, amount=_figure(written[1], 100))]


def _regenerates(written: re.Match[str]) -> list[Power]:
    return [Power(When.ROUND, Does.REGENERATES, amount=amount(written[1]))]


def _morale(written: re.Match[str]) -> list[Power]:
    score = written[1]
    if written[2] or (score.isdigit() and int(score) > _HIGHEST_MORALE_ON_DICE):
        return [Power(When.ALWAYS, Does.MORALE, amount=_figure(score, limits.MORALE))]
    return [Power(When.ALWAYS, Does.MORALE, subject=score)]


def _casts(written: re.Match[str]) -> list[Power]:
    named, level = classes.read(written["class"]).names, _figure(written["level"], classes.HIGHEST_LEVEL)
    if len(named) != 1 or not rules.spells_of(rules.ClassLevel(named[0], classes.HIGHEST_LEVEL)):
        raise ValueError(written[0])
    return [Power(When.ALWAYS, Does.CASTS, subject=named[0], amount=level)]


_FORMS: dict[str, Callable[[re.Match[str]], list[Power]]] = {
    r"(?:immune to|immunity to|immune:|immunities:|unaffected by) (.+?)( spells?)?": _immune,
    r"(?:takes )?(?:half|1/2)(?: damage)? from (.+?)(?: weapons)?": _half_from,
    rf"(?:needs|requires) {_MAGIC_WEAPON_OR_BETTER}(?: to hit)?": _needs_magic,
    rf"{_MAGIC_WEAPON_OR_BETTER}(?: needed| required)?(?<![0-9]) to hit": _needs_magic,
    rf"(?:(?:hit|harmed) only|only (?:hit|harmed)) by {_MAGIC_WEAPON_OR_BETTER}": _needs_magic,
    r"(?:magic resistance|mr):? ([0-9]{1,3}) ?%?": _magic_resistance,
    r"(?:magic resistan(?:ce|t)|resists magic|mr) \(([0-9]{1,3}) ?%\)": _magic_resistance,
    r"([0-9]{1,3}) ?% resistan(?:ce|t) to magic": _magic_resistance,
    r"([0-9]{1,3}) ?% magic resistan(?:ce|t)": _magic_resistance,
    rf"regenerat(?:es?|ion):? ({DICE})(?: ?hp| hit points?| points?)?(?:{EACH_ROUND})?": _regenerates,
    rf"regenerat(?:es?|ion) \(({DICE})(?: ?hp| hit points?| points?)?{EACH_ROUND}\)": _regenerates,
    r"(?:morale|ml):? ([0-9]{1,3}(?:-[0-9]{1,2})?)( ?%)?": _morale,
    r"fearless|never checks morale": lambda _: [Power(When.ALWAYS, Does.FEARLESS)],
    rf"always ({'|'.join(EFFECTS)})": lambda written: [Power(When.ALWAYS, Does.EFFECT, subject=EFFECTS[written[1]])],
    rf"{_CASTS}level (?P<level>[0-9]{{1,3}}) {_CLASS}": _casts,
    rf"{_CASTS}(?P<level>[0-9]{{1,3}})(?:st|nd|rd|th)[ -]level {_CLASS}": _casts,
    rf"{_CASTS}{_CLASS} (?P<level>[0-9]{{1,3}})": _casts,
}


def read_standing(text: str) -> list[Power]:
    """Raises `ValueError` if it is none of them."""
    for form, read in _FORMS.items():
        if written := re.fullmatch(form, text):
            return read(written)
    raise ValueError(text)
