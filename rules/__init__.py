"""Underwater AD&D combat as pure functions of immutable values.

The names in `__all__` are the public surface; the modules behind them may move.
"""

from typing import TYPE_CHECKING

from rules import creatures
from rules.attack import Attack, Damage, Verdict, damage, damage_dice, judge, mean_damage, to_hit
from rules.chances import Forecast, Odds, Road, forecast, hit_chance, odds, road
from rules.classes import (
    CLASSES,
    ClassLevel,
    Edition,
    MonkLevel,
    as_a_monk,
    attack_rate,
    attacks_in_round,
    backstab_multiplier,
    best_thac0,
    fighting_style,
    thac0,
)
from rules.combatant import (
    Combatant,
    Style,
    dexterity_adjustment,
    parse_strength,
    strength_adjustment,
    wisdom_adjustment,
)
from rules.creatures import (
    DEATH_AT,
    Creature,
    Does,
    Duration,
    HitDice,
    Nature,
    Power,
    When,
    fewest_hit_dice,
    halved,
    healed_by_rest,
    resists,
    strikes_as,
    usual_morale,
)
from rules.dice import Dice, Roller
from rules.drag import ArmourClass, armour_class, halves_damage, weapon_drag
from rules.effects import EFFECTS, Effect, Trait
from rules.errors import RulesError
from rules.house import HouseRules, RuleSet, experience, may_use, stuns
from rules.initiative import INITIATIVE_DIE, Initiative, initiative_modifiers
from rules.modifiers import Cause, Modifier, total
from rules.saves import Save, SaveKind, save, saving_throws
from rules.spells import ROUND_SECONDS, SPELL_VERSIONS, SPELLS, Spell, SpellKind, SpellVersion, spells_of
from rules.weapons import (
    FISTS,
    OPEN_HAND,
    WEAPON_ALIASES,
    WEAPONS,
    Kind,
    SecondBonus,
    Use,
    Weapon,
    natural_weapon,
    weapon,
)

__all__ = [
    "CLASSES",
    "CREATURES",
    "DEATH_AT",
    "EFFECTS",
    "FISTS",
    "INITIATIVE_DIE",
    "OPEN_HAND",
    "ROUND_SECONDS",
    "SPELLS",
    "SPELL_VERSIONS",
    "WEAPONS",
    "WEAPON_ALIASES",
    "ArmourClass",
    "Attack",
    "Cause",
    "ClassLevel",
    "Combatant",
    "Creature",
    "Damage",
    "Dice",
    "Does",
    "Duration",
    "Edition",
    "Effect",
    "Forecast",
    "HitDice",
    "HouseRules",
    "Initiative",
    "Kind",
    "Modifier",
    "MonkLevel",
    "Nature",
    "Odds",
    "Power",
    "Road",
    "Roller",
    "RuleSet",
    "RulesError",
    "Save",
    "SaveKind",
    "SecondBonus",
    "Spell",
    "SpellKind",
    "SpellVersion",
    "Style",
    "Trait",
    "Use",
    "Verdict",
    "Weapon",
    "When",
    "armour_class",
    "as_a_monk",
    "attack_rate",
    "attacks_in_round",
    "backstab_multiplier",
    "best_thac0",
    "damage",
    "damage_dice",
    "dexterity_adjustment",
    "experience",
    "fewest_hit_dice",
    "fighting_style",
    "forecast",
    "halved",
    "halves_damage",
    "healed_by_rest",
    "hit_chance",
    "initiative_modifiers",
    "judge",
    "may_use",
    "mean_damage",
    "natural_weapon",
    "odds",
    "parse_strength",
    "resists",
    "road",
    "save",
    "saving_throws",
    "spells_of",
    "strength_adjustment",
    "strikes_as",
    "stuns",
    "thac0",
    "to_hit",
    "total",
    "usual_morale",
    "weapon",
    "weapon_drag",
    "wisdom_adjustment",
]

if TYPE_CHECKING:
    CREATURES: tuple[Creature, ...]
else:

    def __getattr__(name: str) -> tuple[Creature, ...]:
        """Reads `CREATURES` when it is first asked for, so that importing the rules stays quick."""
        if name == "CREATURES":
            return creatures.read_bestiary()
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
