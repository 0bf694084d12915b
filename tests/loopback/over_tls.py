"""The `sealegs` command, which speaks TLS to the loopback address that it was launched against."""

import discord

from bot.app import cli


def main(arguments):
    discord.http.Route.BASE = discord.http.Route.BASE.replace("http://", "https://")
    return cli.main(arguments)
