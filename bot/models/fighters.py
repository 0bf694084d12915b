"""What characters and foes have in common: the weapons that they hold, and what they have done and used up."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated

import rules
from bot.models.attacks import StoredAim
from bot.models.bounds import Count, Line
from bot.models.records import HABIT, Record, Tracking
from rules import Weapon

CATALOGUE = {weapon.name: weapon for weapon in rules.WEAPONS}


def with_bonus(weapon: Weapon, magic: int) -> Weapon:
    """A bonus that is typed with an attack, and is not the sheet's, holds against any foe."""
    return weapon if magic == weapon.magic else replace(weapon, magic=magic, against=None)


class Armed(Record):
    wielded: Annotated[Line | None, HABIT] = None
    """The `key_of` the weapon in hand. A foe has one only if it has readied a weapon in place of its routine."""
    last_aim: Annotated[StoredAim | None, HABIT] = None
    used: Annotated[dict[str, Count], Tracking(counter=True)] = field(default_factory=dict)
    """How often they have cast each spell of their list, and a foe has used each of its actions."""

    @property
    def own_weapons(self) -> Mapping[str, Weapon]:
        raise NotImplementedError

    def key_of(self, weapon: Weapon) -> str:
        """How an aim keeps a weapon: by its name, with its bonus if that was typed and is not the sheet's."""
        usual = self.own_weapons.get(weapon.name) or CATALOGUE[weapon.name]
        return weapon.name if weapon.magic == usual.magic else f"{weapon.name} {weapon.magic:+d}"

    def weapon(self, key: str | None) -> Weapon | None:
        """None for one of their own invention that has since gone from the sheet."""
        if not key:
            return None
        own = self.own_weapons
        if found := own.get(key) or CATALOGUE.get(key):
            return found
        name, _, magic = key.rpartition(" ")
        plain = own.get(name) or CATALOGUE.get(name)
        return with_bonus(plain, int(magic)) if plain and magic[1:].isdecimal() and magic[0] in "+-" else None

    @property
    def in_hand(self) -> str | None:
        """The key of the weapon last used, or else of the first carried."""
        return self.wielded if self.weapon(self.wielded) else next(iter(self.own_weapons), None)

    @property
    def held_weapon(self) -> Weapon:
        return self.weapon(self.wielded) or next(iter(self.own_weapons.values()), CATALOGUE[rules.FISTS])

    def as_last_used(self, key: str | None, target_id: int | None) -> str | None:
        """A bonus that was typed with a weapon is kept for as long as its target is."""
        last = self.last_aim
        if last is None or last.target_id != target_id or last.weapon == key:
            return key
        return last.weapon if (weapon := self.weapon(last.weapon)) and weapon.name == key else key

    @property
    def last_target(self) -> int | None:
        return self.last_aim.target_id if self.last_aim else None
