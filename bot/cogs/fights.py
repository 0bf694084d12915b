"""/fight."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, cast

import discord
from discord.ext import commands

from bot import respond
from bot.buttons import panels
from bot.buttons.routes import changing, showing
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.fights import announcing, morale_checks, panel, readying, running, turn_buttons, views
from bot.game.table import Table
from bot.models.actions import Done
from bot.models.fights import FightRequest, MoraleRequest
from bot.models.option_types import CHARACTER, Option, Several, Typed
from bot.models.panels import Panel, PanelState
from bot.render import cards, notices
from bot.render.controls import (
    BONUS_DOWN_BUTTON,
    BONUS_UP_BUTTON,
    END_FIGHT_BUTTON,
    MORALE_BUTTON,
    NEXT_BUTTON,
    ORDER_BUTTON,
    PANEL_ATTACK_BUTTON,
    PANEL_BUTTON,
    PANEL_CAST_BUTTON,
    PICK_ACTOR_BUTTON,
    PICK_DEPTH_BUTTON,
    PICK_SPELL_BUTTON,
    PICK_TARGET_BUTTON,
    PICK_WEAPON_BUTTON,
    TURN_ATTACK_BUTTON,
)
from bot.render.fights import panel_card, tracker_card
from bot.respond import Audience, Interaction, deleted_channels
from bot.respond.running_bot import Handler, Host


class FightSubcommands(commands.Cog):
    @slash("DM: begin a fight with everyone who is not away, and roll initiative")
    @suggesting(name=suggestions.prepared)
    async def start(self, interaction: Interaction, request: FightRequest) -> None:
        await respond.change(interaction, partial(running.start, request=request), tracker_card.opening)

    @slash("Bring the tracker to the bottom of the channel")
    async def show(self, interaction: Interaction) -> None:
        await respond.show(interaction, views.tracker_here, tracker_card.tracker, Audience.PUBLIC)

    @slash("End your turn or, as the DM, anyone's")
    async def next(self, interaction: Interaction) -> None:
        await respond.change(interaction, turn_buttons.end_turn, notices.turn_ended)

    @slash("DM: take a foe or a character out of the fight")
    @suggesting(name=suggestions.in_the_fight)
    async def remove(self, interaction: Interaction, name: Annotated[Several, Option("Who leaves")]) -> None:
        await respond.change(interaction, partial(running.remove, name=name), notices.done)

    @slash("DM: roll whether foes hold or flee")
    @suggesting(creature=suggestions.several_foes)
    async def morale(self, interaction: Interaction, request: MoraleRequest) -> None:
        await respond.change(interaction, partial(morale_checks.check, request=request), notices.done_with_asides)

    @slash("DM: finish the fight. Wounds and spells carry on")
    @suggesting(name=suggestions.running_fights)
    async def end(
        self,
        interaction: Interaction,
        name: Annotated[
            Typed | None, Option("A fight in any channel of the campaign (this channel's, if left out)")
        ] = None,
    ) -> None:
        await respond.change(interaction, partial(running.end, name=name), notices.done)

    @slash("Draw another weapon, and reroll initiative")
    @suggesting(weapon=suggestions.weapons, character=suggestions.actors)
    async def ready(
        self,
        interaction: Interaction,
        weapon: Annotated[Typed, Option("The weapon to draw")],
        character: Annotated[Typed | None, Option(CHARACTER)] = None,
    ) -> None:
        await respond.change(interaction, partial(readying.ready, typed=weapon, name=character), tracker_card.readied)


def _on_panel(handler: Handler) -> Handler:
    """Gives a handler the panel's state, and then the id's last number: a token, or the value chosen."""
    return lambda press, *numbers: handler(press, panels.state_of(press, numbers[:-1]), numbers[-1])


def _redrawing(function: Callable[..., Panel]) -> Handler:
    return showing(function, panel_card.panel, Audience.IN_PLACE)


def _picking(pick: Callable[[PanelState, int], PanelState]) -> Handler:
    """Redraws the panel in the state that a choice from one of its menus leads to."""
    return _on_panel(_redrawing(lambda table, state, chosen: panel.open_panel(table, pick(state, chosen))))


async def _pick_targets(press: Interaction, *numbers: int) -> None:
    """Handles the one menu that can give several values."""
    in_id = cast("dict[str, str]", press.data)["custom_id"].count(":") - 1
    await _redrawing(panel.pick_targets)(press, panels.state_of(press, numbers[:in_id]), numbers[in_id:])


def _next_turn(table: Table, fight_id: int, round_number: int, turn: int) -> Done:
    return turn_buttons.press_next(table, fight_id, round_number, turn or None)


def register(host: Host) -> None:
    async def on_guild_channel_delete(channel: discord.abc.GuildChannel) -> None:
        await deleted_channels.end_fights_in(host, channel.guild.id, channel.id)

    async def on_raw_thread_delete(deleted: discord.RawThreadDeleteEvent) -> None:
        await deleted_channels.end_fights_in(host, deleted.guild_id, deleted.thread_id)

    host.add_listener(on_guild_channel_delete)
    host.add_listener(on_raw_thread_delete)
    host.watch, host.draw_tracker = announcing.watch, views.posted_tracker
    host.end_fights_in = partial(deleted_channels.end_fights_in, host)
    host.add_buttons(
        {
            NEXT_BUTTON: changing(_next_turn, notices.turn_ended),
            END_FIGHT_BUTTON: changing(running.press_end, notices.done),
            MORALE_BUTTON: changing(morale_checks.press, notices.done_with_asides),
            ORDER_BUTTON: showing(views.tracker_of, tracker_card.order_explained),
            TURN_ATTACK_BUTTON: changing(turn_buttons.press_attack, cards.card_of),
            PANEL_BUTTON: showing(panels.afresh, panel_card.panel),
            PICK_ACTOR_BUTTON: _picking(lambda state, actor: PanelState(state.fight_id, actor)),
            PICK_TARGET_BUTTON: _pick_targets,
            PICK_WEAPON_BUTTON: _picking(lambda state, weapon: state._replace(means=weapon)),
            PICK_SPELL_BUTTON: _on_panel(_redrawing(panel.pick_spell)),
            PICK_DEPTH_BUTTON: _picking(lambda state, depth: state._replace(depth=depth)),
            BONUS_UP_BUTTON: _redrawing(panels.as_it_stands),
            BONUS_DOWN_BUTTON: _redrawing(panels.as_it_stands),
            PANEL_ATTACK_BUTTON: _on_panel(changing(panel.attack, cards.card_of)),
            PANEL_CAST_BUTTON: _on_panel(changing(panel.cast, notices.cast)),
        }
    )
