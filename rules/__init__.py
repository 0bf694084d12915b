"""Underwater AD&D combat as pure functions of immutable values.

The names in `__all__` are the public surface; the modules behind them may move.
"""

from rules.abilities import dexterity_adjustment, parse_strength, strength_adjustment
from rules.attack import Attack, Verdict, judge, to_hit
from rules.catalogue import WEAPON_ALIASES, WEAPONS, weapon
from rules.chances import Forecast, Odds, Road, forecast, hit_chance, odds, road
from rules.classes import CLASSES, Edition, fighting_style, thac0
from rules.combatant import Combatant, Style
from rules.creatures import CREATURES, Creature
from rules.dice import Dice, Roller
from rules.drag import ArmourClass, armour_class, halves_damage, weapon_drag
from rules.errors import RulesError
from rules.house import HouseRules, RuleSet
from rules.initiative import INITIATIVE_DIE, Initiative, initiative_modifiers
from rules.modifiers import Cause, Modifier, total
from rules.spells import ROUND_SECONDS, SPELLS, Spell, SpellKind
from rules.weapons import FISTS, Kind, Use, Weapon, natural_weapon
from rules.wounds import Damage, damage, damage_dice, mean_damage

__all__ = [
    "CLASSES",
    "CREATURES",
    "FISTS",
    "INITIATIVE_DIE",
    "ROUND_SECONDS",
    "SPELLS",
    "WEAPONS",
    "WEAPON_ALIASES",
    "ArmourClass",
    "Attack",
    "Cause",
    "Combatant",
    "Creature",
    "Damage",
    "Dice",
    "Edition",
    "Forecast",
    "HouseRules",
    "Initiative",
    "Kind",
    "Modifier",
    "Odds",
    "Road",
    "Roller",
    "RuleSet",
    "RulesError",
    "Spell",
    "SpellKind",
    "Style",
    "Use",
    "Verdict",
    "Weapon",
    "armour_class",
    "damage",
    "damage_dice",
    "dexterity_adjustment",
    "fighting_style",
    "forecast",
    "halves_damage",
    "hit_chance",
    "initiative_modifiers",
    "judge",
    "mean_damage",
    "natural_weapon",
    "odds",
    "parse_strength",
    "road",
    "strength_adjustment",
    "thac0",
    "to_hit",
    "total",
    "weapon",
    "weapon_drag",
]
