"""/fight edit, which corrects foes in a fight or in a prepared encounter, and the campaign's own creature with them."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any, NamedTuple

from bot import limits, names, words
from bot.cogs.foes import cards, encounters, figures
from bot.cogs.foes.figures import FoeRequest
from bot.combat import initiative, order
from bot.combat.records.fights import Fight, Fighter, RoundActivity, TurnSlot
from bot.combat.records.foes import Foe, KnownCreature, Placed, PreparedGroup
from bot.errors import InvalidOption, Refusal
from bot.names import spelled_out
from bot.store.actions import ActionKind, Visibility
from bot.table import bestiary, journal, permissions, roster
from bot.table.bestiary import Encounter
from bot.table.roster import by_name, departed_foes
from bot.table.table import Table
from bot.ui.reply import Reply
from bot.ui.requests import Name, Option, Several, Typed, between
from rules import Cause, Initiative, Modifier, Power

_LEARNED = {"thac0": "thac0", "damage": "routine", "powers": "powers", "spells": "spells", "type": "creature_type"}
"""The options that a campaign's own creature learns from, and their fields."""
_OF_AN_ATTACK = ("thac0", "damage")
_WORDS = {
    "thac0": "this attack",
    "damage": "this attack",
    "powers": "these powers",
    "spells": "these spells",
    "type": "this type",
}
_NOT_OF_THE_CREATURE = ("reveal", "ally", "place", "rank", "name", "initiative")
_NOT_CHANGES = ("creature", "reason", "encounter")


class FoeEditRequest(FoeRequest):
    creature: Annotated[Several, Option("A foe in this fight, a kind of foe, or names with commas")]
    encounter: Annotated[Typed | None, Option("The prepared encounter in which they wait")] = None
    name: Annotated[Name | None, Option("What players see it called. A weapon's second bonus reads it too")] = None
    initiative: Annotated[
        int | None, between(*limits.INITIATIVE), Option("Its place in the order, highest first. Also for characters")
    ] = None


class FormDetails(NamedTuple):
    """What the form behind Edit can say, and the options cannot."""

    hit_points: tuple[int, ...] = ()
    """One total for each foe, in place of the request's one for all."""
    kept_powers: tuple[Power, ...] = ()
    """Those that stay beside the request's."""


def _update_creature(
    table: Table, kind: str, edited: Placed, fellows: Sequence[Placed], options: Collection[str], whom: str
) -> list[str]:
    """Gives a campaign's own creature what was corrected on all of its kind, and a THAC0 or damage that it lacked.

    `fellows` are the foes of its kind that were not edited, and `whom` names those that were.
    """
    creature = names.find_exact(kind, {known.name: known for known in table.ledger.all(KnownCreature)})
    if creature is None:
        return []
    learned = {
        option: field
        for option, field in _LEARNED.items()
        if option in options and (not fellows or (option in _OF_AN_ATTACK and getattr(creature, field) in (None, ())))
    }
    values = {field: getattr(edited, field) for field in learned.values()}
    creature.update(values)
    for fellow in fellows:
        if isinstance(fellow, Foe):
            fellow.update({field: value for field, value in values.items() if getattr(fellow, field) in (None, ())})
    what = dict.fromkeys(_WORDS[option] for option in learned)
    notes = [f"Every {creature.name} will have {' and '.join(what)} from now on."] if learned else []
    if set(options) - {*learned, *_NOT_OF_THE_CREATURE}:
        changes = "The other changes are" if learned else "This change is"
        notes.append(f"{changes} for {whom} alone. To correct the creature, give /fight add its ac and hp again.")
    return notes


def _alias_for(table: Table, name: str, true_kind: str, *, numbered_later: bool) -> str | None:
    """Returns the kind that foes of this name will be known as, or None if that is their true kind."""
    kind = re.sub(r" \d+$", "", name)
    if "," in name or roster.is_reserved(kind) or not re.search(r"[^\W\d]", kind):
        raise InvalidOption("name", "use a name that has letters and no comma, and is not me, party or foes.")
    if kind != name and numbered_later:
        raise InvalidOption("name", "leave out the number, since I number them myself.")
    if character := names.find_whole_name(kind, by_name(table.characters)):
        raise Refusal(f"{character.name} is a character. For a foe, choose another name.")
    return None if kind == true_kind else kind


def _part_from_the_others(table: Table, fight: Fight, foes: list[Foe]) -> None:
    """Gives renamed foes a turn of their own, since a group's turn is called by its kind."""
    for places in order.by_turn(table, fight).values():
        leaving = [place for place in places if place.who in foes]
        if leaving and any(place.who.kind != leaving[0].who.kind for place in places):
            for place in leaving:
                initiative.leave_group(table, fight, place.who)
            for place in leaving if len(leaving) > 1 else ():
                place.slot.group = leaving[0].who.id


