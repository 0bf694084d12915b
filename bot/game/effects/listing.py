"""The running effects, as they are shown."""

import math
from collections import defaultdict
from collections.abc import Iterable

from bot import names
from bot.combat import effects, outcomes
from bot.game.table import Table
from bot.models.characters import Character
from bot.models.effects import BorneEffect, RunningEffect
from bot.models.fights import Fighter
from rules import Trait

_BEARERS_NAMED = 6


def _players_to_warn(effect: BorneEffect, bearers: list[Fighter]) -> tuple[int, ...]:
    if effect.rule is None or Trait.BREATHES_WATER not in effect.rule.traits:
        return ()
    characters = (who for who in bearers if isinstance(who, Character))
    return tuple(dict.fromkeys(user for who in characters if (user := who.lent_to or who.player)))


def _urgency(shown: RunningEffect) -> tuple[float, bool]:
    """What is about to end comes first. Among those that never end, a net or a hold comes before a ring."""
    rule = shown.effect.rule
    stops_its_bearer = rule is not None and Trait.CANNOT_ACT in rule.traits
    return math.inf if shown.seconds_left is None else shown.seconds_left, not stops_its_bearer


def _is_shown(table: Table, effect: BorneEffect) -> bool:
    who = table.fighter(effect.bearer)
    if who is None or (effect.rule is None and not effect.fatal):
        return True
    return who.active and not who.dead


def _foe_behind(table: Table, effect: BorneEffect) -> tuple[str | None, bool]:
    """The name of whoever holds the bearer, and whether the dice of its damage are a secret."""
    source = table.fighter(effect.source)
    if source is None:
        return None, False
    hides_dice = bool(effect.each_round) and source.hidden and outcomes.BLEEDING not in effect.names
    return source.name if effect.ends_with_source else None, hides_dice


def as_shown(table: Table, borne: Iterable[BorneEffect]) -> list[RunningEffect]:
    """What one action put on several bearers alike is shown as one. What is on the dead or the departed is left out."""
    together: dict[object, list[BorneEffect]] = defaultdict(list)
    for effect in borne:
        if _is_shown(table, effect):
            alike = effect.begun_by, effect.name, effect.seconds, effect.each_round, _foe_behind(table, effect)
            together[alike].append(effect)
    shown = []
    for records in together.values():
        first = records[0]
        bearers = [who for effect in records if (who := table.fighter(effect.bearer))]
        caster = who.name if (who := table.fighter(first.caster_id or first.source)) else first.caster
        on = names.listed((who.name for who in bearers), _BEARERS_NAMED) or first.label
        title = f"{first.name} on {on}" if on else f"{caster}'s {first.name}"
        left = None if first.seconds is None else first.ends_at - table.setup.clock
        warned = _players_to_warn(first, bearers)
        shown.append(RunningEffect(tuple(records), title, caster, left, warned, *_foe_behind(table, first)))
    return sorted(shown, key=_urgency)


def running(table: Table) -> list[RunningEffect]:
    return as_shown(table, effects.running(table))


def concerning(table: Table, who: Fighter) -> list[RunningEffect]:
    """Those that they bear, and the spells of theirs that are on others."""
    cast = [effect for effect in effects.running(table) if effect.caster_id == who.id != effect.bearer]
    return as_shown(table, [*effects.borne_by(table, who), *cast])
