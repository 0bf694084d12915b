"""Reads a creature's powers from phrases. Whatever is not wholly understood is kept as a reminder."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot import limits
from bot.readers.dice import duration_words
from bot.readers.powers.labels import TIMING, Label, NoSuchStrike, as_labelled, read_labels, read_standing
from bot.readers.powers.results import NO_FIGURES, is_named, mended, read_named, read_result
from bot.readers.stat_lines.fields import split_outside_brackets
from bot.words import clip, counted, fold, quoted, tidy
from rules import Does, Duration, Nature, Power, Weapon, When

_LONGEST_READ = 200
_NOTE = re.compile(r"(?:^|[,.]? |(?<=:))note: ?(?=\S)", re.IGNORECASE)
_TIMED = re.compile(rf"(?:, ?| \(| (?=recharge))(?!every round)({TIMING})\)?$", re.IGNORECASE)
_FIELD = re.compile(r"^sa:? ")
_PLAINLY_AN_ACTION = re.compile(r"\b(?:breath(?: weapon)?|gaze|shock|spit|spray|ink|song|ray|bolt|blast)$")
_ONE_OF_A_KIND = {
    Does.MORALE: "morale",
    Does.MAGIC_RESISTANCE: "magic resistance",
    Does.NEEDS_MAGIC: "need of a magic weapon",
    Does.REGENERATES: "regeneration",
}


def _reminder(words: str, why: str = "") -> Power:
    words = f"{words} (not applied: {why})" if why else words
    return Power(When.ALWAYS, Does.REMINDER, reminder=clip(words, limits.POWERS_LENGTH))


def _folded(text: str) -> str:
    """Folds text of any length. `fold` reads only so far, and could cut off the words that limit a power."""
    if len(text) > _LONGEST_READ:
        raise ValueError(text)
    return fold(text)


def _noted(powers: list[Power], note: str) -> list[Power]:
    """Puts the note on the first power, since the last of a list may be a reminder already."""
    return [replace(powers[0], reminder=note), *powers[1:]] if note else powers


def _is_bare(rider: Power, named: Power) -> bool:
    """Says whether the rider is a `bite: poison` with no figures, which the named power says more about."""
    bare = read_named("poison" if named.nature == Nature.POISON else "paralysis")
    return replace(rider, strike=None) == bare


def _unlabelled(text: str, routine: Sequence[Weapon], earlier: Sequence[Power]) -> list[Power]:
    if not is_named(text := _FIELD.sub("", text)):
        return read_standing(text)
    power = read_named(text)
    if strikes := [rider.strike for rider in earlier if rider.strike and _is_bare(rider, power)]:
        return [replace(power, strike=strike) for strike in strikes]
    if power.does != Does.EFFECT and len({weapon.name for weapon in routine}) != 1:
        raise NoSuchStrike("it does not say which attack brings it")
    return [power]


def _labelled(label: Label, body: str, note: str, as_written: str) -> Power:
    """Reads the power that follows a label. `as_written` is all that follows the label, with its note."""
    power = Power(label.when, Does.REMINDER, reminder=as_written if body else note)
    timing = label.timing
    if label.name and (timed := _TIMED.search(body)):
        body, timing = body[: timed.start()], ", ".join(filter(None, (timing, timed[1])))
    if label.timing:
        power = replace(power, reminder=f"{power.reminder} ({label.timing})")
    if label.when != When.ROUND:
        implied = "breath" if re.search(r"\bbreath(?: weapon)?$", fold(label.name or "")) else None
        with suppress(ValueError):
            power = _noted([read_result(_folded(body), implied)], ", ".join(filter(None, (timing, note))))[0]
    return replace(power, when=label.when, strike=label.strike, name=label.name, uses=label.uses)


def _names_an_action(name: str, power: Power, *, printed: bool) -> bool:
    """Says whether a name is an action's, and not a heading, as in `Weakness: poison`.

    A `printed` name was not written for this reader.
    """
    if power.does == Does.REMINDER:
        return False
    has_figures = power.reminder != NO_FIGURES and bool(power.save or power.amount or power.duration)
    return bool(_PLAINLY_AN_ACTION.search(fold(name))) or (has_figures and not printed)


def _text_and_note(phrase: str) -> tuple[str, str]:
    text, note = [*_NOTE.split(phrase, maxsplit=1), ""][:2]
    return text.rstrip(". "), note


def _read(phrase: str, routine: Sequence[Weapon], earlier: Sequence[Power] = (), *, printed: bool) -> list[Power]:
    text, note = _text_and_note(phrase)
    with suppress(ValueError):
        return _noted(_unlabelled(_folded(text), routine, earlier), note)
    with suppress(ValueError, NoSuchStrike):
        if (labelled := as_labelled(_folded(text), routine)) and _acts(
            read := _read(labelled, routine, printed=printed)
        ):
            return _noted(read, note)
    start, colon, body = (part.strip() for part in text.partition(":"))
    labels = read_labels(start, routine) if colon and (body or note) else []
    if not labels:
        return [_reminder(phrase if text else note or phrase)]
    powers = [_labelled(label, body, note, phrase.partition(":")[2].strip()) for label in labels]
    return powers if labels[0].certain or _names_an_action(start, powers[0], printed=printed) else [_reminder(phrase)]


def _acts(powers: list[Power]) -> bool:
    return any(power.does != Does.REMINDER for power in powers)


def _would_act(text: str, routine: Sequence[Weapon], *, printed: bool) -> bool:
    try:
        return all(_acts(_read(part.strip(), routine, printed=printed)) for part in split_outside_brackets(";", text))
    except (ValueError, NoSuchStrike):
        return False


def _refuse_a_slip(phrase: str, routine: Sequence[Weapon]) -> None:
    """Refuses a mistyped power, which would look like a reminder that was meant, and do nothing in the fight."""
    text = _text_and_note(phrase)[0]
    for meant in mended(fold(text)) if len(text) <= _LONGEST_READ else ():
        # Nearly any words can name an action, so a name that the DM did not type is held to the stricter rule.
        if _would_act(meant, routine, printed=meant.partition(":")[0] != fold(text).partition(":")[0]):
            raise ValueError(
                f'I could not read {quoted(text)}. Did you mean "{meant}"? For a reminder, put note: before it'
            )


def _one_only(power: Power) -> str | None:
    """Names the power's kind, if a creature can have only one of that kind."""
    return f"action called {fold(power.name)}" if power.name else _ONE_OF_A_KIND.get(power.does)


