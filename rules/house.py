"""A table's choices among the rules, and their arithmetic: adaptation, usable weapons, stunning and experience.

The last three are the adaptation author's further rules, which a table may turn on.
"""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Literal

from rules.combatant import Combatant
from rules.effects import Trait
from rules.errors import RulesError
from rules.weapons import Use, Weapon

XP_A_POINT_DEALT = 10
XP_A_POINT_TAKEN = 20
XP_A_POINT_THE_PARTY_TOOK = 20


class RuleSet(StrEnum):
    """A rule set says how adaptation and weapon drag are used together.

    `COMBINED` takes the worse of the two penalties and `STACKED` adds them. `ADAPTATION` and `DRAG` each play that rule
    alone.
    """

    COMBINED = "combined"
    STACKED = "stacked"
    ADAPTATION = "adaptation"
    DRAG = "drag"


@dataclass(frozen=True, slots=True)
class HouseRules:
    """House rules are a table's choices among the rules.

    Every `swings_per_step` successful swings remove one point of the starting penalty. With `natural20`, a 20 always
    hits and a 1 always misses. A step below 1 or a negative `start_penalty` raises `RulesError`.
    """

    rules: RuleSet = RuleSet.COMBINED
    swings_per_step: int = 4
    start_penalty: int = 8
    """The size of the penalty: 8 means -8 to hit."""
    natural20: bool = False
    _: KW_ONLY
    cap: bool = False
    """Whether the water's penalties to hit are together never worse than -8."""
    weapons: Literal["any", "stabbing"] = "any"
    """What characters may use underwater, as `may_use` decides."""

    def __post_init__(self) -> None:
        if self.swings_per_step < 1 or self.start_penalty < 0:
            raise RulesError("A step takes at least 1 swing, and the starting penalty is 0 or more.")
        if self.weapons not in ("any", "stabbing"):
            raise RulesError("The weapons allowed underwater are any or stabbing.")

    @property
    def swings_to_adapt(self) -> int:
        """Returns how many successful swings remove the whole penalty."""
        return self.swings_per_step * self.start_penalty

    def steps(self, swings: int) -> int:
        """Returns the points of penalty that a tally of `swings` has worn off."""
        return min(swings // self.swings_per_step, self.start_penalty)

    def penalty(self, swings: int) -> int:
        """Returns the adaptation penalty at a tally of `swings`, as 0 or a negative number."""
        return self.steps(swings) - self.start_penalty

    def swings_to_next_step(self, swings: int) -> int:
        """Returns how many more swings take a tally of `swings` to its next step, or 0 once fully adapted."""
        return self.swings_per_step - swings % self.swings_per_step if self.penalty(swings) else 0

    def keeps_tally(self, who: Combatant) -> bool:
        """Says whether successful swings are counted for `who`, wherever they now stand."""
        return self.rules != RuleSet.DRAG and who.new_to_water

    def is_learning(self, who: Combatant) -> bool:
        """Says whether `who` keeps a tally and is in the water, so that a roll can be a successful swing."""
        return who.in_water and self.keeps_tally(who)

    def drags_on(self, who: Combatant) -> bool:
        """Says whether `who` is in the water under rules that play drag. A fighting style may still ease it."""
        return who.in_water and self.rules != RuleSet.ADAPTATION


DEFAULT_RULES = HouseRules()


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
