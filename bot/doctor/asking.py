"""One request to Discord, which always ends, and fails in one line."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import aiohttp
import discord

from bot import certificates
from bot.config import TOKEN_REFUSED
from bot.errors import Fatal

T = TypeVar("T")

PATIENCE_SECONDS = 10
_CONNECTION_MEND = "Check this machine's connection and firewall, and discordstatus.com."


class Denied(Fatal):
    """Discord answered, and will not show the bot what it asked for."""


async def ask(request: Awaitable[T]) -> T:
    try:
        return await asyncio.wait_for(request, PATIENCE_SECONDS)
    except discord.LoginFailure:
        raise Fatal(TOKEN_REFUSED) from None
    except TimeoutError:
        raise Fatal(f"Discord gave no answer in {PATIENCE_SECONDS} seconds. {_CONNECTION_MEND}") from None
    except discord.Forbidden as error:
        raise Denied(f"Discord, or a proxy on the way, denied access (code {error.code}). {_CONNECTION_MEND}") from None
    except discord.HTTPException as error:
        raise Fatal(f"Discord answered with status {error.status}. Try again later; see discordstatus.com.") from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise Fatal(certificates.not_trusted(error)) from None
    except (aiohttp.ClientError, OSError) as error:
        raise Fatal(f"Cannot reach Discord: {str(error) or type(error).__name__}. {_CONNECTION_MEND}") from None
    except (KeyError, TypeError, ValueError):
        raise Fatal(f"The answer was not one that Discord gives. {_CONNECTION_MEND}") from None
