"""An armour class in words."""

from bot.render.text import escape
from rules import EFFECTS, ArmourClass, Modifier

_IN_PLACE_OF_ARMOUR = [effect.name.casefold() for effect in EFFECTS if effect.base_ac is not None]


def open_lines(ac: ArmourClass, *, hidden: bool) -> list[Modifier]:
    """The changes to an AC that players may see.

    Shield's line is the gap between the spell's AC and the bearer's own. For a hidden foe, even that there is a line
    would tell. A label may be longer than the name, as in "Ring of shield".
    """
    secret = _IN_PLACE_OF_ARMOUR if hidden else []
    return [line for line in ac.modifiers if not any(name in line.label.casefold() for name in secret)]


def armour_changes(ac: ArmourClass, *, hidden: bool = False) -> str:
    """What effects do to it, without the AC itself, which may be a secret."""
    changes = (line for line in open_lines(ac, hidden=hidden) if not line.from_water)
    return ", ".join(f"{abs(c.value)} {'worse' if c.value > 0 else 'better'} for {escape(c.label)}" for c in changes)


def armour_words(ac: ArmourClass) -> str:
    where = f"AC {ac.value}" if ac.value == ac.dry else f"AC {ac.value} in the water, {ac.dry} on land"
    changes = armour_changes(ac)
    return f"{where} ({changes})" if changes else where
