"""Where an uploaded file is read, so that no other server waits for it."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from bot import workers
from bot.errors import Refusal
from bot.models import limits
from bot.store.archive import packing

T = TypeVar("T")
log = logging.getLogger(__name__)


async def read(reader: Callable[[bytes], T], data: bytes) -> T:
    """A small file is read sooner than a worker would start. A zip, as a workbook is, may hold much more."""
    if len(data) <= limits.IMPORT_BYTES and not packing.is_zipped(data):
        return await asyncio.to_thread(reader, data)
    try:
        return await workers.run(partial(reader, data))
    except OSError as error:
        log.error("The worker that was reading a file failed: %s", error)
        raise Refusal("I could not finish reading that file, and nothing was changed. Try again.") from None
