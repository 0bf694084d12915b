"""Encounters that the DM prepares in private, and brings into a fight later."""

import re
from difflib import get_close_matches

from bot.errors import Refusal
from bot.game import journal, permissions
from bot.game.fights import arrivals
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import ActionKind, Visibility
from bot.models.encounters import PREPARED, Encounter, FoeGroup, Prepared, PreparedGroup, find_encounter, gathered
from bot.models.fights import Fight
from bot.models.foes import Foe
from bot.models.questions import TwoReadings
from bot.names import containing, fold, is_name_of, listed, quoted, require_one

_ALIKE = 0.75
_OFFERED = 4


def waiting(table: Table) -> dict[str, Encounter]:
    return gathered(table.ledger.all(PreparedGroup))


def names(table: Table) -> list[str]:
    """A player is told of none."""
    return list(waiting(table)) if permissions.is_dm(table) else []


def find(table: Table, name: str) -> Encounter | None:
    return find_encounter(name, waiting(table))


def require(table: Table, name: str) -> Encounter:
    return find(table, name) or require_one(name, waiting(table), "prepared encounter", "/fight prepared lists them.")


def group_of_button(table: Table, group_id: int) -> PreparedGroup:
    """A button names an encounter by one of its groups."""
    group = table.get(PreparedGroup, group_id)
    if group is None or not group.active:
        raise Refusal("That encounter has been started, dropped or changed. /fight prepared lists those that wait.")
    return group


def _could_mean(typed: str, name: str) -> bool:
    """Another number makes another place: "Room 12" is no slip for "Room 13"."""
    numbers = re.findall(r"\d+", typed)
    if numbers and numbers != re.findall(r"\d+", name):
        return False
    slip, meant = (fold(text).removeprefix("the ") for text in (typed, name))
    return bool(containing(slip, [meant]) or get_close_matches(slip, [meant], cutoff=_ALIKE))


def _near_misses(table: Table, name: str) -> list[str]:
    return [] if find(table, name) else [other for other in names(table) if _could_mean(name, other)]


def require_not_mistyped(table: Table, name: str | None) -> None:
    """A slip in a fight's name would ping the players to a fight with no foes in it."""
    if name and (close := _near_misses(table, name)):
        raise Refusal(
            f"Nothing is prepared as {quoted(name)}. Did you mean {' or '.join(close)}? "
            "For a fight without those foes, choose a name that is less like it."
        )


def require_new_on_purpose(table: Table, name: str) -> None:
    """A slip in its name would split one encounter in two."""
    if (close := _near_misses(table, name)[:_OFFERED]) and "new_encounter" not in table.caller.answers:
        raise TwoReadings(
            f"Nothing was added. Do they join {' or '.join(close)}, or is {quoted(name)} a new encounter?",
            {f"Join {other}": {"encounter": other} for other in close} | {"A new encounter": {"new_encounter": True}},
            "campaign",
        )


def use_up(table: Table, fight: Fight, encounter: Encounter) -> list[Foe]:
    foes = []
    for group in encounter.groups:
        foes += arrivals.enter(table, fight, group.foes)
        group.active = False
    return foes


def bring_in(table: Table, fight: Fight) -> None:
    """Adds the foes that were prepared under a new fight's name."""
    if fight.name and (encounter := find(table, fight.name)):
        use_up(table, fight, encounter)


def require_room(table: Table, encounter: Encounter | None, group: FoeGroup) -> None:
    if encounter is None:
        if len(waiting(table)) >= limits.ENCOUNTERS:
            raise Refusal(f"At most {limits.ENCOUNTERS} encounters can wait. Drop one with /fight prepared.")
    elif len(encounter.groups) >= limits.GROUPS_IN_AN_ENCOUNTER:
        raise Refusal(f"An encounter holds at most {limits.GROUPS_IN_AN_ENCOUNTER} groups of foes.")
    elif encounter.size + len(group.hit_points) > limits.FOES_IN_A_FIGHT:
        raise Refusal(
            f"An encounter holds at most {limits.FOES_IN_A_FIGHT} foes, and {encounter.name} has {encounter.size}."
        )


def _how_to_use(table: Table, name: str) -> str:
    fight, reinforce = table.fight, f"/fight add creature:{name}{PREPARED}"
    if fight is None:
        return f"To begin: /fight start name:{name}"
    if fight.name and is_name_of(name, fight.name):
        return f"{fight.name} is already running here, and these foes have not joined it. To bring them in: {reinforce}"
    return f"They wait for a fight called {name}. To bring them into this one, type {reinforce}"


def prepare(table: Table, name: str, group: FoeGroup, notes: list[str]) -> Prepared:
    encounter = find(table, name)
    require_room(table, encounter, group)
    name = encounter.name if encounter else name
    added = table.ledger.add(PreparedGroup(encounter=name, foes=group))
    journal.log(table, ActionKind.FIGHT, f"Prepared for {name}: {group.title}", visibility=Visibility.PRIVATE)
    return Prepared([waiting(table)[name]], [*notes, _how_to_use(table, name)], changed=[added])


def listing(table: Table) -> Prepared:
    permissions.require_dm(table, "see what is prepared")
    return Prepared(list(waiting(table).values()))


def drop(table: Table, name: str) -> Prepared:
    permissions.require_dm(table, "drop a prepared encounter")
    encounter = require(table, name)
    if not is_name_of(name, encounter.name):
        raise Refusal(f"Nothing is prepared as {quoted(name)}. Did you mean {encounter.name}?")
    for group in encounter.groups:
        group.active = False
    summary = f"Dropped {encounter.name}: {listed(group.foes.title for group in encounter.groups)}"
    journal.log(table, ActionKind.FIGHT, summary, visibility=Visibility.PRIVATE)
    return Prepared(list(waiting(table).values()), [f"{summary}. /dm undo brings it back."], changed=[])
