"""Effects: the one mechanism behind spells, conditions, potions and rings. The figures are OSRIC 3.0's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from rules.modifiers import Cause, Modifier, significant


class Trait(StrEnum):
    """A trait is something that an effect does to its bearer, other than adding to a figure."""

    CANNOT_ACT = "cannot act"
    HELPLESS = "helpless"
    NO_DODGING = "no dodging"
    DOUBLE_ATTACKS = "double attacks"
    HALF_ATTACKS = "half attacks"
    FREE_ACTION = "free action"
    BREATHES_WATER = "breathes water"
    STOPS_MAGIC_MISSILES = "stops magic missiles"


@dataclass(frozen=True, slots=True)
class Effect:
    """An effect adds to its bearer's rolls to `hit`, `damage` and `saves`, and may give them `traits`.

    `armour` is points of protection, so 2 turns AC 5 into AC 3. The water halves none of the figures.
    """

    name: str
    hit: int = 0
    damage: int = 0
    armour: int = 0
    saves: int = 0
    traits: tuple[Trait, ...] = ()
    base_ac: int | None = None
    """The bearer's AC before Dexterity, if that is better than their own."""


EFFECTS: tuple[Effect, ...] = (
    Effect("Bless", hit=1),
    Effect("Curse", hit=-1),
    Effect("Prayer", hit=1, damage=1, saves=1),
    Effect("Enemy's prayer", hit=-1, damage=-1, saves=-1),
    Effect("Protection from evil", armour=2, saves=2),
    Effect("Faerie fire", armour=-2),
    Effect("Haste", traits=(Trait.DOUBLE_ATTACKS,)),
    Effect("Slow", traits=(Trait.HALF_ATTACKS,)),
    Effect("Invisible", armour=4, saves=4),
    Effect("Blinded", hit=-4, armour=-4, saves=-4),
    Effect("Prone", armour=-4, traits=(Trait.CANNOT_ACT, Trait.NO_DODGING)),
    Effect("Stunned", armour=-4, traits=(Trait.CANNOT_ACT, Trait.NO_DODGING)),
    Effect("Held", traits=(Trait.CANNOT_ACT, Trait.HELPLESS)),
    Effect("Asleep", traits=(Trait.CANNOT_ACT, Trait.HELPLESS)),
    Effect("Netted", traits=(Trait.CANNOT_ACT, Trait.NO_DODGING)),
    Effect("Surprised", traits=(Trait.CANNOT_ACT,)),
    Effect("Reeling", traits=(Trait.CANNOT_ACT,)),
    Effect("Free action", traits=(Trait.FREE_ACTION,)),
    Effect("Water breathing", traits=(Trait.BREATHES_WATER,)),
    Effect("Paralysed", traits=(Trait.CANNOT_ACT, Trait.HELPLESS)),
    Effect("Grabbed", traits=(Trait.NO_DODGING,)),
    Effect("Poisoned"),
    Effect("Charmed", traits=(Trait.CANNOT_ACT,)),
    Effect("Diseased"),
    Effect("Swallowed", traits=(Trait.CANNOT_ACT,)),
    Effect("Weakened"),
    Effect("Bleeding"),
    Effect("Dead", traits=(Trait.CANNOT_ACT,)),
    Effect("Shield", saves=1, traits=(Trait.STOPS_MAGIC_MISSILES,), base_ac=4),
    Effect("Commanded", traits=(Trait.CANNOT_ACT,)),
)


def distinct(effects: Iterable[Effect]) -> Iterable[Effect]:
    """Returns one effect of each name. The later one counts, since it renewed the earlier."""
    return {effect.name.casefold(): effect for effect in effects}.values()


def effect_lines(effects: Iterable[Effect], figure: Callable[[Effect], int]) -> tuple[Modifier, ...]:
    """Returns one line for each effect that changes this figure."""
    return significant(Modifier(figure(effect), effect.name, Cause.EFFECT) for effect in distinct(effects))
