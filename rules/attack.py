"""One attack: the modifiers to its d20, whether it hits, and the damage that it deals."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction

from rules.combatant import Combatant, dexterity_adjustment, strength_adjustment
from rules.creatures import halved
from rules.dice import Dice, check_d20
from rules.drag import eased_by_style, in_melee, slowed, water_halves, weapon_drag
from rules.effects import effect_lines
from rules.house import DEFAULT_RULES, HouseRules, RuleSet
from rules.modifiers import Cause, Modifier, significant, total
from rules.weapons import Kind, Use, Weapon

FEET_PER_POINT = 10
BACKSTAB_BONUS = 4
WORST_PENALTY = -8

_NO_DAMAGE = Dice("0")


@dataclass(frozen=True, slots=True)
class Attack:
    """An attack holds everything that is known before the die is thrown.

    `ac` is the target's armour class where it stands, and `large` chooses the weapon's damage against large targets.
    `bonus` is a situational bonus or penalty to hit. `stab` says that an attacker out of the water is only stabbing,
    and `house` gives the rules in force.
    """

    attacker: Combatant
    weapon: Weapon
    ac: int
    land_ac: int | None = None
    """The target's AC on land, where the water has changed it."""
    large: bool = False
    bonus: int = 0
    depth: int = 0
    """Feet of water between attacker and target."""
    stab: bool = False
    house: HouseRules = DEFAULT_RULES
    _: KW_ONLY
    hit_modifiers: tuple[Modifier, ...] = ()
    """Further labelled lines for the d20. The water halves none of them."""
    damage_modifiers: tuple[Modifier, ...] = ()
    """Further labelled lines for the damage. The water halves none of them."""
    helpless: bool = False
    """Whether the target is helpless, so that a melee attack cannot miss."""
    backstab: int = 0
    """What a backstab multiplies the weapon's roll by, or 0 for any other attack."""
    needs_magic: int = 0
    """The bonus that a weapon needs to harm the target."""
    strikes_as: int = 0
    """The bonus that the attacker counts as for `needs_magic`, whatever the weapon."""
    half_from: tuple[Kind, ...] = ()
    """The kinds of weapon from which the target takes half damage."""
    second_bonus: bool = False
    """Whether the target is of the kind that the weapon's `against` names."""

    @property
    def magic(self) -> Modifier:
        """Returns the weapon's magical bonus against this target, which is added to hit and to damage."""
        if self.second_bonus and (against := self.weapon.against):
            return Modifier(against.magic, f"magic against {against.foe}", Cause.MAGIC)
        return Modifier(self.weapon.magic, "magic", Cause.MAGIC)

    @property
    def melee(self) -> bool:
        """Says whether the attack is hand to hand: the weapon is not ranged, and no `depth` of water is in the way."""
        return not self.weapon.ranged and not self.depth

    @property
    def automatic(self) -> bool:
        """Says whether the attack hits on any face, as a melee attack on a helpless target does."""
        return self.helpless and self.melee

    @property
    def learning(self) -> bool:
        """Says whether the attack is under adaptation and can earn a successful swing."""
        return self.house.is_learning(as_hindered(self)) and not self.automatic

    def after(self, swings: int) -> "Attack":
        """Returns the same attack, made by an attacker whose whole tally is `swings`."""
        return self if swings == self.attacker.swings else replace(self, attacker=replace(self.attacker, swings=swings))


def as_hindered(attack: Attack) -> Combatant:
    """Returns the attacker as the water treats them in this attack, allowing for free action."""
    return in_melee(attack.attacker) if attack.melee else attack.attacker


@dataclass(frozen=True, slots=True)
class Verdict:
    """A verdict says what one face of the d20 did, and what it would have done on dry land.

    `needed` is the total that hits. `land_needed` and `land_hit` judge the same face with no water.
    """

    d20: int
    modifiers: tuple[Modifier, ...]
    needed: int
    land_needed: int
    hit: bool
    land_hit: bool
    swing: bool
    """Whether it qualifies as a successful swing."""
    natural: bool
    """Whether a natural 20 or 1 decided it."""
    _: KW_ONLY
    automatic: bool = False
    """Whether it hit whatever the face, because the target was helpless."""

    @property
    def total(self) -> int:
        """Returns the d20 with every modifier added."""
        return self.d20 + total(self.modifiers)

    @property
    def land_total(self) -> int:
        """Returns the d20 with only the modifiers that would apply on dry land."""
        return self.d20 + _land_bonus(self.modifiers)


def _land_bonus(modifiers: tuple[Modifier, ...]) -> int:
    return total(line for line in modifiers if not line.from_water)


def _water_penalty(attack: Attack) -> list[Modifier]:
    who, house, name = as_hindered(attack), attack.house, attack.weapon.name.lower()
    adaptation = house.penalty(who.swings) if house.is_learning(who) else 0
    drag = weapon_drag(attack.weapon) if house.drags_on(who) else 0
    if house.rules == RuleSet.COMBINED and adaptation and drag:
        if adaptation <= drag:
            return [Modifier(adaptation, f"adaptation (covers the {name}'s {drag})", Cause.ADAPTATION)]
        return [Modifier(drag, f"{name} drag (covers adaptation's {adaptation})", Cause.DRAG)]
    return [
        Modifier(adaptation, "adaptation", Cause.ADAPTATION),
        *eased_by_style([Modifier(drag, f"{name} drag", Cause.DRAG)], who.style),
    ]


