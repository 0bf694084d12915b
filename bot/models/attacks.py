"""An attack as it was rolled. All of it is stored, so that an old card is explained as it was then."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import add
from typing import Annotated, Literal

from bot.models import limits
from bot.models.bounds import (
    ArmourFigure,
    Count,
    FighterId,
    FightId,
    Line,
    Note,
    holding,
    on_import,
    require_within,
    within,
)
from bot.models.events import COUNTERS, Event, What
from bot.models.kinds import is_of_kind
from bot.models.option_types import AC, D20, Bonus, Depth, Option, Request, Several, Typed, between
from rules import (
    ArmourClass,
    Attack,
    Combatant,
    Damage,
    HouseRules,
    Kind,
    Modifier,
    Verdict,
    Weapon,
    strength_adjustment,
)

Lines = tuple[Modifier, ...]
KeptOption = Literal["large", "depth", "stab"]


@dataclass(frozen=True, slots=True)
class Aim:
    """What an attack was pointed at and how: all that Again needs."""

    target_id: FighterId | None = None
    label: Line | None = None
    ac: ArmourFigure | None = None
    weapon: Line | None = None
    """None for a foe's whole routine."""
    large: bool | None = None
    depth: Annotated[int, within(*limits.DEPTH)] = 0
    stab: bool = False
    bonus: Annotated[int, within(*limits.BONUS)] = 0
    times: Annotated[int, within(1, limits.STRIKES_ON_A_CARD)] = 1
    backstab: bool = False
    at_surface: bool = False
    """Whether a depth of 0 was given for a shot into the water, so that nobody need ask again."""

    def for_next_time(self) -> "Aim":
        """What a bare /attack keeps."""
        if not self.bonus and self.times == 1 and not self.backstab:
            return self
        return replace(self, bonus=0, times=1, backstab=False)

    def at_close_quarters(self) -> "Aim":
        return replace(self, depth=0, stab=False, at_surface=False)

    def with_weapon(self, weapon: str | None) -> "Aim":
        """Range and stabbing belonged to the last weapon, so another does not inherit them."""
        return self if weapon == self.weapon else replace(self.at_close_quarters(), weapon=weapon)


def _require_a_target(aim: Aim) -> None:
    if aim.target_id is None and aim.ac is None:
        raise ValueError("should have a target_id or an ac")


def _require_figures(who: Combatant) -> None:
    require_within(who.swings, 0, limits.LARGEST, "swings")
    strength_adjustment(who.strength)


StoredAim = Annotated[Aim, on_import(_require_a_target)]


@dataclass(frozen=True, slots=True)
class Health:
    word: str
    current: int | None = None
    maximum: int | None = None

    def __str__(self) -> str:
        numbers = "" if self.maximum is None else f"{self.current}/{self.maximum} hp"
        return ", ".join(part for part in (numbers, self.word) if part)


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    kind: Literal["label", "foe", "character"]
    ac: ArmourClass
    large: bool = False
    hidden: bool = False
    """Whether the AC, and so the number needed, is kept from the players."""
    helpless: bool = False
    needs_magic: Count = 0
    half_from: tuple[Kind, ...] = ()
    kinds: tuple[Line, ...] = ()
    """What it is, for a weapon's second bonus: a foe's creature, type and new name, or the label that was typed."""

    def is_favoured_by(self, weapon: Weapon) -> bool:
        return weapon.against is not None and is_of_kind(weapon.against.foe, self.kinds)


@dataclass(frozen=True, slots=True)
class Strike:
    weapon: Weapon
    swings: int
    """The tally before this strike."""
    verdict: Annotated[Verdict, on_import(lambda verdict: require_within(verdict.d20, 1, 20, "d20"))]
    damage: Annotated[Damage, on_import(lambda damage: require_within(damage.total, 0, 10**6, "total"))] | None
    earned: bool
    events: tuple[Event, ...] = ()
    """What came of the outcomes that rode on the hit."""
    event_dice: tuple[tuple[Count, Count], ...] = ()
    """The sides and the face of each die that was thrown for those, so that a fix throws the same."""
    excess: Count = 0
    """The part of its `damage` that went beyond the hit points that the victim had left."""

    @property
    def harm(self) -> "Share":
        """The victim's share in it."""
        own = Share(taken=self.damage.total if self.damage else 0, excess_taken=self.excess)
        return own + Share.of_harm(self.events) if self.events else own

    @property
    def dealt(self) -> int:
        return self.harm.taken


