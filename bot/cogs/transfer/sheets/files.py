"""From an uploaded file to text."""

from contextlib import suppress

from bot import limits
from bot.errors import Refusal

_SAVE_AS_CSV = "In your spreadsheet choose Save As or Download, pick CSV, and import that file."
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FILES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "a Rich Text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<?xml": "XML",
    b"<!DOCTYPE html": "a web page",
    b"<html": "a web page",
}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def require_small(size: int) -> None:
    if size > limits.IMPORT_BYTES:
        raise Refusal(f"An import is at most {limits.IMPORT_BYTES // 1000} kB, and that file is {size // 1000} kB.")


def decode(data: bytes) -> str:
    require_small(len(data))
    if data.startswith(_ZIP):
        # Only a worker needs openpyxl, which takes time and memory to load.
        from bot.cogs.transfer.sheets import workbooks

        return workbooks.party_text(data)
    if data.startswith(_OLD_OFFICE):
        raise Refusal(f"That file is an .xls workbook, or one with a password. {_SAVE_AS_CSV}")
    if what := next((what for start, what in _OTHER_FILES.items() if data.startswith(start)), None):
        raise Refusal(f"That file is {what}, not a spreadsheet. {_SAVE_AS_CSV}")
    # Most hosts never import a file, and need not spend memory on chardet.
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.IMPORT_BYTES)["encoding"]
    with suppress(UnicodeError):
        if encoding and "\0" not in (text := data.decode(encoding)):
            return text
    raise Refusal(f"That file is not text that can be read. {_SAVE_AS_CSV}")
