"""The DM's private cards of foes, in a fight or prepared."""

from collections.abc import Sequence
from dataclasses import replace

from bot.combat import figures, order, turns
from bot.combat.records.characters import Character
from bot.combat.records.fights import Fight
from bot.combat.records.foes import Foe, FoeGroup, PreparedGroup
from bot.combat.spells import castings_left
from bot.readers.powers.phrases import in_words
from bot.readers.routines import routine_words
from bot.table import permissions, roster
from bot.table.bestiary import Encounter
from bot.table.table import Table
from bot.ui.reply import MOST_BUTTONS, Button, Colour, Reply, custom_id
from bot.ui.text import armour_words, escape, fight_title, spells_with_counts
from bot.words import counted
from rules import Does

EDIT_BUTTON = "edit_foes"
SECRETS_BUTTON = "secrets"
REHEARSE_FIGHT_BUTTON = "rehearse"
REHEARSE_PREPARED_BUTTON = "try"

_NOTHING = "Nothing is prepared. To prepare foes in private: /fight add creature:Sahuagin count:7 encounter:Wreck"


def _traits(foe: Foe | FoeGroup) -> str:
    """Describes what foes that were added together have in common."""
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


def _power_lines(foe: Foe | FoeGroup) -> list[str]:
    """Returns a line for each power, one for all immunities, one for the spells, and then the reminders."""
    immunities = [power for power in foe.powers if power.does == Does.IMMUNE and not power.reminder]
    reminders = [power for power in foe.powers if power.does == Does.REMINDER]
    lines = [in_words(power) for power in foe.powers if power not in immunities + reminders]
    if immunities:
        lines.append(f"Immune to {', '.join(str(power.nature) for power in immunities)}")
    if foe.spells:
        lines.append(f"Spells: {', '.join(spells_with_counts(foe.spells))}")
    # Markdown's own lists would indent the foes that follow.
    return [f"• {escape(line)}" for line in (*lines, *map(in_words, reminders))]


def _numbers(foe: Foe) -> str:
    state = " · dead" if not foe.in_play else " · revealed" if foe.revealed else ""
    uses = castings_left(foe) | {name: foe.uses_left(power) for name, power in foe.actions.items()}
    counted = (name for name, times in uses.items() if times is not None and foe.used.get(name) and foe.in_play)
    left = "".join(f" · {escape(name)}: {uses[name]} left" for name in counted)
    return f"**{escape(foe.name)}** · AC {foe.ac} · {foe.hp_left}/{foe.hp} hp{state}{left}"


def _foe_lines(foes: list[Foe]) -> list[str]:
    """Returns a line for each foe. Foes that are alike stand together, over what they share."""
    alike: dict[tuple[object, ...], list[Foe]] = {}
    for foe in foes:
        alike.setdefault((foe.kind, foe.creature, _traits(foe), foe.powers, foe.spells), []).append(foe)
    lines: list[str] = []
    for group in alike.values():
        first = group[0]
        lines += map(_numbers, group)
        if shared := ", ".join(filter(None, (first.alias and f"really {escape(first.creature)}", _traits(first)))):
            lines.append(shared if len(group) == 1 else f"Each: {shared}")
        if any(foe.in_play for foe in group):
            lines += _power_lines(first)
        lines.append("")
    return lines[:-1]


def secrets_card(table: Table, fight: Fight, notes: Sequence[str] = ()) -> Reply:
    """Draws the DM's view of a fight, below plain notes on what was just added or changed."""
    foes = table.foes(fight)
    lines = [*map(escape, notes), ""] if notes else []
    lines += [*(_foe_lines(foes) or ["There are no foes yet. /fight add brings them in."]), ""]
    for place in order.participants(table, fight):
        if isinstance(who := place.who, Character):
            ac = figures.armour_class(table, who)
            armour = "AC not given" if ac is None else armour_words(ac)
            lines.append(f"{escape(who.name)} · {armour} · {who.health or 'hit points not given'}")
    has_foes = any(foe.hostile and foe.in_play for foe in foes)
    buttons = [Button("Rehearse", custom_id(REHEARSE_FIGHT_BUTTON, fight.id))] if has_foes else []
    return Reply(fight_title(fight, "DM's view"), lines, colour=Colour.DANGER, buttons=buttons)


def secrets_after_change(table: Table, fight: Fight, notes: Sequence[str] = ()) -> Reply:
    """Moves the turn on before drawing the DM's view, since a turn that begins can change hit points."""
    turns.settle(table)
    return secrets_card(table, fight, notes)


def with_edit(card: Reply, groups: Sequence[tuple[str, int, int]]) -> Reply:
    """Adds Edit for each group: its kind, and the ids of its first and last foe, or a prepared group's id and 0."""
    buttons = [
        Button("Edit" if len(groups) == 1 else f"Edit {kind}", custom_id(EDIT_BUTTON, first, last))
        for kind, first, last in groups
    ]
    return replace(card, buttons=[*card.buttons, *buttons])


def show_secrets(table: Table, fight_id: int) -> Reply:
    fight = roster.running_fight(table, fight_id)
    permissions.require_dm(table, "see the foes' numbers")
    return secrets_card(table, fight)


def group_lines(group: FoeGroup, *, with_powers: bool) -> list[str]:
    parts = [f"**{escape(group.title)}**", f"AC {group.ac}", f"hp {', '.join(map(str, group.hit_points))}"]
    if group.revealed:
        parts.append("revealed")
    if group.apart and len(group.hit_points) > 1:
        parts.append("apart")
    if group.alias:
        parts.append(f"seen as {escape(group.alias)}")
    lines = [line for line in (" · ".join(parts), _traits(group)) if line]
    powers = _power_lines(group) if with_powers else []
    return [*lines, *powers, ""] if powers else lines


def prepared_card(
    encounters: list[Encounter], notes: Sequence[str] = (), changed: Sequence[PreparedGroup] | None = None
) -> Reply:
    """Draws prepared encounters. If `changed` is given, only those groups have their powers shown."""
    lines = [*map(escape, notes), ""] if notes else []
    for encounter in encounters:
        lines.append(f"📜 **{escape(encounter.name)}** · {counted(encounter.size, 'foe')}")
        for group in encounter.groups:
            lines += group_lines(group.foes, with_powers=changed is None or group in changed)
        lines += [""] if lines[-1] else []
    lines = lines[:-1] if encounters else [*lines, _NOTHING]
    buttons = [
        Button(
            "Rehearse" if len(encounters) == 1 else f"Rehearse {encounter.name}",
            custom_id(REHEARSE_PREPARED_BUTTON, encounter.groups[0].id),
        )
        for encounter in encounters[:MOST_BUTTONS]
    ]
    return Reply("Prepared encounters", lines, colour=Colour.DANGER, buttons=buttons)
