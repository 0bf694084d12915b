"""What a character carries, and has in hand."""

import re
from dataclasses import replace
from typing import Any

from bot import names
from bot.combat import figures
from bot.errors import InvalidOption, Refusal
from bot.game import journal, permissions, roster
from bot.game.table import Table
from bot.game.weapon_names import ALL_NAMES, name_for_the_sheet, split_magic
from bot.models import limits
from bot.models.actions import ActionKind, Done
from bot.models.characters import Character
from bot.models.fighters import CATALOGUE
from bot.models.fights import Fighter
from bot.models.weapons import Carried, WeaponRequest
from bot.spreadsheets.weapons import describe
from rules import Use, Weapon


def at_hand(character: Character) -> list[Weapon]:
    """What they carry, and what they last fought with if it is something else."""
    held = character.held_weapon
    return list((character.own_weapons | {held.name: held}).values())


def _name_to_carry(character: Character, typed: str, request: WeaponRequest) -> str:
    if request.speed is None or request.kind is None or request.damage is None:
        return name_for_the_sheet(character, typed)
    if known := names.find_ignoring_spaces(typed, ALL_NAMES | {name: name for name in character.own_weapons}):
        return known
    # These are the punctuation of the weapons column in party.csv.
    if len(typed) > limits.NAME_LENGTH or re.search(r"[;,\[\]]", typed) or split_magic(typed)[1] is not None:
        problem = f"use at most {limits.NAME_LENGTH} characters, one bonus, and no commas, semicolons or [brackets]."
        raise InvalidOption("weapon", problem)
    return typed


def _as_requested(character: Character, request: WeaponRequest, *, fresh: bool = False) -> Carried:
    """The weapon of that name with the request's figures. Unless `fresh`, it keeps those that it had."""
    typed, magic = split_magic(request.weapon)
    if magic is not None and request.magic is not None and magic != request.magic:
        raise InvalidOption("magic", f"the name says {magic:+d} and magic says {request.magic:+d}. Give one of them.")
    name = _name_to_carry(character, typed, request)
    had = next((weapon for weapon in character.weapons if weapon.name == name), Carried(name=name))
    if fresh:
        # A weapon of the character's own invention has no other figures to fall back on.
        own: dict[str, Any] = {} if name in CATALOGUE else {"speed": had.speed, "kind": had.kind, "damage": had.damage}
        had = replace(Carried(name=name), **own)
    return replace(had if magic is None else replace(had, magic=magic), **request.figures())


def _arm(character: Character, weapons: dict[str, Carried]) -> None:
    if len(weapons) > limits.WEAPONS_CARRIED:
        raise Refusal(f"A character carries at most {limits.WEAPONS_CARRIED} weapons. Drop one first.")
    character.weapons = tuple(weapons.values())


def equip(character: Character, request: WeaponRequest) -> Carried:
    """Adds a weapon to the sheet, or changes the one of that name."""
    carried = _as_requested(character, request)
    _arm(character, {weapon.name: weapon for weapon in (*character.weapons, carried)})
    # The sheet now wins over a bonus that was typed with an attack.
    if character.wielded and split_magic(character.wielded)[0] == carried.name:
        character.wielded = carried.name
        character.last_aim = character.last_aim and replace(character.last_aim, weapon=carried.name)
    return carried


def forget_dropped(character: Character, before: tuple[Carried, ...]) -> None:
    """So that the next attack is not made with a weapon that has gone from the sheet."""
    if (
        character.wielded
        and split_magic(character.wielded)[0] in {weapon.name for weapon in before} - character.own_weapons.keys()
    ):
        character.wielded = None


def rearm(character: Character, requests: list[WeaponRequest]) -> None:
    """Replaces all that they carry, unless no weapons are given."""
    if not requests:
        return
    before = character.weapons
    weapons: dict[str, Carried] = {}
    for request in requests:
        carried = _as_requested(character, request, fresh=True)
        if weapons.setdefault(carried.name, carried) is not carried:
            raise Refusal(f"{carried.name} is listed twice. Give one of them another name, with its figures.")
    _arm(character, weapons)
    forget_dropped(character, before)


def _drop(table: Table, character: Character, request: WeaponRequest) -> Done:
    if others := request.figures():
        raise Refusal(
            f"drop takes the weapon off the sheet, so {names.listed(others)} would do nothing. Give one or the other."
        )
    before, dropped = character.weapons, name_for_the_sheet(character, split_magic(request.weapon)[0])
    character.weapons = tuple(weapon for weapon in before if weapon.name != dropped)
    if character.weapons == before:
        raise Refusal(f"{character.name} does not carry that. /status shows what they have.")
    forget_dropped(character, before)
    weapon = next(weapon for weapon in before if weapon.name == dropped)
    if split_magic(request.weapon)[1] not in (None, weapon.magic):
        raise Refusal(f"{character.name} does not carry that, but does carry {describe(weapon)}.")
    return Done(journal.log(table, ActionKind.CHARACTER, f"{character.name} drops {describe(weapon)}", [character]))


def carry(table: Table, request: WeaponRequest) -> Done:
    character = roster.find_character(table, request.character)
    permissions.require_ownership(table, character)
    if request.drop:
        return _drop(table, character, request)
    before = {weapon.name: weapon for weapon in character.weapons}
    habits, carried = (character.wielded, character.last_aim), equip(character, request)
    weapon, old = carried.weapon, before.get(carried.name)
    notes = [f"Speed {weapon.speed}, {weapon.kind}, {weapon.damage} ({weapon.damage_large} against large)."]
    if request.missile is False and weapon.use == Use.MISSILE:
        notes.append(f"The {weapon.name.lower()} always shoots, so missile:false does nothing to it.")
    if old == carried and (character.wielded, character.last_aim) == habits:
        raise Refusal(
            " ".join([f"{character.name} already carries {describe(carried)}, so nothing changes.", *notes[1:]])
        )
    if old:
        notes.insert(0, f"It was {describe(old)}.")
    return Done(
        journal.log(table, ActionKind.CHARACTER, f"{character.name} carries {describe(carried)}", [character]), notes
    )


def require_usable(table: Table, who: Fighter, weapon: Weapon) -> None:
    if not figures.may_use(table, who, weapon):
        raise Refusal(
            f"In this campaign {who.name} cannot use the {weapon.name.lower()} underwater. "
            "Only piercing hand weapons, crossbows and fists work there."
        )
