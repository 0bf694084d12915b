"""/help. Each page is a file in `help`.

A command with options must work as shown there, both in a new campaign and at the offline table. Each page's example
therefore has a name of its own, and a command that depends on the state of play is only named.
"""

from importlib.resources import files
from typing import Literal, get_args

from bot.models.settings import Setup
from bot.render.campaigns.settings_card import rules_in_force
from bot.render.reply import Reply

Topic = Literal["start", "rules", "characters", "fights", "spells", "dm"]


def help_page(setup: Setup, topic: Topic) -> Reply:
    heading, *lines = (files("bot.render") / "help" / f"{topic}.md").read_text(encoding="utf-8").splitlines()
    in_force = ["", "**In this campaign**", *rules_in_force(setup)] if topic in ("start", "rules") else []
    return Reply(heading.removeprefix("# "), [*lines, *in_force], footer=f"/help topics: {', '.join(get_args(Topic))}")
