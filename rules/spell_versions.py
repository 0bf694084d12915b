"""What a spell does in the hands of one group of classes."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from rules.dice import Dice
from rules.hit_dice import HitDice
from rules.powers import Nature


@dataclass(frozen=True, slots=True)
class SpellVersion:
    """A spell version is one spell as a `caster` group, `priest` or `wizard`, casts it in so many `segments`.

    `effect` names the entry of `EFFECTS` that its targets gain, and `opposing_effect` that of the other side. `save`
    says what a save against spell does. The methods take the caster's level; None or 0 means that it is not known.
    """

    name: str
    caster: str
    segments: int
    _: KW_ONLY
    rounds: int = 0
    rounds_a_level: int = 0
    turns_a_level: int = 0
    until_removed: bool = False
    until_attack: bool = False
    """Whether it ends when its bearer attacks."""
    effect: str | None = None
    opposing_effect: str | None = None
    healing: str | None = None
    damage: str | None = None
    """Dice, in which `L` stands for the caster's level, as it does in `healing`."""
    levels_a_missile: int = 0
    fire: bool = False
    """Whether it does nothing to anyone in the water."""
    save: Literal["negates", "halves"] | None = None
    save_adjustments: tuple[int, ...] = (0,)
    """For one target, for two, and so on. The last serves for any more."""
    usual_target: Literal["caster", "allies", "enemies"] | None = None
    nature: Nature | None = None
    """What a target can be immune to."""
    hinders: bool = False
    """Whether it works against its targets, although it deals no damage and allows no save."""
    note: str | None = None
    """A sentence about what the table must decide."""
    save_from_level: int = 0
    """A target with fewer levels or hit dice has no save."""
    most_hit_dice: HitDice | None = None
    """It does nothing to a target with more levels or hit dice."""
    only_humanoids: bool = False
    reach: int | Literal["caster", "one a level", "one a missile"] | None = None
    """How many it can be cast on. None is for an area, which reaches whoever is named."""
    bands: tuple[tuple[HitDice, Dice], ...] = ()
    """The most hit dice of each band, the weakest first, with the dice for how many of that band it takes hold on."""

    @property
    def heals(self) -> bool:
        """Says whether the spell's dice restore hit points."""
        return self.healing is not None

    @property
    def harms(self) -> bool:
        """Says whether the spell's dice deal damage."""
        return self.damage is not None

    @property
    def harmful(self) -> bool:
        """Says whether the spell is meant for enemies: it harms or hinders them, or they can save against it."""
        return self.harms or self.hinders or self.save is not None

    def duration(self, level: int | None) -> tuple[int, int] | None:
        """Returns the listed rounds and turns, (0, 0) if there are none, or None if they need the unknown level."""
        if level:
            return self.rounds + self.rounds_a_level * level, self.turns_a_level * level
        return None if self.rounds_a_level or self.turns_a_level else (self.rounds, 0)

    def dice(self, level: int | None) -> Dice | None:
        """Returns the damage or healing, for one missile if there are missiles, at any level up to 100.

        It is None if the spell has no dice, or if they need the unknown level.
        """
        formula = self.damage or self.healing
        if formula is None or ("L" in formula and not level):
            return None
        return Dice(formula.replace("L", str(level)))

    def missiles(self, level: int | None) -> int | None:
        """Returns the number of missiles, 0 if the spell has none, or None if it needs the unknown level."""
        if not self.levels_a_missile:
            return 0
        return 1 + (level - 1) // self.levels_a_missile if level else None

    def most_targets(self, level: int | None) -> int | None:
        """Returns how many it can be cast on, or None if there is no limit or that needs the unknown level."""
        if self.reach == "one a level":
            return level or None
        if self.reach == "one a missile":
            return self.missiles(level)
        return 1 if self.reach == "caster" else self.reach

    def save_adjustment(self, targets: int) -> int:
        """Returns what each target adds to their save, when the spell is cast at this many `targets`."""
        return self.save_adjustments[min(max(targets, 1), len(self.save_adjustments)) - 1]
