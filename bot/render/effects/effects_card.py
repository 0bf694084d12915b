"""/effect list."""

from bot.models.effects import RunningEffect
from bot.models.phrases import paragraphs
from bot.render.reply import Reply
from bot.render.text import effect_line, escape


def effect_list(effects: list[RunningEffect]) -> Reply:
    lines = paragraphs([f"{effect_line(each)}\n↳ #{each.effect.begun_by} · {escape(each.caster)}"] for each in effects)
    return Reply("Running effects", lines or ["Nothing is running. `/cast` and `/effect add` begin an effect."])
