"""Which weapon a typed name means."""

import re

import rules
from bot import names
from bot.errors import Refusal
from bot.models.characters import Character
from bot.models.fighters import CATALOGUE, with_bonus
from bot.models.fights import Fighter
from bot.models.weapons import WeaponRequest
from bot.names import Label
from rules import Weapon

ALL_NAMES = {**{name: name for name in CATALOGUE}, **rules.WEAPON_ALIASES}


_HOW_TO_DEFINE = "For one of your own, use /character weapon with speed, kind and damage."


_MAGIC = re.compile(
    r"(?P<name>.+?) ?(?:\((?P<bracketed>[+-]\d{1,3})\)|(?P<after>[+-]\d{1,3}))|(?P<before>[+-]\d{1,3}) (?P<rest>.+)"
)


def split_magic(typed: str) -> tuple[str, int | None]:
    """The name and the bonus in "long sword +1", "+1 long sword" or "long sword (+1)"."""
    match = _MAGIC.fullmatch(names.without_label(typed, Label.WEAPON).replace("−", "-"))
    if match is None:
        return typed, None
    magic = int(match["bracketed"] or match["after"] or match["before"])
    return match["name"] or match["rest"], WeaponRequest(weapon=typed, magic=magic).magic


def _plain_name(name: str) -> str:
    """A "Long bow (sheaf arrow)" is a long bow. A composite long bow is another weapon."""
    return name.partition(" (")[0]


def _find(own: dict[str, Weapon], typed: str, *, for_the_sheet: bool) -> Weapon:
    if found := names.find_whole_name(typed, CATALOGUE | own, Label.WEAPON):
        return found
    usual = names.find_whole_name(typed, ALL_NAMES)
    same_weapon = [name for name in own if names.is_name_of(typed, _plain_name(name))]
    similar = same_weapon or names.containing(typed, own)
    if usual and for_the_sheet and similar and not same_weapon and usual not in similar:
        if names.is_name_of(typed, _plain_name(usual)):
            return CATALOGUE[usual]
        similar = [*similar, usual]
    if len(similar) > 1:
        raise Refusal(f"{names.quoted(typed)} could be {names.listed(similar)}. Type more of the name.")
    if similar:
        return own[similar[0]]
    if usual:
        return own.get(usual) or CATALOGUE[usual]
    return names.require_one(typed, CATALOGUE | own, "weapon", _HOW_TO_DEFINE)


def find_weapon(who: Fighter, typed: str) -> Weapon:
    """One of their own where the name allows it: "mace" is the mace that they carry."""
    own = who.own_weapons
    if typed in own:
        return own[typed]
    name, magic = split_magic(typed)
    weapon = _find(own, name, for_the_sheet=False)
    return weapon if magic is None else with_bonus(weapon, magic)


def name_for_the_sheet(character: Character, typed: str) -> str:
    """Changing a sheet takes more care than attacking: a name that may be a second weapon never changes the first."""
    return _find(character.own_weapons, typed, for_the_sheet=True).name