def _add(powers: list[Power], phrase: str, routine: Sequence[Weapon], *, printed: bool) -> None:
    try:
        new = _read(phrase, routine, powers, printed=printed)
        if not printed and not _acts(new):
            _refuse_a_slip(phrase, routine)
    except NoSuchStrike as why:
        new = [_reminder(phrase, str(why))]
    new = [power for power in dict.fromkeys(new) if power not in powers]
    for what in filter(None, map(_one_only, new)):
        if what in map(_one_only, powers):
            raise ValueError(f"it can have only one {what}")
    powers += new


def tells_more(rider: Power, vague: Power) -> bool:
    """Says whether the rider is about the same poison or paralysis as one that has no figures."""
    if rider.when != When.HIT or rider == vague:
        return False
    if rider.does == Does.REMINDER:
        return bool(re.search("poison|venom" if vague.nature else "paraly", rider.reminder or "", re.IGNORECASE))
    return rider.subject == vague.subject or (rider.nature == vague.nature == Nature.POISON and rider.subject is None)


def _is_said_better(rider: Power, other: Power) -> bool:
    is_alike = other.subject == rider.subject or (other.nature == rider.nature == Nature.POISON and not other.subject)
    is_on_its_strike = other.when == When.HIT and other.strike == rider.strike
    return other != rider and is_on_its_strike and is_alike and _is_bare(rider, other)


def _unless_fearless(powers: list[Power]) -> tuple[Power, ...]:
    fearless = any(each.does == Does.FEARLESS for each in powers)
    return tuple(
        _reminder(in_words(each), "it is fearless") if fearless and each.does == Does.MORALE else each
        for each in powers
    )


def _without_repeats(powers: list[Power]) -> tuple[Power, ...]:
    """Drops repeated powers. A line with `bite: poison` and then `SA poison` has one poison, the bite's."""
    powers = [each for each in powers if not any(_is_said_better(each, other) for other in powers)]
    vague = [each for each in powers if each.when == When.HIT and not each.strike and each.reminder == NO_FIGURES]
    told = [each for each in powers if each not in vague]
    repeats = [each for each in vague if not each.save_bonus and any(tells_more(rider, each) for rider in told)]
    return _unless_fearless([each for each in powers if each not in repeats])


def read_powers(text: str, routine: Sequence[Weapon]) -> tuple[Power, ...]:
    """Reads typed phrases with semicolons between them, or `none`.

    It raises `ValueError` past a limit, for a phrase that is one slip from a power, and for phrases that disagree.
    """
    if max(len(text), len(line := tidy(text))) > limits.POWERS_LENGTH:
        raise ValueError(f"powers can be at most {limits.POWERS_LENGTH:,} characters long")
    phrases = list(filter(None, map(str.strip, split_outside_brackets(";", line))))
    if not phrases:
        raise ValueError("write phrases with semicolons between them, or none")
    if len(phrases) == 1 and fold(phrases[0]).rstrip(".") == "none":
        return ()
    powers: list[Power] = []
    for phrase in phrases:
        _add(powers, phrase, routine, printed=False)
    if len(read := _without_repeats(powers)) > limits.POWERS:
        raise ValueError(f"a creature can have at most {limits.POWERS} powers")
    return read


