"""From an uploaded file to its rows, as plain JSON. It is streamed, so that a large one is never held whole."""

import io
import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from bot.store import codec
from bot.store.archive import layout, packing
from bot.store.archive.layout import MEGABYTE, BadArchive

_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_ROW_DEPTH = 2
_KEYS = ("format", "version", *layout.SECTIONS)


class RawRow(NamedTuple):
    version: int
    section: str
    position: int
    """From 1, within its section."""
    values: Any


class _Source:
    """The file as UTF-8, which is all that the parser reads. An editor may have saved it as UTF-16."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)))

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


class _LimitedSource(_Source):
    row_bytes = 0
    """Read since the last row ended."""

    def read(self, size: int) -> bytes:
        if self.row_bytes > layout.ROW_BYTES:
            raise BadArchive(f"one of its rows is larger than {layout.ROW_BYTES // MEGABYTE} MB")
        piece = super().read(size)
        self.row_bytes += len(piece)
        return piece


def _outline(source: _LimitedSource) -> tuple[dict[str, Any], dict[str, int]]:
    """The plain value of each key, and the number of rows in each list. No row is built."""
    # It is imported late, since it takes memory and most hosts never import a campaign.
    import ijson

    heading: dict[str, Any] = {}
    lengths: dict[str, int] = {}
    key, depth = "", 0
    try:
        for event, value in ijson.basic_parse(source, use_float=True):
            depth += _DEPTH_CHANGE.get(event, 0)
            if depth > _ROW_DEPTH + layout.NESTING:
                raise BadArchive(f"it is nested more than {layout.NESTING} levels deep")
            if depth == 1 and event == "map_key":
                key = value if value in _KEYS and value not in heading else "an unknown or repeated key"
            elif depth == 1 and key:
                heading[key] = value
            elif depth == _ROW_DEPTH and event == "start_array":
                lengths[key] = 0
            elif depth == _ROW_DEPTH and key in lengths:
                lengths[key] += 1
                source.row_bytes = 0
                if sum(lengths.values()) > layout.ROWS:
                    raise BadArchive(f"it has more than {layout.ROWS:,} rows")
    except UnicodeError:
        raise BadArchive("it is not UTF-8 text") from None
    except ijson.JSONError:
        where = f" after row {lengths[key]} of {key}" if lengths.get(key) else ""
        raise BadArchive(f"it is damaged or cut short{where}, and is not valid JSON") from None
    return heading, lengths


def _version(heading: dict[str, Any]) -> int:
    if heading.get("format") != layout.FORMAT:
        advice = "To bring in a party from another tool, save it as CSV or .xlsx, with a name column."
        raise BadArchive(f"it is JSON, but not the {layout.NAME} that /dm export gives", advice)
    version = heading.get("version")
    if type(version) is not int or version < 1:
        raise BadArchive("its version is missing, or is not a whole number from 1 up")
    if version > codec.VERSION:
        cause = f"a newer Sea Legs wrote it, and this one reads versions up to {codec.VERSION}"
        raise BadArchive(cause, "Ask whoever hosts this bot to upgrade it.")
    return version


def rows(data: bytes, *, uploaded: bool = True) -> Iterator[RawRow]:
    """A first pass checks the limits. Each section then has a pass of its own, since an editor may have sorted them."""
    packing.require_small(len(data))
    with packing.opened(data, uploaded=uploaded) as stream:
        heading, lengths = _outline(_LimitedSource(stream))
    version = _version(heading)
    if heading.keys() != set(_KEYS):
        raise BadArchive(f"it should hold {', '.join(_KEYS)} and nothing else")
    if lengths.keys() != set(layout.SECTIONS):
        raise BadArchive(f"each of {', '.join(layout.SECTIONS)} should be a list")
    import ijson

    for section in layout.SECTIONS:
        with packing.opened(data, uploaded=uploaded) as stream:
            found = ijson.items(_Source(stream), f"{section}.item", use_float=True)
            for position, values in enumerate(islice(found, lengths[section]), 1):
                yield RawRow(version, section, position, values)
