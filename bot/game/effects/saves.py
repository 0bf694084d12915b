"""Saving throws."""

from collections.abc import Sequence

from bot.combat import outcomes
from bot.errors import Refusal
from bot.game import journal, name_lists, permissions, roster
from bot.game.table import Table
from bot.models.actions import Action, ActionKind, Visibility
from bot.models.fights import Fighter
from bot.models.questions import TwoReadings
from bot.models.resolutions import Resolution, SaveRequest
from bot.names import listed
from rules import Cause, Modifier, Nature, SaveKind, wisdom_adjustment


def why_no_save(who: Fighter) -> str:
    return f"{who.name} has no saving throws yet. The DM can give its THAC0 or hit dice with /fight edit."


def require_figures(table: Table, savers: Sequence[Fighter]) -> None:
    for who in savers:
        if who.saving_throws(table.setup.tables) is None:
            raise Refusal(why_no_save(who))


def _savers(table: Table, request: SaveRequest) -> list[Fighter]:
    if request.character is None and table.fight and roster.acts_as_dm(table):
        raise Refusal("Who saves? Name them with the character option, or give party or foes.")
    savers = name_lists.find(table, request.character or "me")
    for who in savers:
        roster.require_able(table, who)
    return savers


def _nature(table: Table, request: SaveRequest, savers: Sequence[Fighter]) -> Nature | None:
    """Asks whether a save against a spell is against one of the mind, but only where someone's Wisdom would count."""
    wise = [f"{who.name} {bonus:+d}" for who in savers if (bonus := wisdom_adjustment(who.wisdom))]
    if request.kind != SaveKind.SPELL or request.bonus is not None or not wise:
        return None
    if "of_the_mind" not in table.caller.answers:
        raise TwoReadings(
            f"Is it against hold, charm or command? If so, Wisdom counts: {listed(wise)}.",
            {"Hold, charm or command": {"of_the_mind": True}, "Another spell": {"of_the_mind": False}},
        )
    return Nature.CHARM if table.caller.answers["of_the_mind"] else None


def save(table: Table, request: SaveRequest) -> Action:
    savers = _savers(table, request)
    if request.die is not None:
        permissions.require_table_dice(table)
        if len(savers) > 1:
            raise Refusal("die is one d20 for one save. Name one character, or leave out die.")
    require_figures(table, savers)
    bonus = Modifier(request.bonus or 0, "situation", Cause.SITUATION)
    throw = outcomes.SavingThrow(
        request.kind, modifiers=(bonus,), die=request.die, nature=_nature(table, request, savers)
    )
    results = tuple(outcomes.resolve(table, throw, who) for who in savers)
    resolution = Resolution(results, table_die=request.die is not None, natural20=table.setup.natural20)
    tally = f"{sum(result.saved for result in results)} of {len(results)} save against {request.kind}"
    return journal.log(
        table,
        ActionKind.SAVE,
        results[0].verdict if len(results) == 1 else tally,
        resolution.shares(),
        payload=resolution,
        visibility=Visibility.PRIVATE if request.private else Visibility.PUBLIC,
    )
