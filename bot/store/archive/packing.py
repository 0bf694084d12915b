"""Files that may be zipped, on the way out and on the way in. Neither way holds a large one unpacked."""

import codecs
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from bot.store.archive import layout
from bot.store.archive.layout import MEGABYTE, BadArchive

_ZIP = b"PK\x03\x04"
_ZIP_ENTRY = b"PK\x01\x02"
_MOST_ENTRIES = 1000
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError)


class Packed:
    """A file that is zipped as it is written. Its plain form is kept only while that could still be sent."""

    def __init__(self, name: str, most_plain: int) -> None:
        self.name = name
        self.size = 0
        self._most_plain = most_plain
        self._plain, self._zipped = io.BytesIO(), io.BytesIO()
        self._zip = zipfile.ZipFile(self._zipped, "w")
        # Its date stays at the default, so that the same campaign always gives the same bytes.
        entry = zipfile.ZipInfo(name)
        entry.compress_type = zipfile.ZIP_DEFLATED
        self._stream = self._zip.open(entry, "w")

    def write(self, data: bytes) -> None:
        self.size += len(data)
        self._stream.write(data)
        if self.size <= self._most_plain:
            self._plain.write(data)

    def close(self) -> None:
        self._stream.close()
        self._zip.close()

    @property
    def zipped(self) -> tuple[str, bytes]:
        return f"{self.name}.zip", self._zipped.getvalue()

    @property
    def plainest(self) -> tuple[str, bytes]:
        return (self.name, self._plain.getvalue()) if self.size <= self._most_plain else self.zipped


def is_zipped(data: bytes) -> bool:
    return data.startswith(_ZIP)


def named_like_one(filename: str) -> bool:
    return filename.lower().endswith((".json", ".zip"))


def looks_like_one(data: bytes) -> bool:
    """Whatever it is called. A workbook is a zip too, but does not begin with a JSON file."""
    if is_zipped(data):
        return data[30 : 30 + int.from_bytes(data[26:28], "little")].endswith(b".json")
    return data[:1000].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{") and layout.FORMAT.encode() in data[:1000]


def require_small(size: int) -> None:
    if size > layout.FILE_BYTES:
        raise BadArchive(f"it is larger than {layout.FILE_BYTES // MEGABYTE} MB", "Zip it, and import the zip.")


def in_proportion(zipped: int, unpacked: int) -> bool:
    return unpacked <= MEGABYTE + layout.SWELLING * zipped


def _only_entry(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    found = [e for e in archive.infolist() if e.filename.endswith(".json") and not e.filename.startswith("__MACOSX")]
    if len(found) != 1:
        raise BadArchive(f"the zip holds {len(found)} .json files, and should hold only {layout.NAME}")
    (entry,) = found
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadArchive("the zip has a password, or an unusual kind of compression")
    if entry.header_offset < 0:
        raise zipfile.BadZipFile
    # zipfile never reads past the size that an entry declares, so a zip that understates it fails its checksum.
    if entry.file_size > layout.UNPACKED_BYTES:
        raise BadArchive(f"it unpacks to more than {layout.UNPACKED_BYTES // MEGABYTE} MB")
    return entry


@contextmanager
def opened(data: bytes, *, uploaded: bool = False) -> Iterator[io.BufferedReader]:
    """A file that is not as it was `uploaded` may have been zipped here, so its size says nothing of its sender's."""
    if not is_zipped(data):
        yield io.BufferedReader(io.BytesIO(data))
        return
    if data.count(_ZIP_ENTRY) > _MOST_ENTRIES:
        raise BadArchive(f"the zip holds more than {_MOST_ENTRIES} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(entry := _only_entry(archive)) as stream:
            if uploaded and not in_proportion(len(data), entry.file_size):
                raise BadArchive(f"it unpacks to more than {layout.SWELLING} times its size")
            yield io.BufferedReader(stream)  # type: ignore[arg-type]
    except _BROKEN_ZIP:
        raise BadArchive("the zip is damaged or incomplete") from None


def compressed(data: bytes) -> bytes:
    if is_zipped(data):
        return data
    packed = Packed(layout.NAME, 0)
    packed.write(data)
    packed.close()
    return packed.zipped[1]
