"""What the water takes from weapons, bonuses and armour class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.combatant import Combatant, Style, dexterity_adjustment
from rules.effects import Trait, effect_lines
from rules.house import DEFAULT_RULES, HouseRules
from rules.modifiers import Cause, Modifier, significant, total
from rules.weapons import Kind, Use, Weapon


def weapon_drag(weapon: Weapon) -> int:
    """Returns the weapon's to-hit penalty underwater before any fighting style, as 0 or a negative number.

    It is half the speed factor, rounded up, to pierce, double to crush, and the whole of it otherwise.
    """
    if weapon.kind == Kind.PIERCE:
        return -weapon.speed // 2
    return -2 * weapon.speed if weapon.kind == Kind.CRUSH else -weapon.speed


def eased_by_style(penalties: Sequence[Modifier], style: Style) -> list[Modifier]:
    """Returns to-hit or initiative penalties as a style leaves them. The style works on their sum."""
    if style == Style.SUPERIOR:
        return []
    if style == Style.UNDERWATER:
        return [*penalties, Modifier(-total(penalties) // 2, "underwater style", Cause.STYLE)]
    return list(penalties)


def slowed(adjustments: Sequence[Modifier], who: Combatant, house: HouseRules) -> list[Modifier]:
    """Returns speed and skill adjustments, then one line for what the water takes from their bonuses."""
    bonus = sum(line.value for line in adjustments if line.value > 0)
    if not bonus or who.style == Style.SUPERIOR or not house.drags_on(who):
        return list(adjustments)
    if who.style == Style.UNDERWATER:
        return [*adjustments, Modifier(-1, f"bonus slowed in water ({bonus} to {bonus - 1})", Cause.SLOWED)]
    return [
        *adjustments,
        Modifier(bonus // 2 - bonus, f"bonus halved in water ({bonus} to {bonus // 2})", Cause.SLOWED),
    ]


def in_melee(who: Combatant) -> Combatant:
    """Returns `who` as the water treats them hand to hand, which with free action is as if they stood on land."""
    return replace(who, in_water=False) if who.has(Trait.FREE_ACTION) else who


def wielding(who: Combatant, weapon: Weapon) -> Combatant:
    """Returns `who` as the water treats them with this weapon. Free action does nothing for a missile."""
    return who if weapon.ranged else in_melee(who)


def water_halves(who: Combatant, weapon: Weapon, house: HouseRules) -> bool:
    """Says what `halves_damage` does, for a caller that has already allowed for free action."""
    aquatic_body = weapon.use == Use.NATURAL and who.style != Style.NONE
    return house.drags_on(who) and weapon.kind in (Kind.CRUSH, Kind.STAFF) and not aquatic_body


def halves_damage(who: Combatant, weapon: Weapon, house: HouseRules) -> bool:
    """Says whether the water halves the damage that `who` rolls with this weapon under the `house` rules.

    It halves crushing weapons and staves, but not the natural weapons of someone with a fighting style, nor the
    melee weapons of someone with free action.
    """
    return water_halves(wielding(who, weapon), weapon, house)


@dataclass(frozen=True, slots=True)
class ArmourClass:
    """An armour class is the sheet's figure on `land`, with the lines by which effects and the water change it."""

    land: int
    modifiers: tuple[Modifier, ...] = ()
    """Added to the descending land AC, so a positive line is a loss."""

    @property
    def value(self) -> int:
        """Returns the armour class with every modifier added."""
        return self.land + total(self.modifiers)

    @property
    def dry(self) -> int:
        """Returns the armour class on dry land, with the effects but without the water."""
        return self.land + total(line for line in self.modifiers if not line.from_water)


def _better_base(who: Combatant, land_ac: int) -> list[Modifier]:
    """Returns the line of an effect that takes the place of armour and skill, where it is better than they are."""
    own = land_ac - dexterity_adjustment(who.dexterity).ac
    gains = effect_lines(who.effects, lambda effect: 0 if effect.base_ac is None else min(0, effect.base_ac - own))
    return sorted(gains, key=lambda line: line.value)[:1]


def armour_class(who: Combatant, land_ac: int, house: HouseRules = DEFAULT_RULES) -> ArmourClass:
    """Returns the armour class of `who` where they stand, with their effects, under the `house` rules.

    `land_ac` is the sheet's figure, with Dexterity and skill already in it.
    """
    base = _better_base(who, land_ac)
    bonuses = [
        Modifier(-dexterity_adjustment(who.dexterity).ac, "Dexterity", Cause.DEXTERITY),
        Modifier(0 if base else who.skill_ac, "skill", Cause.SKILL),
    ]
    source = " and ".join(bonus.label for bonus in bonuses if bonus.value > 0)
    if who.has(Trait.NO_DODGING):
        dodging = total(bonus for bonus in bonuses if bonus.value > 0)
        losses = [Modifier(dodging, f"{source} bonus lost, unable to dodge", Cause.NO_DODGING)]
    else:
        slowing = (line for line in slowed(bonuses, in_melee(who), house) if line.from_water)
        losses = [Modifier(-line.value, f"{source} {line.label}", line.cause) for line in slowing]
    return ArmourClass(
        land_ac, significant([*base, *losses, *effect_lines(who.effects, lambda effect: -effect.armour)])
    )
