"""Which handler each button and menu goes to."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Self, TypeVar, cast

import discord

from bot import respond
from bot.buttons import answers, panels
from bot.game import posted_cards
from bot.game.attacks import attacking
from bot.game.campaigns import archives, history
from bot.game.characters import status
from bot.game.corrections import undo
from bot.game.fights import morale_checks, panel, running, staging, turn_buttons, views, wandering
from bot.game.table import Table
from bot.models.actions import Done
from bot.models.panels import Panel, PanelState
from bot.models.rehearsals import Programme
from bot.render import cards, notices
from bot.render.campaigns import history_card
from bot.render.characters import party_card
from bot.render.charts import contents
from bot.render.controls import PREFIX, Route
from bot.render.fights import panel_card, prepared_card, secrets_card, tracker_card
from bot.respond import Audience, Interaction, erasing, moving, rehearsing, statuses, transfers
from bot.respond.answering import Renderer

T = TypeVar("T")
Handler = Callable[..., Awaitable[None]]


def _changing(function: Callable[..., T], render: Renderer[T], audience: Audience = Audience.PUBLIC) -> Handler:
    """The game function is given the table, and then the control's numbers."""
    return lambda press, *numbers: respond.change(press, lambda table: function(table, *numbers), render, audience)


def _showing(function: Callable[..., T], render: Renderer[T], audience: Audience = Audience.PRIVATE) -> Handler:
    return lambda press, *numbers: respond.show(press, lambda table: function(table, *numbers), render, audience)


def _rehearsing(function: Callable[[Table, int], Programme]) -> Handler:
    return lambda press, record_id: rehearsing.rehearse(press, lambda table: function(table, record_id))


def _on_panel(handler: Handler) -> Handler:
    """The handler is given the panel's state, and then the id's last number: a token, or the value chosen."""
    return lambda press, *numbers: handler(press, panels.state_of(press, numbers[:-1]), numbers[-1])


def _redrawing(function: Callable[..., Panel]) -> Handler:
    return _showing(function, panel_card.panel, Audience.IN_PLACE)


def _picking(pick: Callable[[PanelState, int], PanelState]) -> Handler:
    """Redraws the panel in the state that a choice from one of its menus leads to."""
    return _on_panel(_redrawing(lambda table, state, chosen: panel.open_panel(table, pick(state, chosen))))


async def _pick_targets(press: Interaction, *numbers: int) -> None:
    """The one menu that can give several values."""
    in_id = cast("dict[str, str]", press.data)["custom_id"].count(":") - 1
    await _redrawing(panel.pick_targets)(press, panels.state_of(press, numbers[:in_id]), numbers[in_id:])


async def _turn_party_page(press: Interaction, page: int) -> None:
    await respond.show(press, status.of_party, partial(party_card.party, page=page), Audience.IN_PLACE)


async def _turn_history_page(press: Interaction, character_id: int, number: int, *, newer: bool = False) -> None:
    page = partial(history.page, character_id=character_id or None, beside=number, newer=newer)
    await respond.show(press, page, history_card.history, Audience.IN_PLACE)


def _next_turn(table: Table, fight_id: int, round_number: int, turn: int) -> Done:
    return turn_buttons.press_next(table, fight_id, round_number, turn or None)


async def _answer(press: Interaction, draft_id: int, choice: int) -> None:
    await answers.finish(press, HANDLERS, draft_id, choice)


HANDLERS: dict[Route, Handler] = {
    Route.AGAIN: _changing(attacking.again, cards.card_of),
    Route.WHY: _showing(posted_cards.action_of_card, cards.why_of),
    Route.UNDO: _changing(undo.undo_card, notices.done),
    Route.SHARE: lambda press, who: statuses.show(press, partial(status.to_share, character_id=who), Audience.PUBLIC),
    Route.PARTY: _turn_party_page,
    Route.CHART: lambda press: respond.show_at_length(press, status.of_party, contents.party_progress, Audience.PUBLIC),
    Route.OLDER: _turn_history_page,
    Route.NEWER: partial(_turn_history_page, newer=True),
    Route.NEXT: _changing(_next_turn, notices.turn_ended),
    Route.END_FIGHT: _changing(running.press_end, notices.done),
    Route.MORALE: _changing(morale_checks.press, notices.done_with_asides),
    Route.ORDER: _showing(views.tracker_of, tracker_card.order_explained),
    Route.SECRETS: _showing(views.secrets_of, secrets_card.secrets),
    Route.ANSWER: _answer,
    Route.SPELL_KIND: _answer,
    Route.PANEL: _showing(panels.afresh, panel_card.panel),
    Route.ACTOR: _redrawing(panels.afresh),
    Route.TARGET: _redrawing(panels.afresh),
    Route.STRIKE: _changing(panels.strike_once, cards.card_of),
    Route.TURN_ATTACK: _changing(turn_buttons.press_attack, cards.card_of),
    Route.PICK_ACTOR: _picking(lambda state, actor: PanelState(state.fight_id, actor)),
    Route.PICK_TARGET: _pick_targets,
    Route.PICK_WEAPON: _picking(lambda state, weapon: state._replace(means=weapon)),
    Route.PICK_SPELL: _on_panel(_redrawing(panel.pick_spell)),
    Route.PICK_DEPTH: _picking(lambda state, depth: state._replace(depth=depth)),
    Route.BONUS_UP: _redrawing(panels.as_it_stands),
    Route.BONUS_DOWN: _redrawing(panels.as_it_stands),
    Route.PANEL_ATTACK: _on_panel(_changing(panel.attack, cards.card_of)),
    Route.PANEL_CAST: _on_panel(_changing(panel.cast, notices.cast)),
    Route.PASTE: transfers.open_paste_box,
    Route.FORGET: erasing.forget,
    Route.APPLY: transfers.apply_import,
    Route.APPLY_CAMPAIGN: moving.apply,
    Route.RESUME_FIGHT: _changing(archives.resume_fight, notices.done),
    Route.EXPORT: moving.export,
    Route.ERASE: erasing.erase,
    Route.REHEARSE_FIGHT: _rehearsing(staging.of_fight),
    Route.REHEARSE_PREPARED: _rehearsing(staging.of_prepared),
    Route.START_PREPARED: _changing(wandering.start, tracker_card.opening),
    Route.WANDER_AGAIN: _changing(wandering.roll_again, prepared_card.wanderers, Audience.IN_PLACE),
}


class Control(
    discord.ui.DynamicItem[discord.ui.Item[Any]],
    template=rf"{PREFIX}:(?P<route>{'|'.join(Route)})(?P<numbers>(:-?\d+)*)(@\d+)?",
):
    """Errors in here would never reach the command tree, so every handler goes through `respond`."""

    def __init__(self, item: discord.ui.Item[Any], route: Route, numbers: list[int]) -> None:
        super().__init__(item)
        self._route = route
        self._numbers = numbers

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item, Route(match["route"]), [int(number) for number in match["numbers"].split(":")[1:]])

    async def callback(self, interaction: Interaction) -> None:  # type: ignore[override]
        chosen = self.item.values if isinstance(self.item, discord.ui.Select) else []
        await HANDLERS[self._route](interaction, *self._numbers, *map(int, chosen))