def _capped(penalties: list[Modifier], house: HouseRules) -> list[Modifier]:
    excess = max(0, WORST_PENALTY - total(penalties)) if house.cap else 0
    return [*penalties, Modifier(excess, f"water's penalties capped at {WORST_PENALTY}", Cause.CAP)]


def _only_stabbing(attack: Attack) -> int:
    applies = attack.stab and attack.weapon.can_stab and not attack.attacker.in_water
    if not applies or attack.house.rules == RuleSet.ADAPTATION:
        return 0
    return min(0, weapon_drag(attack.weapon) + 1)


def to_hit(attack: Attack) -> tuple[Modifier, ...]:
    """Returns every labelled modifier that is added to the attack's d20, leaving out those of 0."""
    who, weapon = as_hindered(attack), attack.weapon
    shot = weapon.use == Use.MISSILE
    skill = [
        Modifier(dexterity_adjustment(who.dexterity).missile if shot else 0, "Dexterity", Cause.DEXTERITY),
        Modifier(who.skill_hit, "skill", Cause.SKILL),
        Modifier(1 if weapon.specialised else 0, "specialised", Cause.SPECIALISATION),
    ]
    depth = Modifier(-attack.depth // FEET_PER_POINT, f"{attack.depth} ft of water", Cause.DEPTH)
    return significant(
        [
            Modifier(0 if shot else strength_adjustment(who.strength).to_hit, "Strength", Cause.STRENGTH),
            attack.magic,
            Modifier(attack.bonus, "situation", Cause.SITUATION),
            Modifier(BACKSTAB_BONUS if attack.backstab else 0, "backstab", Cause.BACKSTAB),
            *effect_lines(who.effects, lambda effect: effect.hit),
            *attack.hit_modifiers,
            *slowed(skill, who, attack.house),
            Modifier(_only_stabbing(attack), "only stabbing", Cause.STABBING),
            *_capped([*_water_penalty(attack), depth], attack.house),
        ]
    )


def _verdict(attack: Attack, modifiers: tuple[Modifier, ...], d20: int) -> Verdict:
    needed = attack.attacker.thac0 - attack.ac
    land_needed = needed if attack.land_ac is None else attack.attacker.thac0 - attack.land_ac
    if attack.automatic:
        return Verdict(
            d20, modifiers, needed, land_needed, hit=True, land_hit=True, swing=False, natural=False, automatic=True
        )
    natural = attack.house.natural20 and d20 in (1, 20)
    hit = d20 == 20 if natural else d20 + total(modifiers) >= needed
    land_hit = hit if natural else d20 + _land_bonus(modifiers) >= land_needed
    swing = (hit or land_hit) and attack.learning
    return Verdict(d20, modifiers, needed, land_needed, hit, land_hit, swing, natural)


def judge(attack: Attack, d20: int) -> Verdict:
    """Decides whether the attack hits, and whether it is a successful swing.

    `d20` is the face that came up. One outside 1 to 20 raises `RulesError`.
    """
    check_d20(d20)
    return _verdict(attack, to_hit(attack), d20)


def judge_every_face(attack: Attack) -> list[Verdict]:
    modifiers = to_hit(attack)
    return [_verdict(attack, modifiers, d20) for d20 in range(1, 21)]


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


def _damage_bonuses(attack: Attack) -> tuple[Modifier, ...]:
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
    """Returns what the target's defences take from a hit, after all else.

    The label gives none of their figures away.
    """
    weapon = attack.weapon
    if max(0, attack.magic.value, attack.strikes_as) < attack.needs_magic:
        return Modifier(-dealt, f"as the {weapon.name.lower()} does it no harm", Cause.DEFENCE)
    lost = dealt - halved(dealt) if weapon.kind in attack.half_from else 0
    return Modifier(-lost, f"as the {weapon.name.lower()} does it less harm", Cause.DEFENCE)


def _damage_lines(attack: Attack, bonuses: tuple[Modifier, ...], rolled: int) -> tuple[Modifier, ...]:
    if damage_dice(attack) == _NO_DAMAGE:
        return ()
    multiplied = rolled * attack.backstab if attack.backstab and rolled > 0 else rolled
    in_water = multiplied > 0 and water_halves(as_hindered(attack), attack.weapon, attack.house)
    lines = [
        Modifier(multiplied - rolled, f"backstab ×{attack.backstab}", Cause.BACKSTAB),
        Modifier(multiplied // 2 - multiplied if in_water else 0, "half damage", Cause.HALF_DAMAGE),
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
    return Damage(dice, tuple(faces), _damage_lines(attack, _damage_bonuses(attack), dice.total(faces)))


def mean_damage(attack: Attack) -> Fraction:
    """Returns the exact average damage of one hit."""
    ways, bonuses = damage_dice(attack).ways(), _damage_bonuses(attack)
    dealt = sum(count * (rolled + total(_damage_lines(attack, bonuses, rolled))) for rolled, count in ways.items())
    return Fraction(dealt, sum(ways.values()))
