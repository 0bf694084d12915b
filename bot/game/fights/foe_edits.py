"""What /fight edit does: it corrects foes that are in a fight, or that wait in an encounter."""

from dataclasses import replace
from typing import Any

from bot import names
from bot.combat import initiative
from bot.errors import Refusal
from bot.game import foe_kinds, journal, name_lists, permissions
from bot.game.fights import creature_lessons, current_fight, encounters, power_options, renaming, reordering, views
from bot.game.roster import by_name, departed_foes
from bot.game.table import Table
from bot.models.actions import ActionKind, Visibility
from bot.models.encounters import Encounter, Prepared, PreparedGroup
from bot.models.fights import Fight, Fighter, Secrets
from bot.models.foes import Foe, FoeEditRequest, Placed
from bot.models.phrases import spelled_out

_NOT_CHANGES = ("creature", "reason", "encounter")


def _follow_hit_dice(table: Table, before: Placed, request: FoeEditRequest, notes: list[str]) -> dict[str, Any]:
    """Saves, and a THAC0 that came from the old hit dice, follow the new. A THAC0 that the DM chose stays."""
    if request.hd is None or request.hd == before.hit_dice:
        return {}
    changes: dict[str, Any] = {"saves": None}
    tables = table.setup.tables
    if before.saves:
        notes.append(f"Its saves are now those of HD {request.hd}.")
    if request.thac0 is None:
        worked_out = request.hd.thac0(tables)
        if before.thac0 is None or (before.hit_dice and before.thac0 == before.hit_dice.thac0(tables)):
            changes["thac0"] = worked_out
            notes.append(f"Worked out from HD {request.hd}: THAC0 {worked_out}.")
        elif before.thac0 != worked_out:
            notes.append(f"THAC0 stays {before.thac0}. For that of HD {request.hd}, give thac0:{worked_out}")
    if request.hp is None:
        notes.append("Hit points are not rolled again. Give hp to change them.")
    return changes


def _changes(table: Table, foe: Placed, request: FoeEditRequest, notes: list[str]) -> dict[str, Any]:
    """The new values of the fields that a foe has whether it fights or waits."""
    stated = {"revealed": request.reveal, "ally": request.ally, "position": request.place, "rank": request.rank}
    changes = request.figures() | {field: value for field, value in stated.items() if value is not None}
    if request.damage:
        changes["routine"] = foe_kinds.checked_routine(table, request.damage, notes)
    changes |= power_options.typed(table, request, request.damage or foe.routine, notes)
    changes |= _follow_hit_dice(table, foe, request, notes)
    if changes.keys() & {"routine", "powers", "spells"}:
        notes += power_options.warnings(table, foe.copy(**changes))
    return changes


def _named(table: Table, fight: Fight, request: FoeEditRequest) -> list[Fighter]:
    if request.given(*_NOT_CHANGES).keys() == {"initiative"}:
        return name_lists.find(table, request.creature)
    for part in spelled_out(request.creature):
        if character := names.find_whole_name(part, by_name(table.characters)):
            raise Refusal(f"{character.name} is a character, not a foe. /character edit changes a sheet.")
    return name_lists.find(table, request.creature, among=table.foes(fight))


def _with_their_losses(table: Table, fight: Fight, foes: list[Foe], typed: str) -> list[Foe]:
    """A kind means the living, but the tracker and the last card would show its dead and its fled by the old name."""
    if len(spelled_out(typed)) > 1 or not name_lists.is_list_or_group(table, typed):
        return foes
    kinds = {foe.kind for foe in foes}
    everyone = sorted([*table.foes(fight), *departed_foes(table, fight)], key=lambda foe: foe.id)
    return [foe for foe in everyone if foe in foes or (foe.kind in kinds and not foe.in_play)]


def _change(table: Table, fight: Fight, foe: Foe, request: FoeEditRequest, notes: list[str]) -> None:
    before = foe.copy()
    foe.update(_changes(table, foe, request, notes) | {"hp": request.hp or foe.hp})
    if (foe.routine, foe.actions) != (before.routine, before.actions):
        foe.wielded, foe.last_aim = None, foe.last_aim and foe.last_aim.with_weapon(None)
    if foe.ally != before.ally:
        # Its last target is on its own side now.
        foe.last_aim = None
        initiative.leave_group(table, fight, foe)


