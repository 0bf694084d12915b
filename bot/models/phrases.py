"""Plain-text phrases that both the history and the cards use."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.errors import Refusal
from bot.models import limits
from bot.names import counted
from rules import Combatant, Does, HouseRules, Power, Style, Trait

# In seconds: from what length a time is rounded, and to what.
_GRAINS = ((86_400, 3600), (3600, 300))
# A phone may make a dash of the hyphen.
_SPAN = re.compile(r"(?:(?P<kind>.+?) )??(?P<first>0|[1-9][0-9]{0,3})(?: ?[-‐‑‒–—−] ?(?P<last>[0-9]{1,4}))?")


def tally(house: HouseRules, swings: int) -> str:
    return f"{min(swings, house.swings_to_adapt)} of {house.swings_to_adapt}"


def why_no_tally(house: HouseRules, who: Combatant) -> str | None:
    if who.style != Style.NONE:
        return f"{who.style} style, nothing to learn"
    return None if house.keeps_tally(who) else "no adaptation under these rules"


def why_no_penalty(house: HouseRules, who: Combatant) -> str | None:
    """For someone with a tally, what spares them the rest of its penalty for now."""
    if not house.penalty(who.swings):
        return None
    if not who.in_water:
        return "no penalty while dry"
    return "no penalty in melee" if who.has(Trait.FREE_ACTION) else None


def adaptation(house: HouseRules, swings: int) -> str:
    return f"adaptation {house.penalty(swings)}" if house.penalty(swings) else "fully adapted"


def standing(house: HouseRules, who: Combatant, separator: str = ", ") -> str:
    """Someone's tally and penalty: "12 of 32, adaptation -5". It names no penalty where none applies."""
    penalty = why_no_penalty(house, who) or adaptation(house, who.swings)
    return why_no_tally(house, who) or f"{tally(house, who.swings)}{separator}{penalty}"


def duration(seconds: int) -> str:
    """Up to a minute in seconds, since that is how rounds are counted."""
    if seconds <= 60:
        return counted(seconds, "second")
    parts = []
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1)):
        amount, seconds = divmod(seconds, size)
        if amount:
            parts.append(counted(amount, unit))
    return " ".join(parts)


def rough_duration(seconds: int) -> str:
    """Exact in the last hour, and before that as a person would say it."""
    grain = next((grain for least, grain in _GRAINS if seconds >= least), 1)
    rounded = (seconds + grain // 2) // grain * grain
    return ("" if rounded == seconds else "about ") + duration(rounded)


def game_time(seconds: int) -> str:
    days, rest = divmod(seconds, 86_400)
    return (f"day {days + 1}, " if days else "") + f"{rest // 3600}:{rest // 60 % 60:02}:{rest % 60:02}"


def changed(name: str, old: object, new: object) -> str:
    old, new = ("none" if value in (None, "") else value for value in (old, new))
    return f"{name} {old} → {new}"


_SAME_IN_THE_PLURAL = ("sahuagin", "locathah", "kuo-toa", "ixitxachitl", "fish", "folk", "squid", "pike", "gar")


def plural(kind: str) -> str:
    if kind.lower().endswith(_SAME_IN_THE_PLURAL) or not kind[-1].isalpha():
        return kind
    if re.search("(?<!hu)(?<!sha)man$", kind):
        return f"{kind[:-2]}en"
    if re.search("[^aeiou]y$", kind):
        return f"{kind[:-1]}ies"
    if re.search("(us|ss|x|ch|sh)$", kind):
        return f"{kind}es"
    return kind if kind.endswith("s") else f"{kind}s"


def numbered(names: Sequence[str]) -> str:
    """Foes of one kind in few words: "Shark 1-3, 5"."""
    parts = [name.rpartition(" ") for name in names]
    if (
        len(names) == 1
        or len({kind for kind, _, _ in parts}) != 1
        or not all(re.fullmatch("[1-9][0-9]*", number) for *_, number in parts)
    ):
        return ", ".join(names)
    numbers = sorted(int(number) for _, _, number in parts)
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"{parts[0][0]} {', '.join(spans)}"


def spelled_out(text: str) -> list[str]:
    """The names in a list with commas, which may be shortened as `numbered` shortens it."""
    found, kind = [], ""
    for part in filter(None, (part.strip() for part in text.split(","))):
        span = _SPAN.fullmatch(part)
        kind = (span["kind"] or kind) if span else ""
        numbers = range(int(span["first"]), int(span["last"] or span["first"]) + 1) if span and kind else ()
        found += [f"{kind} {number}" for number in numbers] or [part]
        if len(found) > limits.NAMES_IN_A_LIST:
            raise Refusal(f"A list can have at most {limits.NAMES_IN_A_LIST} names. Try party, foes or a kind of foe.")
    return found


def reminder_words(power: Power) -> str | None:
    """It is shown apart from its power, so it says what it is about."""
    about = power.name or (power.subject if power.does == Does.EFFECT else None)
    return f"{about}: {power.reminder}" if about and power.reminder else power.reminder


def paragraphs(blocks: Iterable[Sequence[str]]) -> list[str]:
    """The lines of each block that has any, with an empty line between blocks."""
    return [line for block in blocks if block for line in ("", *block)][1:]
