"""The ids of buttons and menus.

They live on in messages already posted, so a route keeps its name and its numbers for good.
"""

from bot.render.reply import Button

PREFIX = "sl"


AGAIN_BUTTON = "again"
WHY_BUTTON = "why"
UNDO_BUTTON = "undo"
SHARE_BUTTON = "share"
PARTY_BUTTON = "party"
CHART_BUTTON = "chart"
OLDER_BUTTON = "older"
NEWER_BUTTON = "newer"
NEXT_BUTTON = "next"
END_FIGHT_BUTTON = "end"
MORALE_BUTTON = "morale"
ORDER_BUTTON = "order"
SECRETS_BUTTON = "secrets"
PANEL_BUTTON = "panel"
TURN_ATTACK_BUTTON = "turn"
PICK_ACTOR_BUTTON = "who"
PICK_TARGET_BUTTON = "whom"
PICK_WEAPON_BUTTON = "with"
PICK_SPELL_BUTTON = "spell"
PICK_DEPTH_BUTTON = "depth"
BONUS_UP_BUTTON = "up"
BONUS_DOWN_BUTTON = "down"
PANEL_ATTACK_BUTTON = "attack"
PANEL_CAST_BUTTON = "cast"
PASTE_BUTTON = "paste"
APPLY_BUTTON = "apply"
APPLY_CAMPAIGN_BUTTON = "move"
RESUME_FIGHT_BUTTON = "resume"
EXPORT_BUTTON = "export"
ERASE_BUTTON = "erase"
FORGET_BUTTON = "forget"
REHEARSE_FIGHT_BUTTON = "rehearse"
REHEARSE_PREPARED_BUTTON = "try"
START_PREPARED_BUTTON = "start"
WANDER_AGAIN_BUTTON = "wander"
ANSWER_BUTTON = "answer"
SPELL_KIND_BUTTON = "kind"


def custom_id(route: str, *numbers: int | None) -> str:
    """0 stands for None, since no id is 0."""
    return ":".join([PREFIX, route, *(str(number or 0) for number in numbers)])


def in_campaign(control_id: str, campaign_id: int) -> str:
    """A control that names no campaign, as none did in format 1, acts on its server's first."""
    return f"{control_id}@{campaign_id}" if campaign_id else control_id


def why_and_undo(card_id: int) -> list[Button]:
    return [Button("Why?", custom_id(WHY_BUTTON, card_id)), Button("Undo", custom_id(UNDO_BUTTON, card_id))]
