"""Moving a campaign out."""

from bot.game import permissions
from bot.game.characters import sheets
from bot.game.table import Table
from bot.models.archives import Export, File
from bot.spreadsheets import history_csv, party_csv
from bot.store.archive import layout, writing
from bot.store.archive.packing import Packed, in_proportion

PLAIN_BYTES = 10 * 2**20
"""More than this is zipped, whatever the caller may upload."""
MESSAGE_BYTES = 25_000_000
"""Discord takes 25 MiB in one request, even where it reports a higher limit for a file. The rest is for the text."""


def _size(files: list[File]) -> int:
    return sum(len(data) for _, data in files)


def _fitted(files: list[Packed], limit: int) -> tuple[list[list[File]], dict[str, int]]:
    """Zips the largest until they are small together. If they do not fit one message, they go in several."""
    forms = {file.name: file.plainest for file in files}
    for file in sorted(files, key=lambda file: -file.size):
        together = _size(list(forms.values())) <= min(limit, PLAIN_BYTES)
        # /dm import cannot read a zipped party.csv.
        if not together and file.name != "party.csv":
            forms[file.name] = file.zipped
    messages: list[list[File]] = [[]]
    left_out = {}
    for name, form in forms.items():
        if _size([form]) > limit:
            left_out[name] = _size([form])
        elif _size([*messages[-1], form]) > limit:
            messages.append([form])
        else:
            messages[-1].append(form)
    return messages, left_out


def export(table: Table, upload_limit: int) -> Export:
    """A long read, so all three files show the campaign at the same moment."""
    permissions.require_dm(table, "export")
    upload_limit = min(upload_limit, MESSAGE_BYTES)
    most_plain = min(upload_limit, PLAIN_BYTES)
    files = party, history, whole = [Packed(name, most_plain) for name in ("party.csv", "history.csv", layout.NAME)]
    writer = writing.Writer(table.campaign)
    try:
        party.write(party_csv.write_party(sheets.cells(table, character) for character in table.characters))
        history.write(history_csv.HEADER)
        for piece in writer.pieces(lambda page: history.write(history_csv.write_actions(page))):
            whole.write(piece)
    finally:
        for file in files:
            file.close()
    importable = (
        whole.size <= layout.UNPACKED_BYTES
        and _size([whole.zipped]) <= layout.FILE_BYTES
        and in_proportion(_size([whole.zipped]), whole.size)
        and sum(writer.rows.values()) <= layout.ROWS
        and writer.rows["records"] <= layout.RECORDS
    )
    return Export(*_fitted(files, upload_limit), upload_limit, importable)
