"""How many attacks someone has in a round."""

from collections.abc import Iterable
from fractions import Fraction

from rules.classes import CLASSES, ClassLevel, Edition, as_a_monk, checked
from rules.combatant import Combatant
from rules.effects import Trait
from rules.weapons import OPEN_HAND, Weapon

# The levels at which the rate rises by half an attack. A specialist starts half an attack ahead.
_WARRIOR_RISES = (7, 13)
_FIRST_EDITION_RANGER_RISES = (8, 15)
_SPECIALIST_RISES = (0, 7, 13)


def _warrior_rate(warrior: ClassLevel, weapon: Weapon, edition: Edition) -> Fraction:
    rises: tuple[int, ...] = _WARRIOR_RISES
    if weapon.specialised:
        rises = _SPECIALIST_RISES
    elif warrior.name == "ranger" and edition == Edition.FIRST:
        rises = _FIRST_EDITION_RANGER_RISES
    return 1 + Fraction(sum(warrior.level >= level for level in rises), 2)


def attack_rate(classes: Iterable[ClassLevel], weapon: Weapon, edition: Edition = Edition.FIRST) -> Fraction:
    """Returns the attacks a round that the best of these classes has with this weapon, before any effect.

    Only a warrior in melee, and a monk with the open hand, can have more than 1.
    """
    known = checked(classes)
    rates = [_warrior_rate(each, weapon, edition) for each in known if CLASSES.get(each.name) == "warrior"]
    if weapon.name == OPEN_HAND and (monk := as_a_monk(known)):
        rates.append(Fraction(monk.attacks))
    return max(rates) if rates and not weapon.ranged else Fraction(1)


def attacks_in_round(rate: Fraction, round_number: int, who: Combatant) -> int:
    """Returns how many attacks `who` has in that round at this `rate`, once their effects double or halve it.

    Rounds count from 1, and part of an attack is taken early: 3/2 gives 2, 1, 2 and 1/2 gives 1, 0, 1.
    """
    if who.has(Trait.DOUBLE_ATTACKS):
        rate *= 2
    if who.has(Trait.HALF_ATTACKS):
        rate /= 2
    attacks, rounds = rate.as_integer_ratio()
    # Dividing the negatives rounds each total up.
    return -attacks * (round_number - 1) // rounds - -attacks * round_number // rounds
