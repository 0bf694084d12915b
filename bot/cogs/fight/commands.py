"""What the bot does by itself when a channel is gone."""

import logging
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, cast

import discord
from discord.ext import commands

from bot.cogs.attack import card
from bot.cogs.fight import announcements, fight, morale, panel, tracker, turns
from bot.cogs.fight.announcements import TURN_ATTACK_BUTTON
from bot.cogs.fight.fight import FightRequest
from bot.cogs.fight.morale import MORALE_BUTTON, MoraleRequest
from bot.cogs.fight.panel import (
    BONUS_DOWN_BUTTON,
    BONUS_UP_BUTTON,
    PANEL_ATTACK_BUTTON,
    PANEL_CAST_BUTTON,
    PICK_ACTOR_BUTTON,
    PICK_DEPTH_BUTTON,
    PICK_SPELL_BUTTON,
    PICK_TARGET_BUTTON,
    PICK_WEAPON_BUTTON,
    Panel,
    PanelState,
)
from bot.cogs.fight.tracker import END_FIGHT_BUTTON, NEXT_BUTTON, ORDER_BUTTON
from bot.cogs.foes import encounters
from bot.errors import StorageFailure
from bot.store.actions import Caller
from bot.table.table import Table
from bot.table.transactions import GameAccess
from bot.ui import respond, suggestions
from bot.ui.buttons import changing, showing
from bot.ui.host import Handler, Host, Interaction
from bot.ui.options import slash, suggesting
from bot.ui.reply import PANEL_BUTTON, Audience, Reply, custom_id
from bot.ui.requests import CHARACTER, Option, Several, Typed
from bot.ui.suggestions import Offers


def running_fights(table: Table, _: str | None) -> Offers:
    return suggestions.plain(list(fight.by_title(table)))


@suggestions.several
def several_foes(table: Table, _: str | None) -> Offers:
    living = suggestions.living_foes(table)
    return (
        suggestions.kinds_of_several(table) | suggestions.offer(living) | suggestions.plain(["foes"] if living else [])
    )


log = logging.getLogger(__name__)

_SNOWFLAKE_BITS_BELOW_THE_TIME = 22


def _the_bot_in(host: Host, guild_id: int, channel_id: int) -> Caller:
    """Every action is keyed by an interaction's id. No interaction began this one, so it gets an id of that form."""
    now = discord.utils.utcnow()
    return Caller(
        interaction_id=discord.utils.time_snowflake(now) + secrets.randbits(_SNOWFLAKE_BITS_BELOW_THE_TIME),
        guild_id=guild_id,
        channel_id=channel_id,
        parent_channel_id=None,
        user_id=host.user.id if host.user else 0,
        user_name="Sea Legs",
        role_ids=frozenset(),
        manages_server=False,
        at=int(now.timestamp()),
        mentioned={},
    )


async def end_fights_in(host: Host, guild_id: int, channel_id: int) -> None:
    try:
        server = GameAccess(host.store, _the_bot_in(host, guild_id, channel_id), host.dice)
        for campaign_id in await server.read(fight.campaigns_fighting_here):
            caller = replace(_the_bot_in(host, guild_id, channel_id), posted_by=campaign_id)
            await GameAccess(host.store, caller, host.dice).commit_action(fight.end_in_deleted_channel)
    except StorageFailure:
        log.warning("A fight in the deleted channel %s will be ended when its tracker is next edited", channel_id)


