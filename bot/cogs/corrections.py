"""/dm swings, undo, redo, fix and hp."""

from functools import partial

from discord.ext import commands

from bot import respond
from bot.buttons.routes import changing
from bot.cogs.options import slash, suggesting
from bot.game import suggestions
from bot.game.corrections import adjustments, fix, redo, undo
from bot.models.corrections import FixRequest, HitPointRequest, RedoRequest, SwingsRequest, UndoRequest
from bot.render import notices
from bot.render.controls import UNDO_BUTTON
from bot.respond import Interaction
from bot.respond.running_bot import Host


class CorrectionSubcommands(commands.Cog):
    @slash("Correct, grant or reset a character's successful swings")
    @suggesting(character=suggestions.characters)
    async def swings(self, interaction: Interaction, request: SwingsRequest) -> None:
        await respond.change(interaction, partial(adjustments.swings, request=request), notices.tallied)

    @slash("Void an action, and all that it did")
    async def undo(self, interaction: Interaction, request: UndoRequest) -> None:
        await respond.change(interaction, partial(undo.undo, request=request), notices.done)

    @slash("Take back an undo")
    async def redo(self, interaction: Interaction, request: RedoRequest) -> None:
        await respond.change(interaction, partial(redo.redo, request=request), notices.done)

    @slash("Judge the same d20 again, and mend the swing, the damage and the card")
    @suggesting(character=suggestions.fighters, target=suggestions.fighters, weapon=suggestions.weapons)
    async def fix(self, interaction: Interaction, request: FixRequest) -> None:
        await respond.change(interaction, partial(fix.fix, request=request), notices.done)

    @slash("Heal or hurt a character or a foe")
    @suggesting(name=suggestions.fighters)
    async def hp(self, interaction: Interaction, request: HitPointRequest) -> None:
        await respond.change(interaction, partial(adjustments.hit_points, request=request), notices.done)


def register(host: Host) -> None:
    host.add_buttons({UNDO_BUTTON: changing(undo.undo_card, notices.done)})
