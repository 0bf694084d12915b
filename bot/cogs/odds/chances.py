"""What /odds is asked, the attacks that it plans, and the chances that follow from them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import rules
from bot.combat.records.rolls import AttackRoll
from bot.ui.text import Progress
from rules import Attack, Dice, Road, Weapon


@dataclass(frozen=True)
class PlannedAttack:
    roll: AttackRoll
    strikes: tuple[Weapon, ...]
    rate: Fraction
    """Attacks a round, on average."""
    in_hand: bool


@dataclass(frozen=True)
class CharacterPlans:
    target: str | None
    by_ac: tuple[tuple[PlannedAttack, ...], ...]
    """For a known AC, or each of a fixed range, an attack with each weapon. The one in hand comes first."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class MemberPlans:
    attacks: tuple[PlannedAttack, ...]
    threat: PlannedAttack | None
    """The foe's attack on them, where both have the figures for one."""


@dataclass(frozen=True)
class PartyPlans:
    """The party against an AC, a creature, or those of a fight's foes that have the same figures."""

    targets: tuple[str, ...]
    hit_points: Fraction | None
    members: tuple[MemberPlans, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Chances:
    hit: Fraction
    learn: Fraction
    damage: Fraction
    """Expected for one attack, misses included."""


@dataclass(frozen=True)
class WeaponOdds:
    weapon: Weapon
    plan: AttackRoll
    now: Chances
    adapted: Chances
    rate: Fraction
    in_hand: bool

    @property
    def a_round(self) -> Fraction:
        """The damage to expect from all of a round's attacks."""
        return self.now.damage * self.rate

    @property
    def a_round_adapted(self) -> Fraction:
        return self.adapted.damage * self.rate


@dataclass(frozen=True)
class Matchup:
    """One character against one AC."""

    weapons: list[WeaponOdds]
    road: Road | None = None
    """With the first weapon, for one who can learn from this target."""

    @property
    def plan(self) -> AttackRoll:
        return self.weapons[0].plan

    @property
    def ac(self) -> int:
        return self.plan.target.ac.value

    @property
    def progress(self) -> Progress:
        return Progress(self.plan.attacker_name, self.plan.attacker, self.plan.house)

    @property
    def adapting(self) -> bool:
        """Whether they are in the water with some of the penalty still to wear off."""
        who, house = self.plan.attacker, self.plan.house
        return house.is_learning(who) and house.penalty(who.swings) < 0

    @property
    def best_now(self) -> WeaponOdds:
        return max(self.weapons, key=lambda odds: (odds.a_round, odds.a_round_adapted, odds.now.hit))

    @property
    def best_adapted(self) -> WeaponOdds:
        return max(self.weapons, key=lambda odds: (odds.a_round_adapted, odds.a_round, odds.adapted.hit))


@dataclass(frozen=True)
class CharacterOdds:
    target: str | None
    matchups: list[Matchup]
    """One for a known AC, or a fixed range that says nothing of a hidden one."""
    charted: Matchup
    curves: dict[str, list[Fraction]]
    """For one who is adapting, each weapon's chance to hit at each step, from none to all."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class PartyOdds:
    targets: tuple[str, ...]
    hit_points: Fraction | None
    rows: list[tuple[Matchup, Fraction | None]]
    """Each member with their best weapon, and the damage that one foe's attack can expect to do to them."""
    notes: tuple[str, ...]


_ONE_POINT = Dice("1")


@lru_cache(maxsize=1024)
def _mean_of(attack: Attack) -> Fraction:
    return rules.odds(attack).damage / attack.weapon.strikes


def _damage_of_a_hit(attack: Attack) -> Fraction:
    """The mean damage of one hit.

    Figures that bear only on hitting are given fixed values, so that one sum serves every AC, tally and THAC0.
    """
    attacker = replace(attack.attacker, thac0=0, swings=0, dexterity=None, skill_hit=0, skill_ac=0)
    house = replace(attack.house, natural20=False)
    sure = replace(attack, attacker=attacker, house=house, ac=10_000, land_ac=None, bonus=0, hit_modifiers=())
    return _mean_of(sure)


def _expected_damage(attack: Attack, hit: Fraction) -> Fraction:
    return hit * _damage_of_a_hit(attack) if hit else Fraction()


def _chances(planned: PlannedAttack, swings: int) -> Chances:
    plan = planned.roll
    attack = plan.attack_with(planned.strikes[0]).after(swings)
    # The faces do not depend on the damage dice, which can be costly to sum.
    faces = rules.odds(replace(attack, weapon=replace(attack.weapon, damage=_ONE_POINT, damage_large=_ONE_POINT)))
    can_learn = plan.swings_allowed != 0 and swings < plan.house.swings_to_adapt
    damage = Fraction() if plan.sparring else _expected_damage(attack, faces.hit) * len(planned.strikes)
    return Chances(faces.hit, faces.swing if can_learn else Fraction(), damage)


def _weapon_odds(planned: PlannedAttack) -> WeaponOdds:
    plan = planned.roll
    now = _chances(planned, plan.attacker.swings)
    adapted = _chances(planned, plan.house.swings_to_adapt)
    return WeaponOdds(planned.strikes[0], plan, now, adapted, planned.rate, planned.in_hand)


def _matchup(weapons: list[WeaponOdds]) -> Matchup:
    matchup = Matchup(weapons)
    attack = matchup.plan.attack_with(weapons[0].weapon)
    if not matchup.adapting or not attack.learning or matchup.plan.swings_allowed == 0:
        return matchup
    return replace(matchup, road=rules.road(attack))


def _curve(odds: WeaponOdds) -> list[Fraction]:
    house, attack = odds.plan.house, odds.plan.attack_with(odds.weapon)
    tallies = range(0, house.swings_to_adapt + 1, house.swings_per_step)
    return [rules.hit_chance(attack.after(tally)) for tally in tallies]


def _of_character(plans: CharacterPlans) -> CharacterOdds:
    matchups = [_matchup([_weapon_odds(planned) for planned in attacks]) for attacks in plans.by_ac]
    charted = matchups[len(matchups) // 2]
    curves = {str(odds.weapon): _curve(odds) for odds in charted.weapons} if charted.adapting else {}
    return CharacterOdds(plans.target, matchups, charted, curves, plans.notes)


def _row(member: MemberPlans) -> tuple[Matchup, Fraction | None]:
    best = _matchup([Matchup([_weapon_odds(planned) for planned in member.attacks]).best_now])
    if member.threat is None:
        return best, None
    strikes = [member.threat.roll.attack_with(weapon) for weapon in member.threat.strikes]
    return best, member.threat.rate * sum(
        (_expected_damage(strike, rules.hit_chance(strike)) for strike in strikes), Fraction()
    )


def reckon(plans: CharacterPlans | list[PartyPlans]) -> CharacterOdds | list[PartyOdds]:
    if isinstance(plans, CharacterPlans):
        return _of_character(plans)
    return [PartyOdds(each.targets, each.hit_points, list(map(_row, each.members)), each.notes) for each in plans]
