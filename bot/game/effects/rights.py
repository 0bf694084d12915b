"""Who may put an effect on, who may end it, and how many can run."""

from collections import Counter
from collections.abc import Iterable

import rules
from bot.combat import effects, outcomes
from bot.errors import Refusal
from bot.game import permissions
from bot.game.table import Table
from bot.models import limits
from bot.models.actions import ActionKind
from bot.models.characters import Character
from bot.models.effects import BorneEffect
from bot.models.fights import Fighter
from bot.models.hindrances import is_hindrance

A_PLAYER = "A player"
"""Stands as the caster of what a player with no character puts on."""


def _began_by_caller(table: Table, effect: BorneEffect) -> bool:
    """Whether the caller began it. A character's effects are their present player's, and not a past borrower's."""
    if caster := table.fighter(effect.caster_id):
        return permissions.plays(table, caster)
    # What a rule began, such as a stun, is not its attacker's to end.
    action = table.history.numbered(effect.begun_by)
    return action is not None and action.kind == ActionKind.EFFECT and action.user_id == table.caller.user_id


def _began_by_a_player(table: Table, effect: BorneEffect) -> bool:
    return effect.caster == A_PLAYER or table.get(Character, effect.caster_id) is not None


def may_end(table: Table, effect: BorneEffect) -> bool:
    """Whether the caller may end an effect, which is the one rule on that.

    The DM may end any, and anyone may bind a wound on the party's side. What only players have put on can be ended by
    whoever began it first, and by its bearer's player.
    """
    bearer, layers = table.fighter(effect.bearer), effects.with_renewals(table, effect)
    if permissions.is_dm(table) or (outcomes.BLEEDING in effect.names and bearer and not bearer.hostile):
        return True
    is_theirs = _began_by_caller(table, layers[0]) or (bearer is not None and permissions.plays(table, bearer))
    return is_theirs and all(_began_by_a_player(table, each) or _began_by_caller(table, each) for each in layers)


def require_may_hinder(table: Table, rule: rules.Effect, bearers: Iterable[Fighter]) -> None:
    """Refuses a player's hindrance on anyone of the party's side whom they do not play."""
    if is_hindrance(rule):
        for who in bearers:
            if not who.hostile and not permissions.controls(table, who):
                raise Refusal(f"Only the DM, or their own player, can put {rule.name} on {who.name}.")


def require_few_enough(table: Table) -> None:
    running, advice = effects.running(table), "The DM can end one with /effect remove."
    if (
        len({(each.begun_by, each.name) for each in running}) > limits.EFFECTS
        or len(effects.layers(table)) > limits.BEARERS
    ):
        raise Refusal(f"At most {limits.EFFECTS} effects run at once, on {limits.BEARERS} bearers in all. {advice}")
    borne = Counter(each.bearer for each in running)
    if any(each.bearer and borne[each.bearer] > limits.EFFECTS_ON_ONE for each in table.happened.effects_begun):
        raise Refusal(f"A character or foe bears at most {limits.EFFECTS_ON_ONE} effects. {advice}")
