"""The DM's view of a fight, with every hidden number."""

from bot.models.encounters import FoeGroup
from bot.models.fights import Secrets
from bot.models.foes import Foe, routine_words
from bot.models.spell_lists import castings_left
from bot.render.armour import armour_words
from bot.render.controls import REHEARSE_FIGHT_BUTTON, custom_id
from bot.render.fights.tracker_card import fight_title
from bot.render.reply import Button, Colour, Reply
from bot.render.text import castings, escape
from bot.stat_lines.power_words import in_words
from rules import Does


def traits(foe: Foe | FoeGroup) -> str:
    """What foes that were added together have in common."""
    parts = [
        f"HD {foe.hit_dice}" if foe.hit_dice else "",
        f"THAC0 {foe.thac0}" if foe.thac0 is not None else "",
        escape(routine_words(foe.routine)),
        "large" if foe.large else "",
        "ally" if foe.ally else "",
        "out of the water" if foe.position == "dry" else "",
        "in the rear" if foe.rank == "rear" else "",
        escape(foe.creature_type or ""),
    ]
    return ", ".join(filter(None, parts))


def power_lines(foe: Foe | FoeGroup) -> list[str]:
    """A line for each power, one for all its immunities, one for its spells, and then its reminders."""
    immunities = [power for power in foe.powers if power.does == Does.IMMUNE and not power.reminder]
    reminders = [power for power in foe.powers if power.does == Does.REMINDER]
    lines = [in_words(power) for power in foe.powers if power not in immunities + reminders]
    if immunities:
        lines.append(f"Immune to {', '.join(str(power.nature) for power in immunities)}")
    if foe.spells:
        lines.append(f"Spells: {', '.join(castings(foe.spells))}")
    # Markdown's own lists would indent the foes that follow.
    return [f"• {escape(line)}" for line in (*lines, *map(in_words, reminders))]


def _numbers(foe: Foe) -> str:
    state = " · dead" if not foe.in_play else " · revealed" if foe.revealed else ""
    uses = castings_left(foe) | {name: foe.uses_left(power) for name, power in foe.actions.items()}
    counted = (name for name, times in uses.items() if times is not None and foe.used.get(name) and foe.in_play)
    left = "".join(f" · {escape(name)}: {uses[name]} left" for name in counted)
    return f"**{escape(foe.name)}** · AC {foe.ac} · {foe.hp_left}/{foe.hp} hp{state}{left}"


def _foe_lines(foes: list[Foe]) -> list[str]:
    """A line for each foe. Those that are alike stand together, over what they share."""
    alike: dict[tuple[object, ...], list[Foe]] = {}
    for foe in foes:
        alike.setdefault((foe.kind, foe.true_kind, traits(foe), foe.powers, foe.spells), []).append(foe)
    lines: list[str] = []
    for group in alike.values():
        first = group[0]
        lines += map(_numbers, group)
        if shared := ", ".join(filter(None, (first.alias and f"really {escape(first.true_kind)}", traits(first)))):
            lines.append(shared if len(group) == 1 else f"Each: {shared}")
        if any(foe.in_play for foe in group):
            lines += power_lines(first)
        lines.append("")
    return lines[:-1]


def secrets(view: Secrets) -> Reply:
    lines = _foe_lines(view.foes) or ["There are no foes yet. /fight add brings them in."]
    if view.notes:
        lines = [*map(escape, view.notes), "", *lines]
    lines.append("")
    for character, ac in view.party:
        armour = "AC not given" if ac is None else armour_words(ac)
        lines.append(f"{escape(character.name)} · {armour} · {character.health or 'hit points not given'}")
    has_foes = any(foe.hostile and foe.in_play for foe in view.foes)
    buttons = [Button("Rehearse", custom_id(REHEARSE_FIGHT_BUTTON, view.fight.id))] if has_foes else []
    return Reply(fight_title(view.fight, "DM's view"), lines, colour=Colour.DANGER, buttons=buttons)
