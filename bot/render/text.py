"""Small pieces of Markdown that several cards share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bot.models.attacks import Health
from bot.models.characters import Progress
from bot.models.effects import RunningEffect, in_brief
from bot.models.phrases import adaptation, standing, tally, why_no_tally
from rules import HouseRules

_MARKDOWN = re.compile(r"[\\*_~|`\[\]<@]|:(?=//)|^[#>+-]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )", re.MULTILINE)
_LOOK_ALIKES = {"*": "\N{ASTERISK OPERATOR}", "_": "\N{FULLWIDTH LOW LINE}", "~": "\N{TILDE OPERATOR}"}
_LOOK_ALIKES |= {"|": "\N{DIVIDES}", "`": "\N{MODIFIER LETTER GRAVE ACCENT}"}
_LONGEST_BAR = 10


def escape(text: str) -> str:
    """Text as it was typed: no emphasis, link, heading or mention can come of it."""
    return _MARKDOWN.sub(r"\\\g<0>", text)


def as_title(escaped: str) -> str:
    """Some clients show a title's backslashes, so a title is kept from formatting in other ways.

    Marks that could pair up become look-alikes, and a link or a mention is broken by a space of no width.
    """
    text = re.sub(r"\\(.)", r"\1", escaped).replace("\\", "\N{REVERSE SOLIDUS OPERATOR}")
    paired = {ord(mark): alike for mark, alike in _LOOK_ALIKES.items() if text.count(mark) > 1}
    return re.sub(r":(?=//)|<(?=[@#:/]|[at]:)", "\\g<0>\N{ZERO WIDTH SPACE}", text.translate(paired))


def signed(value: int) -> str:
    return f"{value:+d}" if value else "0"


def castings(spells: Iterable[str]) -> list[str]:
    """Each spell once, with its count if it is listed more than once."""
    return [f"{name} ×{times}" if times > 1 else name for name, times in Counter(spells).items()]


def bar(house: HouseRules, swings: int) -> str:
    """A cell for each step, while they fit on a phone."""
    cells = min(house.start_penalty, _LONGEST_BAR)
    full = house.steps(swings) * cells // (house.start_penalty or 1)
    return "■" * full + "□" * (cells - full)


def progress_line(house: HouseRules, swings: int) -> str:
    """For someone who has just rolled under adaptation."""
    return f"{bar(house, swings)} {tally(house, swings)} · {adaptation(house, swings)}".strip()


def no_tally(progress: Progress) -> str | None:
    """Why there is no progress to show, if there is none."""
    return why_no_tally(progress.house, progress.who)


def progress_summary(progress: Progress) -> str:
    house, who = progress.house, progress.who
    return no_tally(progress) or f"{bar(house, who.swings)} {standing(house, who, ' · ')}".strip()


def effect_line(effect: RunningEffect) -> str:
    return f"✨ {escape(effect.countdown)}"


def brief_effect_lines(effects: Sequence[RunningEffect]) -> list[str]:
    return [f"✨ {escape(line)}" for line in in_brief(effects)]


HEALTH_MARKS = {"dead": "☠️ ", "down": "⚠️ "}


def health_line(name: str, health: Health) -> str:
    return f"{HEALTH_MARKS.get(health.word, '')}**{escape(name)}**: {health}"
