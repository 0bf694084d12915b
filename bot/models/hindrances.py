"""Which effects are bad for their bearers."""

from bot.models.effects import BorneEffect
from rules import Effect, Trait

_TRAITS = {Trait.CANNOT_ACT, Trait.HELPLESS, Trait.NO_DODGING, Trait.HALF_ATTACKS}
_AFFLICTIONS = {"Poisoned", "Diseased", "Weakened", "Bleeding"}


def is_hindrance(rule: Effect) -> bool:
    """Whether it afflicts its bearer, restrains them or makes any of their figures worse."""
    worsens = min(rule.hit, rule.damage, rule.armour, rule.saves) < 0
    return worsens or rule.name in _AFFLICTIONS or not _TRAITS.isdisjoint(rule.traits)


def hinders(effect: BorneEffect) -> bool:
    """Whether it is a hindrance, or will hurt or kill its bearer."""
    return bool(effect.each_round or effect.fatal or (effect.rule and is_hindrance(effect.rule)))
