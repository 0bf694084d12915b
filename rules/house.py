"""A table's choices among the rules, and the adaptation arithmetic that follows from them."""

from dataclasses import dataclass
from enum import StrEnum

from rules.combatant import Combatant
from rules.errors import RulesError


class RuleSet(StrEnum):
    COMBINED = "combined"
    STACKED = "stacked"
    ADAPTATION = "adaptation"
    DRAG = "drag"


@dataclass(frozen=True, slots=True)
class HouseRules:
    rules: RuleSet = RuleSet.COMBINED
    swings_per_step: int = 4
    start_penalty: int = 8
    """The size of the penalty: 8 means -8 to hit."""
    natural20: bool = False

    def __post_init__(self) -> None:
        if self.swings_per_step < 1 or self.start_penalty < 0:
            raise RulesError("A step takes at least 1 swing, and the starting penalty is 0 or more.")

    @property
    def swings_to_adapt(self) -> int:
        return self.swings_per_step * self.start_penalty

    def steps(self, swings: int) -> int:
        """The points of penalty that this many swings have worn off."""
        return min(swings // self.swings_per_step, self.start_penalty)

    def penalty(self, swings: int) -> int:
        """The adaptation penalty, as 0 or a negative number."""
        return self.steps(swings) - self.start_penalty

    def swings_to_next_step(self, swings: int) -> int:
        """0 once fully adapted."""
        return self.swings_per_step - swings % self.swings_per_step if self.penalty(swings) else 0

    def keeps_tally(self, who: Combatant) -> bool:
        """Whether they have an adaptation penalty to wear off, wherever they now stand."""
        return self.rules != RuleSet.DRAG and who.new_to_water

    def is_learning(self, who: Combatant) -> bool:
        return who.in_water and self.keeps_tally(who)

    def drags_on(self, who: Combatant) -> bool:
        return who.in_water and self.rules != RuleSet.ADAPTATION


DEFAULT_RULES = HouseRules()
