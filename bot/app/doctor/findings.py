"""What a check found."""

import asyncio
from collections.abc import Awaitable
from enum import StrEnum
from typing import NamedTuple, TypeVar

import aiohttp
import discord

from bot.app import gateway
from bot.app.config import TOKEN_REFUSED
from bot.errors import Fatal


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAILED = "FAIL"
    SKIPPED = "skip"


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str
    """For a failure, what is wrong and then how to mend it."""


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
        raise Fatal(gateway.not_trusted(error)) from None
    except (aiohttp.ClientError, OSError) as error:
        raise Fatal(f"Cannot reach Discord: {str(error) or type(error).__name__}. {_CONNECTION_MEND}") from None
    except (KeyError, TypeError, ValueError):
        raise Fatal(f"The answer was not one that Discord gives. {_CONNECTION_MEND}") from None
