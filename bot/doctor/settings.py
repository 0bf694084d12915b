"""The environment and the `.env` file."""

import os
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from bot.config import ENV_FILE, Config, settings_in_file
from bot.doctor.findings import Finding, Verdict
from bot.errors import Fatal

_SUBJECT = "Settings"
_KNOWN = [name.upper() for name in Config.model_fields]


def _written() -> dict[str, str]:
    try:
        return settings_in_file()
    except Fatal:
        # It is among the invalid settings already.
        return {}


def _problems(invalid: Mapping[str, str], written: Mapping[str, str]) -> Iterator[str]:
    for name, problem in invalid.items():
        yield f"{problem} Correct it, or leave it empty." if name in _KNOWN else problem
    for name in sorted({*written, *(name.upper() for name in os.environ)}.difference(_KNOWN)):
        # Any other name may be another program's, or a token on a line of its own, and is never printed.
        if name.startswith("SEALEGS_"):
            meant = get_close_matches(name, _KNOWN, n=1, cutoff=0.75)
            mend = f"Did you mean {meant[0]}?" if meant else "Remove it; .env.example lists the settings."
            yield f"{name} is not a setting, so it does nothing. {mend}"
    # Windows keeps its rights elsewhere than in these bits.
    if "DISCORD_TOKEN" in written and os.name == "posix" and ENV_FILE.stat().st_mode & 0o044:
        yield f"Other users of this machine can read the token in {ENV_FILE}. Run: chmod 600 {ENV_FILE}"
    # Notepad adds the ending, and Explorer hides it.
    if Path(f"{ENV_FILE}.txt").is_file() and not ENV_FILE.is_file():
        yield f"{ENV_FILE}.txt is not read. Rename it to {ENV_FILE}, with no ending."


def check(config: Config, invalid: Mapping[str, str]) -> Iterator[Finding]:
    written = _written()
    problems = list(_problems(invalid, written))
    for problem in problems:
        yield Finding(Verdict.FAILED, _SUBJECT, problem)
    if not problems:
        source = f"Read {ENV_FILE.resolve()}." if ENV_FILE.is_file() else f"There is no {ENV_FILE} in {Path.cwd()}."
        place = f"server {config.sealegs_guild_id} only" if config.sealegs_guild_id else "every server"
        yield Finding(Verdict.OK, _SUBJECT, f"{source} Commands are for {place}.")
    for name in _KNOWN:
        if name in written and os.environ.get(name, "") not in ("", written[name]):
            text = f"{name} is also set in the environment, which wins. Unset it there to use the one in {ENV_FILE}."
            yield Finding(Verdict.NOTE, _SUBJECT, text)
