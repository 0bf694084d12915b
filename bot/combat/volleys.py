"""Several attacks as one action: a group's, or one attacker's strikes split among several targets."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bot.combat import attacks, effects, planning, targeting
from bot.combat.attacks import USUAL, Blow, Manner
from bot.combat.scene import Scene
from bot.models.attacks import Aim
from bot.models.fights import Fighter

AimAt = Callable[[Fighter, Fighter], Aim]
"""How an attacker aims at a target."""


@dataclass
class Volley:
    blows: list[Blow] = field(default_factory=list)
    stopped: list[tuple[Fighter, str]] = field(default_factory=list)
    """The attackers who cannot act, each with the effect that stops them."""
    idle: list[Fighter] = field(default_factory=list)
    """The attackers who had nobody left to attack."""
    spared: list[Fighter] = field(default_factory=list)
    """The targets for whom no strike was left."""


def pair_off(scene: Scene, attackers: Sequence[Fighter], targets: Sequence[Fighter]) -> list[tuple[Fighter, Fighter]]:
    """Each who can act keeps its last target if that is among them, and the rest are spread evenly."""
    able = [who for who in attackers if not effects.stopped_by(scene, who)]
    return list(zip(able, targeting.spread([who.last_target for who in able], targets), strict=True))


def _still_standing(wanted: Fighter, targets: Sequence[Fighter], blows: list[Blow]) -> Fighter | None:
    """An attacker whose target has just fallen turns to whoever has been attacked least."""
    if wanted.standing:
        return wanted
    attacked = Counter(blow.roll.aim.target_id for blow in blows)
    if standing := [target for target in targets if target.standing and target.land_ac is not None]:
        return min(standing, key=lambda target: attacked[target.id])
    return wanted if wanted.in_play and wanted.id not in attacked else None


def together(
    scene: Scene,
    attackers: Sequence[Fighter],
    targets: Sequence[Fighter],
    aim_at: AimAt,
    manner: Manner = USUAL,
    picked: bool = False,
) -> Volley:
    """Makes each attacker's attack. If the bot `picked` the targets, it picks again once they have all fallen."""
    volley = Volley(stopped=[(who, reason) for who in attackers if (reason := effects.stopped_by(scene, who))])
    for who, wanted in pair_off(scene, attackers, targets):
        if picked and scene.fight and not any(target.standing for target in targets):
            others = targeting.standing_opponents(scene, scene.fight, who)
            targets = [other for other in others if other.land_ac is not None] or targets
        if not volley.idle and (target := _still_standing(wanted, targets, volley.blows)):
            volley.blows.append(attacks.attack(scene, who, aim_at(who, target), manner))
        else:
            volley.idle.append(who)
    return volley


def split(scene: Scene, who: Fighter, targets: Sequence[Fighter], aim_at: AimAt, manner: Manner = USUAL) -> Volley:
    aim, volley = aim_at(who, targets[0]), Volley()
    strikes = planning.strikes_of(who, aim) * aim.times
    chosen = targeting.spread([who.last_target, *[None] * (len(strikes) - 1)], targets)
    for target in targets:
        if part := [weapon for weapon, at in zip(strikes, chosen, strict=True) if at is target]:
            counts_as = 0 if volley.blows else aim.times
            volley.blows.append(attacks.attack(scene, who, aim_at(who, target), manner, part, counts_as))
        else:
            volley.spared.append(target)
    return volley
