"""The card and the Why? of any action that rolled something."""

from dataclasses import replace

from bot.models.actions import Action
from bot.models.group_attacks import GroupAttack
from bot.models.resolutions import Resolution
from bot.render.attacks import card, group_card, why
from bot.render.controls import WHY_BUTTON, custom_id
from bot.render.effects import resolution_card
from bot.render.reply import Audience, Button, Colour, Reply
from bot.render.text import escape


def seen_by_whom(action: Action, reply: Reply) -> Reply:
    return replace(reply, audience=Audience.PRIVATE, footer=f"{reply.footer} · private") if action.private else reply


def card_of(action: Action) -> Reply:
    if action.void:
        lines = [f"~~{escape(action.summary)}~~", "The DM undid this roll, so none of it counts."]
        buttons = [Button("Why?", custom_id(WHY_BUTTON, action.interaction_id))]
        return Reply(
            f"#{action.number} is void", lines, footer=f"#{action.number}", colour=Colour.VOID, buttons=buttons
        )
    if isinstance(action.payload, Resolution):
        return seen_by_whom(action, resolution_card.resolution_card(action, action.payload))
    if isinstance(action.attack, GroupAttack):
        return seen_by_whom(action, group_card.group_card(action, action.attack))
    return seen_by_whom(action, card.attack_card(action, action.attack))


def why_of(action: Action) -> Reply:
    if isinstance(action.payload, Resolution):
        return resolution_card.why(action, action.payload)
    if isinstance(action.attack, GroupAttack):
        return why.why_together(action, action.attack)
    return why.why(action, action.attack)
