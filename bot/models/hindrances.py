"""Which effects are bad for their bearers."""

from bot.models.effects import BorneEffect
from rules import Trait

_TRAITS = {Trait.CANNOT_ACT, Trait.HELPLESS, Trait.NO_DODGING, Trait.HALF_ATTACKS}
_AFFLICTIONS = {"Poisoned", "Diseased", "Weakened"}


def hinders(effect: BorneEffect) -> bool:
    """Whether it harms its bearer, restrains them or makes any of their figures worse."""
    if effect.each_round or effect.fatal or effect.names & _AFFLICTIONS:
        return True
    if (rule := effect.rule) is None:
        return False
    return min(rule.hit, rule.damage, rule.armour, rule.saves) < 0 or not _TRAITS.isdisjoint(rule.traits)
