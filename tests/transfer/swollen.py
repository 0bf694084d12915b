"""Small zips that hold far more than any export of their size. Each is made from a real campaign.json."""

import io
import json
import random
import zipfile

from bot.store.archive import layout


def _zipped(campaign, changes, count, padding=0):
    """The campaign with `count` more actions. Padding is noise in a second file, which hides how well it packs."""
    last = campaign["actions"][-1]
    plain = {"kind": "swings", "refers_to": None, "voided_by": None, "payload": None, "entries": [], "shares": []}
    rest = {key: value for key, value in (last | plain | changes).items() if key != "number"}
    row = json.dumps(rest, separators=(",", ":")).encode()[1:]
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(layout.NAME, "w") as entry:
            entry.write(json.dumps(campaign).encode().removesuffix(b"]}"))
            for number in range(last["number"] + 1, last["number"] + 1 + count):
                entry.write(b',{"number":%d,' % number + row)
            entry.write(b"]}")
        archive.writestr("noise", random.Random(0).randbytes(padding))
    return data.getvalue()


def long_summaries(campaign, count=10, padding=0):
    return _zipped(campaign, {"summary": "a" * 2_900_000}, count, padding)


def many_entries(campaign, count=160, each=35_000, padding=0):
    who = next(row["now"]["id"] for row in campaign["records"] if row["kind"] == "character")
    entry = {"record": who, "field": "swings", "operation": 1, "value": 0, "voided_by": None}
    return _zipped(campaign, {"entries": [entry] * each}, count, padding)
