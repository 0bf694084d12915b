"""/effect remove and /dm dispel."""

import collections
import re
from collections.abc import Sequence

from bot import names
from bot.combat import effects, outcomes
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions
from bot.game.effects import death, listing, rights
from bot.game.table import Table
from bot.models.actions import ActionKind, Done
from bot.models.effects import BorneEffect, RemovalRequest, RunningEffect

_TITLE_LENGTH = 45


def by_label(running: Sequence[RunningEffect]) -> dict[str, RunningEffect]:
    """Two of one name are told apart by their caster, their time left, and the number of the action that began them."""
    counts = collections.Counter(timed.effect.name for timed in running)
    labelled = {}
    for timed in running:
        apart = f"#{timed.effect.begun_by} {names.clip(timed.title, _TITLE_LENGTH)} ({timed.caster}, {timed.time_left})"
        labelled[timed.title if counts[timed.effect.name] == 1 else apart] = timed
    return labelled


def _matching(running: list[RunningEffect], typed: str) -> list[RunningEffect]:
    if picked := by_label(running).get(typed):
        return [picked]
    if numbered := re.match(r"#([0-9]+)\b", typed):
        begun = [timed for timed in running if timed.effect.begun_by == int(numbered[1])]
        return ([timed for timed in begun if names.fold(timed.effect.name) in names.fold(typed)] or begun)[:1]
    called = [(timed, {timed.title, *timed.effect.names}) for timed in running]
    whole = [timed for timed, known in called if any(names.is_name_of(typed, name) for name in known)]
    return whole or [timed for timed, known in called if names.matching(typed, known)]


def _chosen(table: Table, request: RemovalRequest) -> list[BorneEffect]:
    running = listing.running(table)
    matching, labels = _matching(running, request.name), by_label(running)
    if not matching:
        known = {name for timed in labels.values() for name in timed.effect.names}
        nearest = names.nearest(request.name, known | {death.DEAD} if death.by_label(table) else known)
        raise Refusal(
            f"There is no running effect called {names.quoted(request.name)}.{nearest} /effect list shows them."
        )
    if len(matching) > 1 and (request.on is None or not set.intersection(*(timed.effect.names for timed in matching))):
        choices = [label for label, timed in labels.items() if timed in matching]
        raise Refusal("\n".join(["Which one? Pick it from the suggestions.", *choices[:10]]))
    if request.on is None:
        # Prayer is one spell with two effects. A gaze that holds each victim for a time of their own is several.
        identities = {(effect.identity, effect.seconds) for effect in matching[0].records}
        return [effect for effect in effects.running(table) if (effect.identity, effect.seconds) in identities]
    bearers = name_lists.find(table, request.on)
    ids = {who.id for who in bearers}
    if chosen := [effect for timed in matching for effect in timed.records if effect.bearer in ids]:
        return chosen
    raise Refusal(f"{matching[0].effect.name} is not on {name_lists.named_briefly(bearers)}.")


def remove(table: Table, request: RemovalRequest) -> Done:
    if death.is_meant(table, request.name):
        return death.raise_up(table, request)
    chosen = _chosen(table, request)
    if not all(rights.may_end(table, effect) for effect in chosen):
        raise Refusal(f"Only the DM, or whoever began it, can end {chosen[0].name}.")
    titles = [timed.title for timed in listing.as_shown(table, chosen)] or [chosen[0].name]
    for effect in chosen:
        if outcomes.BLEEDING in effect.names and (bearer := table.fighter(effect.bearer)):
            outcomes.bind_wounds(table, bearer)
        for layer in effects.with_renewals(table, effect):
            layer.active = False
    bearers = filter(None, (table.fighter(effect.bearer) for effect in chosen))
    ended = "is removed" if chosen[0].seconds is None else "is ended early"
    action = journal.log(table, ActionKind.EFFECT, f"{titles[0]} {ended}", bearers)
    return Done(action, [f"{title} ends with it." for title in titles[1:]])


def dispel(table: Table, request: RemovalRequest) -> Done:
    permissions.require_dm(table, "end an effect with /dm dispel")
    return remove(table, request)
