"""Initiative: a d10, highest first, slowed by the weapon."""

from dataclasses import dataclass, replace

from rules.combatant import Combatant, dexterity_adjustment
from rules.drag import eased_by_style, slowed, wielding
from rules.house import DEFAULT_RULES, HouseRules
from rules.modifiers import Cause, Modifier, significant, total
from rules.weapons import Weapon

INITIATIVE_DIE = 10


@dataclass(frozen=True, slots=True)
class Initiative:
    """An initiative is the face of a d10 with its modifiers. The highest total acts first."""

    d10: int
    modifiers: tuple[Modifier, ...]

    @property
    def total(self) -> int:
        """Returns the d10 with every modifier added."""
        return self.d10 + total(self.modifiers)

    @property
    def as_rolled(self) -> int:
        """Returns the total without what was carried over from a round that was sat out."""
        return self.d10 + total(line for line in self.modifiers if line.cause != Cause.CARRY_OVER)

    @property
    def too_slow(self) -> bool:
        """Says whether the total is 0 or less, which sits the round out."""
        return self.total <= 0

    def carried_over(self) -> "Initiative":
        """Returns what a roll that was too slow becomes in the next round, when it gains 10."""
        gain = Modifier(INITIATIVE_DIE, "carried over", Cause.CARRY_OVER)
        return replace(self, modifiers=(*self.modifiers, gain))


def initiative_modifiers(
    who: Combatant, weapon: Weapon, house: HouseRules = DEFAULT_RULES, *, readying: bool = False
) -> tuple[Modifier, ...]:
    """Returns every labelled modifier to the initiative of `who` with this weapon, under the `house` rules.

    `readying` says that the weapon is being drawn, which in water costs its speed factor a second time. With free
    action, the water costs nothing unless the weapon is ranged.
    """
    who = wielding(who, weapon)
    quickness = [
        Modifier(dexterity_adjustment(who.dexterity).reaction, "Dexterity", Cause.DEXTERITY),
        Modifier(who.skill_initiative, "skill", Cause.SKILL),
    ]
    speed = -weapon.speed if house.drags_on(who) else 0
    name = weapon.name.lower()
    penalties = [
        Modifier(speed if readying else 0, f"readying the {name}", Cause.READYING),
        Modifier(speed, f"{name} speed", Cause.SPEED),
    ]
    return significant([*slowed(quickness, who, house), *eased_by_style(penalties, who.style)])
