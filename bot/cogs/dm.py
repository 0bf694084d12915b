"""/dm. Discord ignores default permissions on subcommands, so the game checks for a DM each time."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot import respond
from bot.buttons import transfers
from bot.cogs.options import REASON, given, suggesting
from bot.game import campaigns, clock, corrections, fix, reports, spells, suggestions, undo
from bot.models import requests
from bot.models.fields import Credit, InitiativeRule, TableDice
from bot.render import desk, history, notices
from bot.respond import Audience, Interaction


class DungeonMaster(commands.GroupCog, group_name="dm", group_description="The DM's settings and corrections"):
    @app_commands.command(description="Show or change the campaign's rules")
    @app_commands.describe(
        dm_role="A role whose members are DMs, besides those with Manage Server",
        rules="How adaptation and weapon drag are used together",
        swings_per_step="Successful swings that remove one point (4)",
        start_penalty="The penalty that a land-dweller starts with (-8)",
        tables="Which edition's THAC0 tables",
        natural20="Whether a 20 always hits and a 1 always misses",
        initiative="Roll it once a fight, or each round",
        sparring="Swings that a character can earn by sparring, in all (0)",
        credit="Whether a typed AC earns swings, or only a fight's foes do",
        table_dice="Who may enter a die rolled at the table",
        no_dm_role="Go back to having no DM role",
        reason=REASON,
    )
    async def setup(
        self,
        interaction: Interaction,
        dm_role: discord.Role | None = None,
        rules: Literal["combined", "stacked", "adaptation", "drag"] | None = None,
        swings_per_step: int | None = None,
        start_penalty: int | None = None,
        tables: Literal["1e", "2e"] | None = None,
        natural20: bool | None = None,
        initiative: InitiativeRule | None = None,
        sparring: int | None = None,
        credit: Credit | None = None,
        table_dice: TableDice | None = None,
        no_dm_role: bool | None = None,
        reason: str | None = None,
    ) -> None:
        options = given(interaction)
        run = respond.act if options else respond.look
        await run(interaction, lambda t: campaigns.configure(t, requests.SetupRequest.parse(**options)), desk.settings)

    @app_commands.command(description="Correct, grant or reset a character's successful swings")
    @app_commands.describe(character="Whose tally", set="The new tally", add="Swings to add or take", reason=REASON)
    @suggesting(character=suggestions.characters)
    async def swings(
        self,
        interaction: Interaction,
        character: str,
        set: int | None = None,
        add: int | None = None,
        reason: str | None = None,
    ) -> None:
        options = given(interaction)
        await respond.act(
            interaction,
            lambda t: corrections.swings(t, requests.SwingsRequest.parse(**options)),
            notices.tallied,
        )

    @app_commands.command(description="Void an action, and all that it did")
    @app_commands.describe(roll="Its number, from its card or /history (the latest, if left out)", reason=REASON)
    async def undo(self, interaction: Interaction, roll: int | None = None, reason: str | None = None) -> None:
        options = given(interaction)
        await respond.act(interaction, lambda t: undo.undo(t, requests.UndoRequest.parse(**options)), notices.done)

    @app_commands.command(description="Judge the same d20 again, and mend the swing, the damage and the card")
    @app_commands.describe(
        roll="The roll's number",
        target="The right target",
        ac="The right AC",
        weapon="The right weapon",
        bonus="The right situational bonus",
        reason=REASON,
    )
    @suggesting(target=suggestions.fighters, weapon=suggestions.weapons)
    async def fix(
        self,
        interaction: Interaction,
        roll: int,
        target: str | None = None,
        ac: int | None = None,
        weapon: str | None = None,
        bonus: int | None = None,
        reason: str | None = None,
    ) -> None:
        options = given(interaction)
        await respond.act(interaction, lambda t: fix.fix(t, requests.FixRequest.parse(**options)), notices.done)

    @app_commands.command(description="Heal or hurt a character or a foe")
    @app_commands.describe(name="Who", change="Positive heals, negative hurts", reason=REASON)
    @suggesting(name=suggestions.fighters)
    async def hp(self, interaction: Interaction, name: str, change: int, reason: str | None = None) -> None:
        options = given(interaction)
        await respond.act(
            interaction,
            lambda t: corrections.hit_points(t, requests.HitPointRequest.parse(**options)),
            notices.done,
        )

    @app_commands.command(description="Move the game clock on")
    @app_commands.describe(minutes="Minutes that pass", hours="Hours that pass", reason=REASON)
    async def time(
        self,
        interaction: Interaction,
        minutes: int | None = None,
        hours: int | None = None,
        reason: str | None = None,
    ) -> None:
        options = given(interaction)
        await respond.act(
            interaction, lambda t: clock.move_clock(t, requests.TimeRequest.parse(**options)), notices.done
        )

    @app_commands.command(description="End a running spell early")
    @app_commands.describe(effect="Which one")
    @suggesting(effect=suggestions.effects)
    async def dispel(self, interaction: Interaction, effect: str) -> None:
        await respond.act(interaction, lambda t: spells.dispel(t, effect), notices.done)

    @app_commands.command(name="import", description="Bring in a party or a tally, after a preview")
    @app_commands.describe(file="A CSV file; leave it out to paste instead", reason=REASON)
    async def import_party(
        self, interaction: Interaction, file: discord.Attachment | None = None, reason: str | None = None
    ) -> None:
        if file is None:
            await transfers.offer_paste_box(interaction, reason)
        else:
            await transfers.import_file(interaction, file, reason)

    @app_commands.command(description="Download party.csv and history.csv")
    async def export(self, interaction: Interaction) -> None:
        await transfers.export(interaction)

    @app_commands.command(description="Post the evening's attacks, swings, steps and damage")
    @app_commands.describe(hours="How far back to go (the latest evening of play, if left out)")
    async def recap(self, interaction: Interaction, hours: int | None = None) -> None:
        await respond.look(
            interaction,
            lambda t: reports.recap(t, requests.RecapRequest.parse(hours=hours)),
            history.recap,
            Audience.PUBLIC,
        )

    @app_commands.command(description="Delete all of this server's data, after a confirmation")
    async def erase(self, interaction: Interaction) -> None:
        await respond.look(interaction, campaigns.propose_erasure, desk.erase_prompt)
