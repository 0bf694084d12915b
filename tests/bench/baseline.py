"""The yardstick: a discord.py bot that rolls a d20 and stores nothing."""

import os
import random

import discord


def main(_):
    client = discord.Client(intents=discord.Intents(guilds=True))
    tree = discord.app_commands.CommandTree(client)

    @tree.command()
    async def attack(interaction: discord.Interaction, ac: int):
        await interaction.response.send_message(f"d20: {random.randint(1, 20)} against AC {ac}")

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
