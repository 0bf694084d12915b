"""The adaptation author's further rules, which a table may turn on: usable weapons, stunning and experience."""

from rules.combatant import Combatant
from rules.effects import Trait
from rules.house import HouseRules
from rules.weapons import Use, Weapon

XP_A_POINT_DEALT = 10
XP_A_POINT_TAKEN = 20
XP_A_POINT_THE_PARTY_TOOK = 20


def may_use(who: Combatant, weapon: Weapon, house: HouseRules) -> bool:
    """Says whether the `house` rules let `who` use this weapon where they stand.

    With `weapons="stabbing"`, a character in the water and without free action is left with piercing melee weapons,
    crossbows, fists and natural weapons. A crossbow is a missile weapon with that word in its name.
    """
    if house.weapons == "any" or who.foe or not who.in_water or who.has(Trait.FREE_ACTION):
        return True
    crossbow = weapon.use == Use.MISSILE and "crossbow" in weapon.name.casefold()
    return weapon.can_stab or crossbow or weapon.unarmed or weapon.use == Use.NATURAL


def stuns(damage: int, hit_points_left: int) -> bool:
    """Says whether one hit's `damage` is at least a quarter of the victim's hit points.

    `hit_points_left` is what they had just before the hit. Someone who was already down is not stunned.
    """
    return hit_points_left > 0 and 4 * damage >= hit_points_left


def experience(dealt: int, taken: int, party_taken: int, sharers: int) -> int:
    """Returns one character's experience for the points of damage that they `dealt` and have `taken`.

    `party_taken` is what the whole party took, their own included. Its award is split among `sharers`, rounded down.
    """
    share = XP_A_POINT_THE_PARTY_TOOK * party_taken // sharers if sharers else 0
    return XP_A_POINT_DEALT * dealt + XP_A_POINT_TAKEN * taken + share
