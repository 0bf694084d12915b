"""A fighter's figures as they stand now, with their effects and under the campaign's rules."""

from dataclasses import replace

import rules
from bot.combat import effects
from bot.combat.scene import Scene
from bot.models.fights import Fighter
from rules import ArmourClass, Combatant, Does, Nature, Trait, Weapon, When

NATURE_OF_EFFECTS = {"Asleep": Nature.SLEEP, "Charmed": Nature.CHARM, "Held": Nature.HOLD, "Poisoned": Nature.POISON}


def _bearing(plain: Combatant, *borne: rules.Effect) -> Combatant:
    return replace(plain, effects=borne)


def combatant(scene: Scene, who: Fighter) -> Combatant:
    plain, borne = who.combatant(scene.setup.tables), effects.borne_by(scene, who)
    if not (borne or who.powers):
        return plain
    own = [power.subject for power in who.powers if power.when == When.ALWAYS and power.does == Does.EFFECT]
    always = [rule for name, rule in effects.known(scene).items() if name in own] if own else []
    in_force = (*always, *effects.rules_of(borne))
    return scene.memo.of(_bearing, plain, *in_force) if in_force else plain


def armour_class(scene: Scene, who: Fighter) -> ArmourClass | None:
    """Where they stand now; None for a sheet without an AC."""
    return None if who.land_ac is None else rules.armour_class(combatant(scene, who), who.land_ac, scene.setup.house)


def attacks_due(scene: Scene, who: Fighter, weapon: Weapon, round_number: int) -> int:
    rate = who.attack_rate(weapon, scene.setup.tables)
    return scene.memo.of(rules.attacks_in_round, rate, round_number, combatant(scene, who))


def may_use(scene: Scene, who: Fighter, weapon: Weapon) -> bool:
    return scene.setup.weapons == "any" or rules.may_use(combatant(scene, who), weapon, scene.setup.house)


def is_immune(scene: Scene, who: Fighter, nature: Nature | None, effect: str | None = None) -> bool:
    """To something of this nature, or to the effect of this name. Free action also keeps off Held and Slow."""
    natures = {nature, NATURE_OF_EFFECTS.get(effect or "")} - {None}
    if any(power.does == Does.IMMUNE and power.nature in natures for power in who.powers):
        return True
    return effect in ("Held", "Slow") and combatant(scene, who).has(Trait.FREE_ACTION)
