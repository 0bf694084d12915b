"""A file past a limit is refused by a process that has little memory and little time."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bot.store.archive import layout

HEADING = b'{"format":"sealegs-campaign","version":1,\n"members":[\n'
MEGABYTE = b" " * layout.MEGABYTE
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from bot.errors import Refusal
from bot.store.archive import checking
try:
    checking.check(open(sys.argv[1], "rb").read())
except Refusal as refusal:
    print(refusal)
"""
FILES = {
    "larger than 25 MB": (zipfile.ZIP_STORED, [MEGABYTE] * 26),
    "unpacks to more than 500 MB": (zipfile.ZIP_DEFLATED, [MEGABYTE] * 501),
    "more than 400,000 rows": (zipfile.ZIP_STORED, [HEADING, b'{"user_id":1,"name":"A"},\n' * 400_100]),
    "nested more than 200": (zipfile.ZIP_DEFLATED, [HEADING, b"[" * 1_000_000]),
    "rows is larger than 6 MB": (zipfile.ZIP_STORED, [HEADING, *[MEGABYTE] * 20]),
}


@pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's limits")
@pytest.mark.parametrize("cause", FILES)
def test_it_is_refused_under_caps(cause, tmp_path):
    method, pieces = FILES[cause]
    path = tmp_path / "campaign.json.zip"
    with zipfile.ZipFile(path, "w", method, compresslevel=1) as archive, archive.open(layout.NAME, "w") as entry:
        entry.writelines(pieces)
    command = [sys.executable, "-c", CAPPED, path]
    result = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], check=False)
    assert cause in result.stdout, result.stderr
