"""/save, /damage and /heal."""

from functools import partial

from discord.ext import commands

from bot import respond
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.effects import saves, wounds
from bot.models.resolutions import DamageRequest, HealRequest, SaveRequest
from bot.render.effects import resolution_card
from bot.respond import Audience, Interaction


class SaveCommands(commands.Cog):
    @slash("Roll a saving throw")
    @suggesting(character=suggestions.several_actors)
    async def save(self, interaction: Interaction, request: SaveRequest) -> None:
        audience = Audience.PRIVATE if request.private else Audience.PUBLIC
        await respond.change(interaction, partial(saves.save, request=request), resolution_card.card, audience)

    @slash("Deal damage that comes from no attack, such as a trap's")
    @suggesting(on=suggestions.several_fighters)
    async def damage(self, interaction: Interaction, request: DamageRequest) -> None:
        await respond.change(interaction, partial(wounds.damage, request=request), resolution_card.card)

    @slash("Heal wounds, as with a potion or a night's rest")
    @suggesting(on=suggestions.several_fighters)
    async def heal(self, interaction: Interaction, request: HealRequest) -> None:
        await respond.change(interaction, partial(wounds.heal_wounds, request=request), resolution_card.card)