def read_phrases(phrases: Sequence[str], routine: Sequence[Weapon]) -> tuple[Power, ...]:
    """Reads a stat line's phrases, and refuses none. Those past the limit are kept together as the last reminder."""
    lines = [clip(line, limits.POWERS_LENGTH) for line in map(tidy, phrases) if line]
    powers: list[Power] = []
    for place, phrase in enumerate(lines):
        before = list(powers)
        try:
            _add(powers, phrase, routine, printed=True)
        except ValueError as why:
            powers.append(_reminder(phrase, str(why).partition(". ")[0]))
        if len(powers) + (place < len(lines) - 1) > limits.POWERS:
            rest = _reminder("; ".join(lines[place:]), f"a creature has at most {limits.POWERS} powers")
            return _without_repeats([*before, rest])
    return _without_repeats(powers)


_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_TOO_LONG_TO_COUNT = 5 * _MINUTE


def _time(duration: Duration) -> str:
    """Writes a duration. Nobody can picture hundreds of rounds, so those are told by the clock."""
    least, most = (max(1, figure) * duration.seconds for figure in (duration.dice.lowest, duration.dice.highest))
    if duration.seconds >= _MINUTE or most < _TOO_LONG_TO_COUNT:
        return duration_words(duration)
    for unit, seconds in (("day", _DAY), ("hour", _HOUR), ("minute", _MINUTE)):
        if least % seconds == most % seconds == 0:
            longest = counted(most // seconds, unit)
            return longest if least == most else f"{duration_words(duration)} ({least // seconds} to {longest})"
    about = "about" if least == most else "up to" if most % _MINUTE == 0 else "up to about"
    return f"{duration_words(duration)} ({about} {round(most / _MINUTE)} minutes)"


def _when(power: Power) -> str:
    if power.when == When.HIT:
        return f"On a hit with its {power.strike.lower()}" if power.strike else "On any hit"
    if power.when == When.ROUND:
        return "Each round"
    marks = ["aimed" if power.when == When.AIMED else "action", *([counted(power.uses, "use")] if power.uses else [])]
    return f"{power.name} ({', '.join(marks)})"


def _result(power: Power) -> str:
    time = power.duration and _time(power.duration)
    if power.does == Does.DAMAGE:
        return f"{power.amount} {f'{power.nature} ' if power.nature else ''}damage"
    if power.does == Does.DEATH:
        return f"die after {time}" if time else "die"
    harm = f", with {power.amount} damage each round" if power.amount else ""
    return f"{power.subject} {f'for {time}' if time else 'until removed'}{harm}"


def _to_a_victim(power: Power) -> str:
    if power.save is None:
        return f"{_result(power)}, no save"
    save = f"save against {power.save}{f' at {power.save_bonus:+d}' if power.save_bonus else ''}"
    return f"{_result(power)}, {save} for half" if power.on_save == "halves" else f"{save} or {_result(power)}"


def _what(power: Power) -> str:
    standing = {
        Does.REGENERATES: f"Regenerates {power.amount} each round",
        Does.IMMUNE: f"Immune to {power.nature}",
        Does.NEEDS_MAGIC: f"Needs a +{power.figure} weapon to harm it",
        Does.HALF_FROM: f"Half damage from {power.subject} weapons",
        Does.MAGIC_RESISTANCE: f"Magic resistance {power.figure}%",
        Does.MORALE: f"Morale {power.figure}%" if power.amount else f"Morale {power.subject} (not rolled)",
        Does.FEARLESS: "Fearless",
        Does.CASTS: f"Casts as a level {power.figure} {power.subject}",
    }
    if power.does in standing:
        return standing[power.does]
    return f"Always {power.subject}" if power.when == When.ALWAYS else f"{_when(power)}: {_to_a_victim(power)}"


def in_words(power: Power) -> str:
    """Describes a power in one line of plain text, which may quote what the DM typed."""
    reminder = f"Reminder: {power.reminder}"
    if power.does == Does.REMINDER:
        return reminder if power.when == When.ALWAYS else f"{_when(power)}, a reminder: {power.reminder}"
    return f"{_what(power)}. {reminder}" if power.reminder else _what(power)
