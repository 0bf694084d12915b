"""/effect, /save, /damage, /heal and /dm time."""

from functools import partial

from discord.ext import commands

from bot.cogs.effects import effects, listing, wounds
from bot.cogs.effects.effects import EffectRequest, RemovalRequest
from bot.cogs.effects.wounds import DamageRequest, HealRequest, SaveRequest, TimeRequest
from bot.table import permissions
from bot.table.table import Table
from bot.ui import respond, suggestions
from bot.ui.host import Interaction
from bot.ui.options import slash, suggesting
from bot.ui.reply import Audience
from bot.ui.suggestions import Offers


def running_effects(table: Table, _: str | None) -> Offers:
    dead = effects.dead_by_label(table) if permissions.is_dm(table) else {}
    return suggestions.plain([*effects.by_label(listing.running(table)), *dead])


def effect_names(table: Table, _: str | None) -> Offers:
    return suggestions.plain(
        [name for name in effects.offered(table) if name != effects.DEAD or permissions.is_dm(table)]
    )


class EffectGroup(commands.GroupCog, group_name="effect", group_description="Conditions, potions, rings and the like"):
    @slash("Put an effect on someone. A built-in one brings its figures")
    @suggesting(name=effect_names, on=suggestions.several_fighters)
    async def add(self, interaction: Interaction, request: EffectRequest) -> None:
        await respond.change(interaction, partial(effects.add, request=request))

    @slash("End an effect that you began or, as the DM, any")
    @suggesting(name=running_effects, on=suggestions.several_fighters)
    async def remove(self, interaction: Interaction, request: RemovalRequest) -> None:
        await respond.change(interaction, partial(effects.remove, request=request))

    @slash("Every running effect, with what it does and its time left", name="list")
    async def list_effects(self, interaction: Interaction) -> None:
        await respond.show(interaction, listing.effect_list)


class TimeSubcommands(commands.Cog):
    @slash("Move the game clock on, and let the party rest")
    async def time(self, interaction: Interaction, request: TimeRequest) -> None:
        await respond.change(interaction, partial(wounds.move_clock, request=request))


class SaveCommands(commands.Cog):
    @slash("Roll a saving throw")
    @suggesting(character=suggestions.several_actors)
    async def save(self, interaction: Interaction, request: SaveRequest) -> None:
        audience = Audience.PRIVATE if request.private else Audience.PUBLIC
        await respond.change(interaction, partial(wounds.save, request=request), audience=audience)

    @slash("Deal damage that comes from no attack, such as a trap's")
    @suggesting(on=suggestions.several_fighters)
    async def damage(self, interaction: Interaction, request: DamageRequest) -> None:
        await respond.change(interaction, partial(wounds.damage, request=request))

    @slash("Heal wounds, as with a potion or a night's rest")
    @suggesting(on=suggestions.several_fighters)
    async def heal(self, interaction: Interaction, request: HealRequest) -> None:
        await respond.change(interaction, partial(wounds.heal, request=request))