@dataclass(frozen=True, slots=True)
class AttackCount:
    """Which of the round's attacks these were, and how many the attacker's rate gives."""

    first: int
    last: int
    due: int


@dataclass(frozen=True, slots=True)
class Share:
    """One character's part in an action, for their history and the recap."""

    attacks: int = 0
    hits: int = 0
    swings: int = 0
    dealt: int = 0
    taken: int = 0
    excess_dealt: int = 0
    excess_taken: int = 0
    """The parts of those two that went beyond the hit points that the victim had left. They earn no experience."""

    @classmethod
    def of_harm(cls, events: Iterable[Event]) -> "Share":
        """That of the one whom these happened to."""
        harms = [event for event in events if event.what == What.DAMAGE]
        return cls(taken=sum(each.amount for each in harms), excess_taken=sum(each.excess for each in harms))

    def as_dealt(self) -> "Share":
        """The same harm, as the share of the one who caused it."""
        return Share(dealt=self.taken, excess_dealt=self.excess_taken)

    def __add__(self, other: "Share") -> "Share":
        return Share(*map(add, self.figures, other.figures))

    @property
    def figures(self) -> tuple[int, ...]:
        return self.attacks, self.hits, self.swings, self.dealt, self.taken, self.excess_dealt, self.excess_taken


StrikeFigures = tuple[Combatant, Weapon, Target, HouseRules, int, int, bool, Lines, Lines, int, int]


def attack_of(*figures: *StrikeFigures) -> Attack:
    """The only place where the bot makes a `rules.Attack`."""
    who, weapon, target, house, bonus, depth, stab, to_hit, to_damage, backstab, strikes_as = figures
    return Attack(
        who,
        weapon,
        target.ac.value,
        target.ac.dry,
        target.large,
        bonus,
        depth,
        stab,
        house,
        hit_modifiers=to_hit,
        damage_modifiers=to_damage,
        helpless=target.helpless,
        backstab=backstab,
        needs_magic=target.needs_magic,
        strikes_as=strikes_as,
        half_from=target.half_from,
        second_bonus=target.is_favoured_by(weapon),
    )


