"""/dm recap."""

from bot.models.recaps import Recap, RecapLine
from bot.names import counted
from bot.render.characters.party_card import chart_button
from bot.render.reply import Audience, Reply
from bot.render.text import brief_effect_lines, escape, no_tally, progress_summary


def _evening(line: RecapLine) -> str:
    share, progress = line.share, line.progress
    attacks = f"{counted(share.hits, 'hit')} in {counted(share.attacks, 'attack')}" if share.attacks else "no attacks"
    rows = [
        f"**{escape(progress.name)}** · {'dead · ' if line.dead else ''}{attacks}",
        f"Dealt {share.dealt or 'no'} damage and took {share.taken or 'none'}",
    ]
    if line.experience is not None:
        rows[-1] += f" · **{line.experience:,} XP**"
    if no_tally(progress):
        return "\n".join(rows)
    if share.swings:
        steps = f" and gained {counted(line.steps, 'step')} ⭐" if line.steps else ""
        rows.append(f"Earned {counted(share.swings, 'swing')}{steps}")
    return "\n".join([*rows, progress_summary(progress)])


def _title(view: Recap) -> str:
    if view.hours:
        return "The last hour" if view.hours == 1 else f"The last {view.hours} hours"
    return "The last evening" if view.until else "The evening so far"


def _opening(view: Recap) -> str:
    if view.fought:
        return f"From <t:{view.since}:f> to <t:{view.until}:t>" if view.until else f"Since <t:{view.since}:f>"
    if view.hours:
        return f"Nobody fought in {'that hour' if view.hours == 1 else 'those hours'}."
    return "Nobody has fought yet."


def recap(view: Recap) -> Reply:
    lines = [_opening(view)]
    for line in view.lines:
        lines += ["", _evening(line)]
    waiting = {"the damage of its killing blows": view.kills_wait, "its XP": view.experience_waits}
    if what := " and ".join(words for words, waits in waiting.items() if waits):
        lines += ["", f"A fight is still running, so {what} will be counted when it ends."]
    if view.effects:
        lines += ["", "**Still running**", *brief_effect_lines(view.effects)]
    footer = "The bars show the tallies as they stand today." if view.until else None
    audience = Audience.PRIVATE if view.private else None
    return Reply(_title(view), lines, footer=footer, buttons=[chart_button()], audience=audience)
