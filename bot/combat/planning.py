"""The one way to build an attack. /attack, a fix, /odds and /status all start from `plan`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import rules
from bot.combat import figures
from bot.combat.records.characters import Character
from bot.combat.records.fights import Fighter
from bot.combat.records.rolls import Aim, AttackRoll, Target
from bot.combat.scene import Scene
from rules import ArmourClass, Combatant, Does, Kind, Power, Trait, Weapon


def strikes_of(who: Fighter, aim: Aim) -> list[Weapon]:
    """Returns a weapon for each strike of one attack."""
    if weapon := who.weapon(aim.weapon):
        return [weapon] * weapon.strikes
    return [] if isinstance(who, Character) else list(who.routine)


def _as_a_target(
    name: str, defender: Combatant, ac: ArmourClass, large: bool, hidden: bool, powers: Sequence[Power], *kinds: str
) -> Target:
    kind: Literal["foe", "character"] = "foe" if defender.foe else "character"
    return defended(Target(name, kind, ac, large, hidden, defender.has(Trait.HELPLESS), kinds=kinds), powers)


def target_of(scene: Scene, aim: Aim) -> Target:
    """Returns the target of an aim. The aim's own AC is taken as it is, and without one the victim must have an AC."""
    victim = scene.fighter(aim.target_id)
    if victim is None:
        kinds = (aim.label,) if aim.label else ()
        return Target(aim.label or f"AC {aim.ac}", "label", ArmourClass(aim.ac or 0), bool(aim.large), kinds=kinds)
    defender, memo = figures.combatant(scene, victim), scene.memo
    if aim.ac is None:
        ac = memo.of(rules.armour_class, defender, victim.land_ac or 0, scene.setup.house)
    else:
        ac = ArmourClass(aim.ac)
    large = victim.large if aim.large is None else aim.large
    return memo.of(_as_a_target, victim.name, defender, ac, large, victim.hidden, victim.powers, *victim.kinds)


def defended(target: Target, powers: Sequence[Power]) -> Target:
    """Returns the target with the defences against weapons that these powers give."""
    needs = max((power.figure for power in powers if power.does == Does.NEEDS_MAGIC), default=0)
    halved = tuple(kind for kind in Kind for power in powers if (power.does, power.subject) == (Does.HALF_FROM, kind))
    return replace(target, needs_magic=needs, half_from=halved) if needs or halved else target


def swings_allowed(scene: Scene, aim: Aim, target: Target, sparred: int) -> int | None:
    """Returns how many successful swings an attack may earn, or None if there is no limit."""
    if scene.setup.credit == "fights" and aim.ac is not None and target.kind != "foe":
        return 0
    return max(0, scene.setup.sparring - sparred) if target.kind == "character" else None


def plan(scene: Scene, who: Fighter, aim: Aim, target: Target | None = None) -> AttackRoll:
    """Gathers all that is known before the first die is thrown. `target` stands in for one who is not in the scene."""
    fight, target = scene.fight, target or target_of(scene, aim)
    return AttackRoll(
        who.id,
        who.name,
        figures.combatant(scene, who),
        scene.setup.house,
        aim,
        target,
        swings_allowed=swings_allowed(scene, aim, target, who.sparred),
        fight_id=fight.id if fight else None,
        round=fight.round if fight else None,
        backstab=rules.backstab_multiplier(who.classes) if aim.backstab else 0,
        strikes_as=rules.strikes_as(who.hit_dice) if target.needs_magic else 0,
    )
