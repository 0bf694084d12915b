"""Several attacks that were made as one action, and are shown on one card."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Annotated, Literal

from bot.models import limits
from bot.models.attacks import AttackRoll, Share
from bot.models.bounds import Note, holding


@dataclass(frozen=True, slots=True)
class GroupAttack:
    rolls: Annotated[tuple[AttackRoll, ...], holding(0, limits.STRIKES_ON_A_CARD)]
    """Release 1.1 stored none for an attack at a dead foe."""
    attackers: str
    """What to call them all: "The sahuagin"."""
    notes: tuple[Note, ...] = ()
    type: Literal["group_attack"] = "group_attack"

    @property
    def fixed(self) -> bool:
        return any(roll.fixed for roll in self.rolls)

    @property
    def headline(self) -> str:
        number = len({roll.attacker_id for roll in self.rolls})
        hits, strikes = sum(roll.hits for roll in self.rolls), sum(len(roll.strikes) for roll in self.rolls)
        if not hits:
            return f"{self.attackers} {'all miss' if number > 2 else 'both miss' if number == 2 else 'misses'}"
        dealt = sum(roll.dealt for roll in self.rolls)
        return f"{self.attackers} {'hit' if number > 1 else 'hits'} {hits} of {strikes} times, for {dealt}"

    def counters(self) -> Counter[tuple[int, str]]:
        return sum((roll.counters() for roll in self.rolls), Counter())

    def shares(self) -> dict[int, Share]:
        shares: dict[int, Share] = defaultdict(Share)
        for roll in self.rolls:
            for who, share in roll.shares().items():
                shares[who] += share
        return dict(shares)


Attacks = AttackRoll | GroupAttack
