"""What a rehearsal found, as only the DM sees it."""

from collections import defaultdict
from itertools import groupby
from math import ceil
from operator import itemgetter

from bot.cogs.rehearsal.plays import CharacterScore, Findings, Score
from bot.cogs.rehearsal.setup import RehearsalPlan
from bot.ui.reply import Colour, Picture, Reply
from bot.ui.text import escape
from bot.words import counted

_READY, _EVEN = 80, 50
"""In per cent."""
_FEWEST_FOR_A_VERDICT = 10
_CELLS = 10
_HOW_IT_IS_PLAYED = (
    "Except as noted, everyone casts their remaining spells or does what one tap would do. No character retreats."
)


def chance_to_win(points: list[tuple[str, int]], goal: int, axis: str = "") -> Picture:
    title = f"Chance to win {'after warming up' if axis else 'as the party adapts'}"

    def draw() -> bytes:
        from bot.ui import charts

        return charts.line_chart(title, points, axis, goal)

    figures = "; ".join(f"{label}: {percent}%" for label, percent in points)
    return Picture(f"{title}{f', by {axis}' if axis else ''}. {figures}.", draw)


def under_way(plan: RehearsalPlan, share: float) -> Reply:
    full = int(share * _CELLS)
    return Reply(lines=[f"Rehearsing {escape(plan.title)}", f"{'■' * full}{'□' * (_CELLS - full)} {share:.0%}"])


def _percent(count: int, plays: int) -> int:
    """Returns a share in per cent, which is 0 or 100 only for what never or always happened."""
    return round(100 * count / plays) if count in (0, plays) else min(99, max(1, round(100 * count / plays)))


def _wins(score: Score) -> int:
    return _percent(score.wins, score.plays)


def _can_learn(findings: Findings) -> bool:
    return any(character.swings_to_go for character in findings.party)


def _verdict(findings: Findings) -> tuple[str, Colour]:
    today, rested = findings.today, findings.rested
    if today.plays < _FEWEST_FOR_A_VERDICT:
        return "too large to judge", Colour.VOID
    if _wins(today) >= _READY:
        costly = _percent(today.falls, today.plays) >= _EVEN
        return ("ready, at a cost", Colour.EVENT) if costly else ("ready", Colour.HIT)
    is_more_than_luck = _wins(rested) - _wins(today) > today.margin + rested.margin
    if _wins(rested) >= (_EVEN if is_more_than_luck else _READY):
        return "rest first", Colour.EVENT
    if _wins(findings.adapted) >= _READY:
        return "not yet", Colour.EVENT
    word = "risky" if _wins(findings.adapted) >= _EVEN else "too much"
    return f"{word}, even when adapted" if _can_learn(findings) else word, Colour.DANGER


def _score_line(label: str, score: Score) -> str:
    parts = [
        f"**{label}: wins {_wins(score)}%**",
        f"someone falls in {_percent(score.falls, score.plays)}%",
        f"about {counted(max(1, round(score.rounds / score.plays)), 'round')}",
    ]
    if score.draws:
        parts.append(f"a draw in {_percent(score.draws, score.plays)}%")
    return " · ".join(parts)


def _warm_up_line(title: str, findings: Findings) -> str:
    """Reports the fewest warm-up fights that were found to be enough, or else the most that were tried."""
    if not _can_learn(findings) or not findings.after_warm_ups:
        return f"A warm-up on {escape(title)} would change nothing."
    scores = findings.after_warm_ups
    enough = [fights for fights, score in scores.items() if _wins(score) >= _READY]
    is_ready = max(_wins(findings.today), _wins(findings.rested)) >= _READY
    fights = enough[0] if enough and not is_ready else max(scores)
    line = f"**After {counted(fights, 'fight')} like {escape(title)}: wins {_wins(scores[fights])}%**"
    return f"{line} · no warm-up is needed" if is_ready else line if enough else f"{line} · still short of {_READY}%"


def _character_line(character: CharacterScore, plays: int) -> str:
    falls = f"**{escape(character.name)}** falls in {_percent(character.falls, plays)}%"
    if character.starts_down:
        falls = f"**{escape(character.name)}** starts down"
    if not character.swings_to_go:
        return falls
    if not character.swings:
        return f"{falls}, and earns no swings"
    each = character.swings / plays
    earns = f"about {counted(round(each), 'swing')}" if round(each) else f"a swing in about {round(1 / each)} fights"
    fights = counted(ceil(character.swings_to_go / each), "such fight")
    return f"{falls}, and earns {earns}: fully adapted in about {fights}"


def _plays_line(findings: Findings) -> str:
    """Says how often each line was played, which is as often as today's."""
    today, each = findings.today, " each" if len(_stages(findings)) > 1 else ""
    return f"Played {counted(today.plays, 'time')}{each}, so ±{round(today.margin)} points."


def _left_out_lines(findings: Findings) -> list[str]:
    """Lists what was not played. Fighters for whom the same things were left out share a line."""
    owners = defaultdict(list)
    for owner, theirs in groupby(sorted(findings.left_out, key=itemgetter(0)), key=itemgetter(0)):
        owners["; ".join(what.rstrip(".") for _, what in theirs)].append(owner)
    return [escape(f"Left out for {', '.join(names)}: {what}.") for what, names in owners.items()]


def _chart(plan: RehearsalPlan, findings: Findings) -> Picture | None:
    if not _can_learn(findings):
        return None
    if findings.after_warm_ups:
        scores = {0: findings.rested} | findings.after_warm_ups
        points = [(str(fights), _wins(score)) for fights, score in scores.items()]
        return chance_to_win(points, _READY, f"fights like {plan.warm_up_title}")
    return chance_to_win([(label, _wins(score)) for label, score in _stages(findings).items()], _READY)


def _stages(findings: Findings) -> dict[str, Score]:
    later = {"Halfway": findings.halfway, "Adapted": findings.adapted} if _can_learn(findings) else {}
    rested = {} if findings.rested is findings.today else {"Rested": findings.rested}
    return {"Today": findings.today} | rested | later


def rehearsal(plan: RehearsalPlan, findings: Findings) -> Reply:
    verdict, colour = _verdict(findings)
    lines = [_score_line(label, score) for label, score in _stages(findings).items()]
    if not _can_learn(findings):
        lines.append("Nobody has anything left to learn.")
    if plan.warm_up_title:
        lines.append(_warm_up_line(plan.warm_up_title, findings))
    lines += ["", *(_character_line(character, findings.today.plays) for character in findings.party)]
    lines += ["", f"{_plays_line(findings)} {_HOW_IT_IS_PLAYED}", *map(escape, plan.assumed)]
    if findings.left_out:
        lines += ["", *_left_out_lines(findings)]
    return Reply(f"{escape(plan.title)}: {verdict}", lines, colour=colour, picture=_chart(plan, findings))
