"""The damage of a hit."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules.abilities import strength_adjustment
from rules.attack import Attack, as_hindered
from rules.dice import Dice
from rules.drag import slowed, water_halves
from rules.effects import effect_lines
from rules.modifiers import Cause, Modifier, significant, total
from rules.powers import halved
from rules.weapons import Use


@dataclass(frozen=True, slots=True)
class Damage:
    """Damage is what one hit dealt: its `dice`, the `faces` that they showed, and the modifiers."""

    dice: Dice
    faces: tuple[int, ...]
    modifiers: tuple[Modifier, ...]

    @property
    def rolled(self) -> int:
        """Returns what the dice came to, with any number in their sum, before the modifiers."""
        return self.dice.total(self.faces)

    @property
    def total(self) -> int:
        """Returns the damage dealt, with every modifier added."""
        return self.rolled + total(self.modifiers)


def damage_dice(attack: Attack) -> Dice:
    """Returns the dice that a hit rolls, which depend on whether the target is large."""
    return attack.weapon.damage_large if attack.large else attack.weapon.damage


_NO_DAMAGE = Dice("0")


def _bonuses(attack: Attack) -> tuple[Modifier, ...]:
    who, weapon = as_hindered(attack), attack.weapon
    strength = 0 if weapon.use == Use.MISSILE else strength_adjustment(who.strength).damage
    skill = [
        Modifier(who.skill_damage, "skill", Cause.SKILL),
        Modifier(0 if weapon.unarmed else who.weapon_damage, "class", Cause.SKILL),
        Modifier(2 if weapon.specialised else 0, "specialised", Cause.SPECIALISATION),
    ]
    return significant(
        [
            Modifier(strength, "Strength", Cause.STRENGTH),
            attack.magic,
            *effect_lines(who.effects, lambda effect: effect.damage),
            *attack.damage_modifiers,
            *slowed(skill, who, attack.house),
            Modifier(-1 if attack.depth and not who.in_water else 0, "from out of the water", Cause.SURFACE),
        ]
    )


def _defence(attack: Attack, dealt: int) -> Modifier:
    """What the target's defences take from a hit, after all else. The label gives none of their figures away."""
    weapon = attack.weapon
    if max(0, attack.magic.value, attack.strikes_as) < attack.needs_magic:
        return Modifier(-dealt, f"as the {weapon.name.lower()} does it no harm", Cause.DEFENCE)
    lost = dealt - halved(dealt) if weapon.kind in attack.half_from else 0
    return Modifier(-lost, f"as the {weapon.name.lower()} does it less harm", Cause.DEFENCE)


def _modifiers(attack: Attack, bonuses: tuple[Modifier, ...], rolled: int) -> tuple[Modifier, ...]:
    if damage_dice(attack) == _NO_DAMAGE:
        return ()
    blow = rolled * attack.backstab if attack.backstab and rolled > 0 else rolled
    in_water = blow > 0 and water_halves(as_hindered(attack), attack.weapon, attack.house)
    lines = [
        Modifier(blow - rolled, f"backstab ×{attack.backstab}", Cause.BACKSTAB),
        Modifier(blow // 2 - blow if in_water else 0, "half damage", Cause.HALF_DAMAGE),
        *bonuses,
    ]
    shortfall = max(0, 1 - rolled - total(lines))
    lines.append(Modifier(shortfall, "a hit deals at least 1", Cause.MINIMUM))
    return significant([*lines, _defence(attack, rolled + total(lines))])


def damage(attack: Attack, faces: Sequence[int]) -> Damage:
    """Returns what a hit deals, which is at least 1. A weapon whose damage is `0`, such as a net, deals nothing.

    Nor does one that has less than the bonus that its target needs.
    `faces` are those rolled for `damage_dice(attack)`, one for each die.
    """
    dice = damage_dice(attack)
    return Damage(dice, tuple(faces), _modifiers(attack, _bonuses(attack), dice.total(faces)))


def mean_damage(attack: Attack) -> Fraction:
    """Returns the exact average damage of one hit."""
    ways, bonuses = damage_dice(attack).ways(), _bonuses(attack)
    dealt = sum(count * (rolled + total(_modifiers(attack, bonuses, rolled))) for rolled, count in ways.items())
    return Fraction(dealt, sum(ways.values()))
