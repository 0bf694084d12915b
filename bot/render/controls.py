"""The ids of buttons and menus.

They live on in messages already posted, so a route keeps its name and its numbers for good.
"""

from enum import StrEnum

from bot.render.reply import Button

PREFIX = "sl"


class Route(StrEnum):
    AGAIN = "again"
    WHY = "why"
    UNDO = "undo"
    SHARE = "share"
    PARTY = "party"
    CHART = "chart"
    OLDER = "older"
    NEWER = "newer"
    NEXT = "next"
    END_FIGHT = "end"
    MORALE = "morale"
    ORDER = "order"
    SECRETS = "secrets"
    PANEL = "panel"
    ACTOR = "actor"
    TARGET = "target"
    STRIKE = "strike"
    TURN_ATTACK = "turn"
    PICK_ACTOR = "who"
    PICK_TARGET = "whom"
    PICK_WEAPON = "with"
    PICK_SPELL = "spell"
    PICK_DEPTH = "depth"
    BONUS_UP = "up"
    BONUS_DOWN = "down"
    PANEL_ATTACK = "attack"
    PANEL_CAST = "cast"
    PASTE = "paste"
    APPLY = "apply"
    APPLY_CAMPAIGN = "move"
    RESUME_FIGHT = "resume"
    EXPORT = "export"
    ERASE = "erase"
    FORGET = "forget"
    REHEARSE_FIGHT = "rehearse"
    REHEARSE_PREPARED = "try"
    START_PREPARED = "start"
    WANDER_AGAIN = "wander"
    ANSWER = "answer"
    SPELL_KIND = "kind"


def custom_id(route: Route, *numbers: int | None) -> str:
    """0 stands for None, since no id is 0."""
    return ":".join([PREFIX, route, *(str(number or 0) for number in numbers)])


def in_campaign(control_id: str, campaign_id: int) -> str:
    """A control that names no campaign, as none did in format 1, acts on its server's first."""
    return f"{control_id}@{campaign_id}" if campaign_id else control_id


def why_and_undo(card_id: int) -> list[Button]:
    return [Button("Why?", custom_id(Route.WHY, card_id)), Button("Undo", custom_id(Route.UNDO, card_id))]
