"""What /odds is asked, the attacks that it plans, and the chances that follow from them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from bot.models.attacks import AttackRoll
from bot.models.characters import Progress
from bot.models.option_types import AC, Depth, Option, Request, Typed
from rules import Road, Weapon


class OddsRequest(Request):
    character: Annotated[Typed | None, Option("Whose odds; a DM who leaves it out sees the whole party")] = None
    target: Annotated[Typed | None, Option("A foe in the fight, a party member, or a creature of the bestiary")] = None
    ac: Annotated[AC | None, Option("An armour class to reckon against")] = None
    depth: Annotated[Depth | None, Option("Feet of water that a missile passes through")] = None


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
