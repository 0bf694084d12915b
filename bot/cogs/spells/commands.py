"""The /cast command and its suggestions."""

from functools import partial

from discord.ext import commands

from bot.cogs.spells import cast, spellbook
from bot.cogs.spells.spellbook import CastRequest
from bot.combat import spells
from bot.table.table import Table
from bot.ui import respond, suggestions
from bot.ui.host import Interaction
from bot.ui.options import slash, suggesting
from bot.ui.suggestions import Offers


def spell_names(table: Table, character: str | None) -> Offers:
    who = suggestions.acting(table, character)
    known = {name: f"{name} ({spell.kind})" for name, spell in spellbook.known_spells(table).items()}
    # The caster's own come first. The others may still be cast, as from a scroll.
    return suggestions.plain(list(spells.repertoire(who)) if who else []) | known


class SpellCommands(commands.Cog):
    @slash("Cast a spell. A known one rolls its saves and damage, and starts its effect")
    @suggesting(spell=spell_names, character=suggestions.actors, on=suggestions.several_fighters)
    async def cast(self, interaction: Interaction, request: CastRequest) -> None:
        await respond.change(interaction, partial(cast.cast, request=request))
