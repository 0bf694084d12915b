"""The encounters that wait for a fight, as only the DM sees them."""

from bot.models.encounters import FoeGroup, Prepared, Wanderers
from bot.models.fights import Secrets
from bot.names import counted
from bot.render.controls import REHEARSE_PREPARED_BUTTON, START_PREPARED_BUTTON, WANDER_AGAIN_BUTTON, custom_id
from bot.render.fights import secrets_card
from bot.render.reply import MOST_BUTTONS, Button, Colour, Reply
from bot.render.text import escape

_NOTHING = "Nothing is prepared. To prepare foes in private: /fight add creature:Sahuagin count:7 encounter:Wreck"


def _group_lines(group: FoeGroup, *, with_powers: bool) -> list[str]:
    parts = [f"**{escape(group.title)}**", f"AC {group.ac}", f"hp {', '.join(map(str, group.hit_points))}"]
    if group.revealed:
        parts.append("revealed")
    if group.apart and len(group.hit_points) > 1:
        parts.append("apart")
    if group.alias:
        parts.append(f"seen as {escape(group.alias)}")
    lines = [line for line in (" · ".join(parts), secrets_card.traits(group)) if line]
    powers = secrets_card.power_lines(group) if with_powers else []
    return [*lines, *powers, ""] if powers else lines


def prepared(view: Prepared) -> Reply:
    lines = [*map(escape, view.notes), ""] if view.notes else []
    for encounter in view.encounters:
        lines.append(f"📜 **{escape(encounter.name)}** · {counted(encounter.size, 'foe')}")
        for group in encounter.groups:
            lines += _group_lines(group.foes, with_powers=view.changed is None or group in view.changed)
        lines += [""] if lines[-1] else []
    lines = lines[:-1] if view.encounters else [*lines, _NOTHING]
    buttons = [
        Button(
            "Rehearse" if len(view.encounters) == 1 else f"Rehearse {encounter.name}",
            custom_id(REHEARSE_PREPARED_BUTTON, encounter.groups[0].id),
        )
        for encounter in view.encounters[:MOST_BUTTONS]
    ]
    return Reply("Prepared encounters", lines, colour=Colour.DANGER, buttons=buttons)


def wanderers(view: Wanderers) -> Reply:
    group = view.group
    buttons = [
        Button("Rehearse", custom_id(REHEARSE_PREPARED_BUTTON, group.id)),
        Button("Start", custom_id(START_PREPARED_BUTTON, group.id), "primary"),
        Button("Roll again", custom_id(WANDER_AGAIN_BUTTON, group.id, view.hd)),
    ]
    lines = [*map(escape, view.notes), "", *_group_lines(group.foes, with_powers=True)]
    return Reply(escape(f"{group.encounter}: {group.foes.title}"), lines, colour=Colour.DANGER, buttons=buttons)


def added(view: Secrets | Prepared) -> Reply:
    return prepared(view) if isinstance(view, Prepared) else secrets_card.secrets(view)