@dataclass(slots=True)
class AttackRoll:
    """With no strikes yet, it is the plan of an attack, which is what the odds and a character's status describe.

    It is filled in as the attack is made and reported. Once it is in the history, nothing changes it.
    """

    attacker_id: FighterId
    attacker_name: str
    attacker: Annotated[Combatant, on_import(_require_figures)]
    house: HouseRules
    aim: StoredAim
    target: Target
    strikes: Annotated[tuple[Strike, ...], holding(1, limits.STRIKES_ON_A_CARD)] = ()
    table_die: bool = False
    swings_allowed: int | None = None
    """How many swings it could earn, where sparring or `credit: fights` sets a limit."""
    fight_id: FightId | None = None
    round: int | None = None
    health: Health | None = None
    """The target's, afterwards."""
    fixed: bool = False
    hit_modifiers: tuple[Modifier, ...] = ()
    damage_modifiers: tuple[Modifier, ...] = ()
    kept_options: tuple[KeptOption, ...] = ()
    """The options that were not typed, but carried over from the last attack."""
    from_the_sheet: bool = False
    """Whether the weapon was one that the attacker carried."""
    backstab: int = 0
    """The multiplier of a backstab, which covers the first strike."""
    attack_count: AttackCount | None = None
    stunned: bool = False
    notes: tuple[Note, ...] = ()
    """Plain sentences for the card, such as that an option did nothing."""
    strikes_as: Count = 0
    type: Literal["attack"] = "attack"

    def figures_for(self, weapon: Weapon, *, first_strike: bool) -> StrikeFigures:
        """All that bears on one strike, so that a strike like an earlier one need not be worked out again."""
        aim, backstab = self.aim, self.backstab if first_strike else 0
        return (
            self.attacker, weapon, self.target, self.house, aim.bonus, aim.depth, aim.stab,
            self.hit_modifiers, self.damage_modifiers, backstab, self.strikes_as,
        )  # fmt: skip

    def attack_with(self, weapon: Weapon, *, first_strike: bool = False) -> Attack:
        return attack_of(*self.figures_for(weapon, first_strike=first_strike))

    @property
    def rolls(self) -> tuple["AttackRoll", ...]:
        return (self,)

    @property
    def learning(self) -> bool:
        """Whether it was made under adaptation, which free action lifts in melee."""
        return any(self.attack_with(strike.weapon).learning for strike in self.strikes[:1])

    @property
    def sparring(self) -> bool:
        return self.target.kind == "character" and not self.attacker.foe

    @property
    def melee(self) -> bool:
        return not self.aim.depth and not self.strikes[0].weapon.ranged

    @property
    def hits(self) -> int:
        return sum(strike.verdict.hit for strike in self.strikes)

    @property
    def dealt(self) -> int:
        return sum(strike.dealt for strike in self.strikes)

    @property
    def earned(self) -> int:
        return sum(strike.earned for strike in self.strikes)

    @property
    def swings_after(self) -> int:
        return self.attacker.swings + self.earned

    @property
    def steps_gained(self) -> int:
        return self.house.steps(self.swings_after) - self.house.steps(self.attacker.swings)

    def taught(self, strike: Strike) -> bool:
        """A swing past full adaptation is kept, but there is nothing left to learn from it."""
        return strike.earned and strike.swings < self.house.swings_to_adapt

    @property
    def only_afflicts(self) -> bool:
        """Whether its hits are for what rides on them alone, as a net's are."""
        return not self.dealt and all(each.events and not each.damage.faces for each in self.strikes if each.damage)

    @property
    def headline(self) -> str:
        who, whom = self.attacker_name, self.target.name
        if self.hits:
            return f"{who} hits {whom}" + ("" if self.sparring or self.only_afflicts else f" for {self.dealt}")
        learned = any(self.taught(strike) for strike in self.strikes)
        return f"{who} misses {whom}" + (", but learns from it" if learned else "")

    def tallies(self) -> dict[str, int]:
        """What the roll adds to the counters of a character who makes it."""
        return {
            "swings": self.earned,
            "sparred": self.earned if self.sparring else 0,
        }

    def counters(self) -> Counter[tuple[int, str]]:
        """All that the roll has added to counters, by record and field. A fix puts another roll's in their place."""
        tallies = {} if self.attacker.foe else self.tallies()
        added = Counter({(self.attacker_id, counter): amount for counter, amount in tallies.items()})
        if self.aim.target_id is not None:
            added[self.aim.target_id, "wounds"] += sum(each.damage.total for each in self.strikes if each.damage)
            for event in (event for strike in self.strikes for event in strike.events if event.what in COUNTERS):
                added[self.aim.target_id, COUNTERS[event.what]] += event.amount
        return +added

    def shares(self) -> dict[int, Share]:
        shares, harm = {}, sum((strike.harm for strike in self.strikes), Share())
        if not self.attacker.foe:
            shares[self.attacker_id] = Share(len(self.strikes), self.hits, self.earned) + harm.as_dealt()
        if self.target.kind == "character" and self.aim.target_id is not None:
            shares[self.aim.target_id] = harm
        return shares


class AttackRequest(Request):
    target: Annotated[
        Several | None, Option("A foe in the fight or a party member; with ac, just a label. The DM may name several")
    ] = None
    ac: Annotated[AC | None, Option("The target's armour class, when it is not a foe in a fight")] = None
    character: Annotated[
        Several | None, Option("Who attacks (your default, if left out); the DM may name several, or a kind of foe")
    ] = None
    weapon: Annotated[Typed | None, Option("Any weapon, carried or not (the last one used, if left out)")] = None
    bonus: Annotated[Bonus | None, Option("A situational bonus or penalty to hit")] = None
    times: Annotated[int | None, between(1, 10), Option("How many attacks, 1 to 10")] = None
    depth: Annotated[Depth | None, Option("Feet of water that a missile passes through")] = None
    large: Annotated[bool | None, Option("Use the weapon's damage against large targets")] = None
    stab: Annotated[bool | None, Option("Only stabbing, out of the water")] = None
    die: Annotated[D20 | None, Option("A d20 that you rolled at the table")] = None
    backstab: Annotated[bool | None, Option("A thief's or an assassin's first strike from behind")] = None
    private: Annotated[bool | None, Option("DM: roll it where the players cannot see")] = None