class FightSubcommands(commands.Cog):
    @slash("DM: begin a fight with everyone who is not away, and roll initiative")
    @suggesting(name=encounters.suggested_encounters)
    async def start(self, interaction: Interaction, request: FightRequest) -> None:
        await respond.change(interaction, partial(fight.start, request=request), tracker.opening)

    @slash("Bring the tracker to the bottom of the channel")
    async def show(self, interaction: Interaction) -> None:
        await respond.show(interaction, tracker.tracker_here, tracker.tracker_card, Audience.PUBLIC)

    @slash("End your turn or, as the DM, anyone's")
    async def next(self, interaction: Interaction) -> None:
        await respond.change(interaction, turns.end_turn)

    @slash("DM: take a foe or a character out of the fight")
    @suggesting(name=suggestions.in_the_fight)
    async def remove(self, interaction: Interaction, name: Annotated[Several, Option("Who leaves")]) -> None:
        await respond.change(interaction, partial(fight.remove, name=name))

    @slash("DM: roll whether foes hold or flee")
    @suggesting(creature=several_foes)
    async def morale(self, interaction: Interaction, request: MoraleRequest) -> None:
        await respond.change(interaction, partial(morale.check, request=request))

    @slash("DM: finish the fight. Wounds and spells carry on")
    @suggesting(name=running_fights)
    async def end(
        self,
        interaction: Interaction,
        name: Annotated[
            Typed | None, Option("A fight in any channel of the campaign (this channel's, if left out)")
        ] = None,
    ) -> None:
        await respond.change(interaction, partial(fight.end, name=name))

    @slash("Draw another weapon, and reroll initiative")
    @suggesting(weapon=suggestions.weapons, character=suggestions.actors)
    async def ready(
        self,
        interaction: Interaction,
        weapon: Annotated[Typed, Option("The weapon to draw")],
        character: Annotated[Typed | None, Option(CHARACTER)] = None,
    ) -> None:
        await respond.change(interaction, partial(fight.ready, typed=weapon, name=character), fight.readied)


def _on_panel(handler: Handler) -> Handler:
    """Gives a handler the panel's state, and then the id's last number: a token, or the value chosen."""
    return lambda press, *numbers: handler(press, state_of(press, numbers[:-1]), numbers[-1])


def _redrawing(function: Callable[..., Panel]) -> Handler:
    return showing(function, panel.panel, Audience.IN_PLACE)


def _picking(pick: Callable[[PanelState, int], PanelState]) -> Handler:
    """Redraws the panel in the state that a choice from one of its menus leads to."""
    return _on_panel(_redrawing(lambda table, state, chosen: panel.open_panel(table, pick(state, chosen))))


async def _pick_targets(press: Interaction, *numbers: int) -> None:
    """Handles the one menu that can give several values."""
    in_id = cast("dict[str, str]", press.data)["custom_id"].count(":") - 1
    await _redrawing(panel.pick_targets)(press, state_of(press, numbers[:in_id]), numbers[in_id:])


def _next_turn(table: Table, fight_id: int, round_number: int, turn: int) -> list[Reply]:
    return turns.press_next(table, fight_id, round_number, turn or None)


def register(host: Host) -> None:
    async def on_guild_channel_delete(channel: discord.abc.GuildChannel) -> None:
        await end_fights_in(host, channel.guild.id, channel.id)

    async def on_raw_thread_delete(deleted: discord.RawThreadDeleteEvent) -> None:
        await end_fights_in(host, deleted.guild_id, deleted.thread_id)

    host.add_listener(on_guild_channel_delete)
    host.add_listener(on_raw_thread_delete)
    host.watch, host.draw_tracker = announcements.watch, tracker.posted_tracker
    host.end_fights_in = partial(end_fights_in, host)
    host.add_buttons(
        {
            NEXT_BUTTON: changing(_next_turn),
            END_FIGHT_BUTTON: changing(fight.press_end),
            MORALE_BUTTON: changing(morale.press),
            ORDER_BUTTON: showing(tracker.tracker_of, tracker.order_explained),
            TURN_ATTACK_BUTTON: changing(turns.press_attack, card.card_of),
            PANEL_BUTTON: showing(afresh, panel.panel),
            PICK_ACTOR_BUTTON: _picking(lambda state, actor: PanelState(state.fight_id, actor)),
            PICK_TARGET_BUTTON: _pick_targets,
            PICK_WEAPON_BUTTON: _picking(lambda state, weapon: state._replace(means=weapon)),
            PICK_SPELL_BUTTON: _on_panel(_redrawing(panel.pick_spell)),
            PICK_DEPTH_BUTTON: _picking(lambda state, depth: state._replace(depth=depth)),
            BONUS_UP_BUTTON: _redrawing(as_it_stands),
            BONUS_DOWN_BUTTON: _redrawing(as_it_stands),
            PANEL_ATTACK_BUTTON: _on_panel(changing(panel.attack, card.card_of)),
            PANEL_CAST_BUTTON: _on_panel(changing(panel.cast)),
        }
    )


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