def _edit_in_fight(table: Table, request: FoeEditRequest) -> Secrets:
    fight, options = current_fight.require_fight(table), request.given(*_NOT_CHANGES)
    named = _named(table, fight, request)
    foes = [who for who in named if isinstance(who, Foe)]
    before, notes = [foe.copy() for foe in foes], list[str]()
    for foe in foes:
        _change(table, fight, foe, request, notes)
    if request.name:
        renaming.rename(table, fight, _with_their_losses(table, fight, foes, request.creature), request.name)
    moved = reordering.set_initiative(table, fight, named, request.initiative) if request.initiative else []
    whom, one = name_lists.named_briefly(named), len(named) == 1
    if foes == before and not moved:
        raise Refusal(f"That would change nothing: {whom} already {'has' if one else 'have'} those figures.")
    for kind in dict.fromkeys(foe.true_kind for foe in foes):
        fellows = [other for other in table.foes(fight) if other.true_kind == kind and other not in foes]
        edited = [foe for foe in foes if foe.true_kind == kind]
        notes += creature_lessons.teach(table, kind, edited[0], fellows, options, name_lists.named_briefly(edited))
    # Players read the history, so it names the options and not their values.
    summary = f"{whom} {'is' if one else 'are'} changed: {', '.join(options)}"
    journal.log(table, ActionKind.FIGHT, summary, named, reason=request.reason, visibility=Visibility.PRIVATE_REASON)
    return replace(views.secrets(table, fight), notes=list(dict.fromkeys([*notes, *moved])))


def _waiting_groups(encounter: Encounter, typed: str) -> list[PreparedGroup]:
    """Waiting foes have no numbers yet, so they are named by their kind, true or given."""
    if names.fold(typed) == "foes":
        return encounter.groups
    kinds = {kind: kind for group in encounter.groups for kind in (group.foes.creature, group.foes.kind)}
    parts = [typed] if names.find_whole_name(typed, kinds) else spelled_out(typed) or [typed]
    advice = f"{encounter.name} has {names.listed(kinds)}."
    meant = {names.require_one(part, kinds, "prepared foe", advice) for part in parts}
    return [group for group in encounter.groups if meant & {group.foes.creature, group.foes.kind}]


def _edit_prepared(table: Table, encounter: Encounter, request: FoeEditRequest) -> Prepared:
    if request.initiative:
        raise Refusal("Prepared foes have no initiative yet. Set it once they are in the fight.")
    groups, options, notes = _waiting_groups(encounter, request.creature), request.given(*_NOT_CHANGES), list[str]()
    before = [group.foes for group in groups]
    for group in groups:
        changes = _changes(table, group.foes, request, notes)
        if request.hp:
            changes["hit_points"] = (request.hp,) * len(group.foes.hit_points)
        if request.name:
            changes["alias"] = renaming.alias_for(table, request.name, group.foes.creature, numbered_later=True)
        group.foes = group.foes.copy(**changes)
    after = [group.foes for group in groups]
    if after == before:
        raise Refusal(f"That would change nothing: those foes of {encounter.name} already have those figures.")
    for kind, edited in {foes.creature: foes for foes in after}.items():
        fellows = [group.foes for group in encounter.groups if group.foes.creature == kind and group not in groups]
        notes += creature_lessons.teach(table, kind, edited, fellows, options, f"those of {encounter.name}")
    summary = f"Changed in {encounter.name}, for {names.listed(foes.title for foes in after)}: {', '.join(options)}"
    journal.log(table, ActionKind.FIGHT, summary, reason=request.reason, visibility=Visibility.PRIVATE)
    return Prepared([encounter], list(dict.fromkeys(notes)), changed=groups)


def edit(table: Table, request: FoeEditRequest) -> Secrets | Prepared:
    permissions.require_dm(table, "change a foe")
    if not request.given(*_NOT_CHANGES):
        raise Refusal("Give something to change, such as ac, hp or reveal.")
    if request.encounter:
        return _edit_prepared(table, encounters.require(table, request.encounter), request)
    return _edit_in_fight(table, request)
