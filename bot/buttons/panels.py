"""What the panel's ids mean. Each holds the panel's state, and then the values chosen or the token."""

from collections.abc import Sequence

import discord

from bot.game.fights import panel
from bot.game.table import Table
from bot.models.panels import Panel, PanelState
from bot.render.controls import PICK_TARGET_BUTTON, custom_id
from bot.respond import Interaction


def state_of(press: Interaction, numbers: Sequence[int]) -> PanelState:
    """Several targets are those that the panel's menu shows as picked, if it is the menu that goes with this id."""
    state = PanelState.from_numbers(*numbers)
    if state.target_picked < 2 or press.message is None:
        return state
    rows = (row for row in press.message.components if isinstance(row, discord.ActionRow))
    menus = (each for row in rows for each in row.children if isinstance(each, discord.SelectMenu))
    menu_id = custom_id(PICK_TARGET_BUTTON, *numbers)
    options = (option for menu in menus if menu.custom_id.partition("@")[0] == menu_id for option in menu.options)
    picked = (int(option.value) for option in options if option.default)
    return state._replace(others=tuple(each for each in picked if each != state.target))


def as_it_stands(table: Table, *numbers: int) -> Panel:
    return panel.open_panel(table, PanelState.from_numbers(*numbers))


def afresh(table: Table, fight_id: int) -> Panel:
    return panel.open_panel(table, PanelState(fight_id))
