"""What each button and menu does."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Self

import discord

from bot import respond
from bot.buttons import transfers
from bot.game import attacks, fights, panel, reports, transfer, undo
from bot.render import card, charts, fight, history, notices, sheet, why
from bot.render.controls import PREFIX, Route
from bot.respond import Audience, Interaction

IN_PLACE, PUBLIC = Audience.IN_PLACE, Audience.PUBLIC

# Each takes the interaction, the numbers in the control's id and, for a menu, the value chosen.
HANDLERS: dict[Route, Callable[..., Awaitable[None]]] = {
    Route.AGAIN: lambda press, card_id: respond.act(press, lambda t: attacks.again(t, card_id), card.attack_card),
    Route.WHY: lambda press, card_id: respond.look(press, lambda t: attacks.card(t, card_id), why.why),
    Route.UNDO: lambda press, card_id: respond.act(press, lambda t: undo.undo_card(t, card_id), notices.done),
    Route.SHARE: lambda press, character_id: respond.look(
        press, lambda t: reports.status_to_share(t, character_id), sheet.shared_status, PUBLIC
    ),
    Route.PARTY: lambda press, page: respond.look(press, reports.party, lambda p: sheet.party(p, page), IN_PLACE),
    Route.CHART: lambda press: respond.look(press, reports.party, charts.party_progress, PUBLIC),
    Route.OLDER: lambda press, whose, number: respond.look(
        press, lambda t: reports.history(t, whose or None, number), history.history, IN_PLACE
    ),
    Route.NEWER: lambda press, whose, number: respond.look(
        press, lambda t: reports.history(t, whose or None, number, newer=True), history.history, IN_PLACE
    ),
    Route.NEXT: lambda press, fight_id, round_number, up: respond.act(
        press,
        lambda t: fights.end_turn(t, t.running_fight(fight_id), (round_number, up or None)),
        notices.only_news,
    ),
    Route.ORDER: lambda press, fight_id: respond.look(
        press, lambda t: fights.tracker(t, t.running_fight(fight_id)), fight.order_explained
    ),
    Route.SECRETS: lambda press, fight_id: respond.look(
        press, lambda t: fights.secrets(t, t.running_fight(fight_id)), fight.secrets
    ),
    Route.PANEL: lambda press, fight_id: respond.look(press, lambda t: panel.open_panel(t, fight_id), fight.panel),
    Route.ACTOR: lambda press, *ids: respond.look(press, lambda t: panel.open_panel(t, *ids), fight.panel, IN_PLACE),
    Route.TARGET: lambda press, *ids: respond.look(press, lambda t: panel.open_panel(t, *ids), fight.panel, IN_PLACE),
    Route.STRIKE: lambda press, *ids: respond.act(press, lambda t: panel.attack(t, *ids), card.attack_card),
    Route.PASTE: transfers.open_paste_box,
    Route.APPLY: lambda press, draft_id: respond.act(press, lambda t: transfer.apply(t, draft_id), notices.done),
    Route.EXPORT: transfers.export,
    Route.ERASE: transfers.erase,
}


class Control(
    discord.ui.DynamicItem[discord.ui.Item[Any]],
    template=rf"{PREFIX}:(?P<route>{'|'.join(Route)})(?P<numbers>(:\d+)*)",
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