def _rename(table: Table, fight: Fight, foes: list[Foe], name: str) -> None:
    aliases = [_alias_for(table, name, foe.creature, numbered_later=len(foes) > 1) for foe in foes]
    taken = encounters.names_taken(table, fight, foes)
    if names.find_whole_name(name, {other: other for other in taken}):
        raise Refusal(f"This fight has had a foe called {words.quoted(name)}. Choose another name.")
    new_names = encounters.names_for(table, fight, name, len(foes), foes)
    for foe, alias, new_name in zip(foes, aliases, new_names, strict=True):
        foe.update({"alias": alias, "name": new_name})
    _part_from_the_others(table, fight, foes)


def _set_initiative(table: Table, fight: Fight, fighters: Sequence[Fighter], count: int) -> list[str]:
    """Sets an initiative, and returns a note for the DM unless the fighters all had that initiative already.

    Turns are counted by round, so a new place brings nobody a second one. Whoever is up stays up, once play has begun.
    """
    places = {place.who.id: place for place in order.participants(table, fight)}
    if absent := [who for who in fighters if who.id not in places]:
        raise Refusal(f"There is no place in the order for {roster.named_briefly(absent)}.")
    turns = {places[who.id].slot.turn for who in fighters if places[who.id].count != count}
    if not turns:
        return []
    has_begun = order.play_has_begun(table, fight)
    for slot in table.ledger.all(TurnSlot, fight.id):
        if slot.turn in turns:
            if slot.initiative.too_slow and has_begun:
                # They are sitting this round out, and must not gain a turn in it.
                order.note(table, fight, slot, RoundActivity(passed_over=1))
            d10 = slot.initiative.d10
            slot.initiative = Initiative(d10, (Modifier(count - d10, "set by the DM", Cause.SET_BY_HAND),))
    if not has_begun:
        fight.current = None
    moved = roster.named_briefly(place.who for place in places.values() if place.slot.turn in turns)
    for_now = " It is rolled again next round." if table.setup.initiative == "each_round" else ""
    return [f"Initiative is {count} for {moved}.{for_now}"]


def _follow_hit_dice(table: Table, before: Placed, request: FoeEditRequest, notes: list[str]) -> dict[str, Any]:
    """Works out saves, and a THAC0 that came from the old hit dice, from the new. A THAC0 that the DM chose stays."""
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


def _changes(table: Table, foe: Placed, request: FoeEditRequest, form: FormDetails, notes: list[str]) -> dict[str, Any]:
    """Returns the new values of the fields that a foe has whether it fights or waits."""
    stated = {"revealed": request.reveal, "ally": request.ally, "position": request.place, "rank": request.rank}
    changes = request.figures()
    changes |= {field: value for field, value in stated.items() if value is not None}
    if request.damage:
        changes["routine"] = bestiary.checked_routine(table, request.damage, notes)
    changes |= figures.typed_powers(table, request, request.damage or foe.routine, notes)
    if "powers" in changes:
        changes["powers"] = tuple(dict.fromkeys((*form.kept_powers, *changes["powers"])))
        if len(changes["powers"]) > limits.POWERS:
            raise InvalidOption("powers", f"a creature can have at most {limits.POWERS} powers.")
    changes |= _follow_hit_dice(table, foe, request, notes)
    if changes.keys() & {"routine", "powers", "spells"}:
        notes += figures.warnings(table, foe.copy(**changes))
    return changes


def _named_fighters(table: Table, fight: Fight, request: FoeEditRequest) -> list[Fighter]:
    if request.given(*_NOT_CHANGES).keys() == {"initiative"}:
        return roster.find_several(table, request.creature)
    for part in spelled_out(request.creature):
        if character := names.find_whole_name(part, by_name(table.characters)):
            raise Refusal(f"{character.name} is a character, not a foe. /character edit changes a sheet.")
    return roster.find_several(table, request.creature, among=table.foes(fight))


def _with_their_losses(table: Table, fight: Fight, foes: list[Foe], typed: str) -> list[Foe]:
    """Adds a kind's dead and fled to its living, since the tracker and the last card would show their old name."""
    if len(spelled_out(typed)) > 1 or not roster.is_list_or_group(table, typed):
        return foes
    kinds = {foe.kind for foe in foes}
    everyone = sorted([*table.foes(fight), *departed_foes(table, fight)], key=lambda foe: foe.id)
    return [foe for foe in everyone if foe in foes or (foe.kind in kinds and not foe.in_play)]


