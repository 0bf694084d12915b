"""Which class has each of `SPELLS`, and from which level. The figures are OSRIC 3.0's."""

from rules.classes import ClassLevel
from rules.spell_index import INDEX, list_of
from rules.spellbook import SPELLS

# The character level at which each level of spell is first cast.
_FIRST_CAST_AT = {
    "cleric": (1, 3, 5, 7, 9, 11, 16),
    "druid": (1, 2, 3, 6, 9, 11, 12),
    "mage": (1, 3, 5, 7, 9, 12, 14, 16, 18),
    "illusionist": (1, 3, 5, 7, 10, 12, 14),
}


def spells_of(caster: ClassLevel) -> tuple[str, ...]:
    """Returns the names of those of `SPELLS` that a class can cast at its level, the lowest levels of spell first."""
    name = list_of(caster)
    listed = (each for spell in SPELLS if (each := INDEX.get(spell.name, {}).get(name)))
    reached = (each for each in listed if _FIRST_CAST_AT[name][each.level - 1] <= caster.level)
    return tuple(each.name for each in sorted(reached, key=lambda each: each.level))
