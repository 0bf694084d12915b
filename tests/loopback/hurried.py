"""`sealegs` with its waits cut short, for tests of what happens when they run out."""

import asyncio

import discord

from bot.app import cli, gateway, live
from bot.app.client import SeaLegs
from bot.ui import api


async def _tell_when_idle(bot, event):
    """No such event comes from the real Discord. A test sends it, and waits to read its name in the log."""
    if event.startswith("IDLE_"):
        while bot.answering:
            await asyncio.sleep(0.01)
        print(event, flush=True)


def main(arguments):
    api.PATIENCE_SECONDS = 2
    gateway.FIRST_PAUSE_SECONDS = gateway.LOGIN_GAP_SECONDS = 0.05
    live.ERASURE_CHECK_SECONDS = 0.2
    gateway.SPARE_LOGINS_AN_HOUR = 4
    discord.backoff.ExponentialBackoff.delay = lambda _: 0.05
    SeaLegs.on_socket_event_type = _tell_when_idle
    return cli.main(arguments)
