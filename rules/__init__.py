"""Underwater AD&D combat as pure functions of immutable values.

The names in `__all__` are the public surface; the modules behind them may move.
"""

from rules.abilities import dexterity_adjustment, parse_strength, strength_adjustment, wisdom_adjustment
from rules.attack import Attack, Verdict, judge, to_hit
from rules.attack_rates import attack_rate, attacks_in_round
from rules.catalogue import WEAPON_ALIASES, WEAPONS, weapon
from rules.chances import Forecast, Odds, Road, forecast, hit_chance, odds, road
from rules.classes import (
    CLASSES,
    ClassLevel,
    Edition,
    as_a_monk,
    backstab_multiplier,
    best_thac0,
    fighting_style,
    thac0,
)
from rules.combatant import Combatant, Style
from rules.creatures import CREATURES, Creature
from rules.dice import Dice, Roller
from rules.drag import ArmourClass, armour_class, halves_damage, weapon_drag
from rules.effects import EFFECTS, Effect, Trait
from rules.errors import RulesError
from rules.hit_dice import HitDice, fewest_hit_dice
from rules.house import HouseRules, RuleSet
from rules.initiative import INITIATIVE_DIE, Initiative, initiative_modifiers
from rules.modifiers import Cause, Modifier, total
from rules.monks import MonkLevel
from rules.options import experience, may_use, stuns
from rules.powers import (
    DEATH_AT,
    Does,
    Duration,
    Nature,
    Power,
    When,
    halved,
    healed_by_rest,
    resists,
    strikes_as,
    usual_morale,
)
from rules.saves import Save, SaveKind, save, saving_throws
from rules.spell_lists import spells_of
from rules.spell_versions import SpellVersion
from rules.spellbook import SPELL_VERSIONS, SPELLS
from rules.spells import ROUND_SECONDS, Spell, SpellKind
from rules.weapons import FISTS, OPEN_HAND, Kind, SecondBonus, Use, Weapon, natural_weapon
from rules.wounds import Damage, damage, damage_dice, mean_damage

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
