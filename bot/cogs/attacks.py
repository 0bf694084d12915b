"""/attack."""

from functools import partial

from discord.ext import commands

from bot import respond
from bot.buttons.routes import changing, showing
from bot.cogs.options import slash, suggesting
from bot.game import posted_cards, suggestions
from bot.game.attacks import attacking
from bot.models.attacks import AttackRequest
from bot.render import cards
from bot.render.controls import AGAIN_BUTTON, WHY_BUTTON
from bot.respond import Audience, Interaction
from bot.respond.running_bot import Host


class AttackCommands(commands.Cog):
    @slash("Roll an attack. With no options, repeat your last target and weapon")
    @suggesting(target=suggestions.targets, character=suggestions.several_actors, weapon=suggestions.weapons)
    async def attack(self, interaction: Interaction, request: AttackRequest) -> None:
        audience = Audience.PRIVATE if request.private else Audience.PUBLIC
        await respond.change(interaction, partial(attacking.attack, request=request), cards.card_of, audience)


def register(host: Host) -> None:
    host.card_of = cards.card_of
    host.add_buttons(
        {
            AGAIN_BUTTON: changing(attacking.again, cards.card_of),
            WHY_BUTTON: showing(posted_cards.action_of_card, cards.why_of),
        }
    )