def _change(table: Table, fight: Fight, foe: Foe, changes: dict[str, Any]) -> None:
    before = foe.copy()
    foe.update(changes)
    if (foe.routine, foe.actions) != (before.routine, before.actions):
        foe.wielded, foe.last_aim = None, foe.last_aim and foe.last_aim.with_weapon(None)
    if foe.ally != before.ally:
        # Its last target is on its own side now.
        foe.last_aim = None
        initiative.leave_group(table, fight, foe)


def edit_in_fight(
    table: Table, fight: Fight, named: Sequence[Fighter], request: FoeEditRequest, form: FormDetails
) -> Reply:
    options = request.given(*_NOT_CHANGES)
    foes = [who for who in named if isinstance(who, Foe)]
    before, notes = [foe.copy() for foe in foes], list[str]()
    for foe, hp in zip(foes, form.hit_points or [request.hp or foe.hp for foe in foes], strict=True):
        _change(table, fight, foe, _changes(table, foe, request, form, notes) | {"hp": hp})
    if request.name:
        _rename(table, fight, _with_their_losses(table, fight, foes, request.creature), request.name)
    moved = _set_initiative(table, fight, named, request.initiative) if request.initiative else []
    whom, one = roster.named_briefly(named), len(named) == 1
    if foes == before and not moved:
        raise Refusal(f"That would change nothing: {whom} already {'has' if one else 'have'} those figures.")
    for kind in dict.fromkeys(foe.creature for foe in foes):
        fellows = [other for other in table.foes(fight) if other.creature == kind and other not in foes]
        edited = [foe for foe in foes if foe.creature == kind]
        notes += _update_creature(table, kind, edited[0], fellows, options, roster.named_briefly(edited))
    # Players read the history, so it names the options and not their values.
    summary = f"{whom} {'is' if one else 'are'} changed: {', '.join(options)}"
    journal.log(table, ActionKind.FIGHT, summary, named, reason=request.reason, visibility=Visibility.PRIVATE_REASON)
    return cards.secrets_after_change(table, fight, list(dict.fromkeys([*notes, *moved])))


def _waiting_groups(encounter: Encounter, typed: str) -> list[PreparedGroup]:
    """Finds prepared groups by their kind, true or given, since waiting foes have no numbers yet."""
    if words.fold(typed) == "foes":
        return encounter.groups
    kinds = {kind: kind for group in encounter.groups for kind in (group.foes.creature, group.foes.kind)}
    parts = [typed] if names.find_whole_name(typed, kinds) else spelled_out(typed) or [typed]
    advice = f"{encounter.name} has {words.listed(kinds)}."
    meant = {names.require_one(part, kinds, "prepared foe", advice) for part in parts}
    return [group for group in encounter.groups if meant & {group.foes.creature, group.foes.kind}]


def edit_prepared(
    table: Table, encounter: Encounter, groups: list[PreparedGroup], request: FoeEditRequest, form: FormDetails
) -> Reply:
    if request.initiative:
        raise Refusal("Prepared foes have no initiative yet. Set it once they are in the fight.")
    options, notes = request.given(*_NOT_CHANGES), list[str]()
    before = [group.foes for group in groups]
    for group in groups:
        changes = _changes(table, group.foes, request, form, notes)
        if request.hp:
            changes["hit_points"] = form.hit_points or (request.hp,) * len(group.foes.hit_points)
        if request.name:
            changes["alias"] = _alias_for(table, request.name, group.foes.creature, numbered_later=True)
        group.foes = group.foes.copy(**changes)
    after = [group.foes for group in groups]
    if after == before:
        raise Refusal(f"That would change nothing: those foes of {encounter.name} already have those figures.")
    for kind, edited in {foes.creature: foes for foes in after}.items():
        fellows = [group.foes for group in encounter.groups if group.foes.creature == kind and group not in groups]
        notes += _update_creature(table, kind, edited, fellows, options, f"those of {encounter.name}")
    summary = f"Changed in {encounter.name}, for {words.listed(foes.title for foes in after)}: {', '.join(options)}"
    journal.log(table, ActionKind.FIGHT, summary, reason=request.reason, visibility=Visibility.PRIVATE)
    return cards.prepared_card([encounter], list(dict.fromkeys(notes)), changed=groups)


def edit_foes(table: Table, request: FoeEditRequest) -> Reply:
    permissions.require_dm(table, "change a foe")
    if not request.given(*_NOT_CHANGES):
        raise Refusal("Give something to change, such as ac, hp or reveal.")
    if request.encounter:
        encounter = encounters.require_encounter(table, request.encounter)
        return edit_prepared(table, encounter, _waiting_groups(encounter, request.creature), request, FormDetails())
    fight = roster.require_fight(table)
    return edit_in_fight(table, fight, _named_fighters(table, fight, request), request, FormDetails())
