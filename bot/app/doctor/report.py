"""The environment and the `.env` file."""

import asyncio
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from pathlib import Path

import migrations
from bot.app.config import ENV_FILE, Config, settings_in_file, usable_config
from bot.app.doctor import application
from bot.app.doctor.findings import Finding, Verdict
from bot.errors import Fatal
from bot.store import backups, files
from bot.words import counted, tidy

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


def check_settings(config: Config, invalid: Mapping[str, str]) -> Iterator[Finding]:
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


# Yesterday's copy is the newest until the bot's first hourly look after midnight.
_COPY_MAY_LAG = timedelta(days=1)
_SPARE_BYTES = 10_000_000


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def _nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if os.path.lexists(place))


def _require_writable(path: Path) -> None:
    if not os.access(path, os.R_OK | os.W_OK):
        raise Fatal(f"This user cannot write to {path}. Give the bot's user the right to, or run this as that user.")


def _require_folder(folder: Path, *, room: int) -> None:
    """The bot creates a folder that is missing, so then it is the one above that matters."""
    existing = _nearest_existing(folder.absolute())
    if not existing.is_dir():
        raise Fatal(f"{existing} should be a folder, and is not. Move it, or change SEALEGS_DATABASE.")
    _require_writable(existing)
    if (free := shutil.disk_usage(existing).free) < room:
        raise Fatal(f"The disk of {existing} has {_megabytes(free)} free, and needs {_megabytes(room)}. Make room.")


def _database(path: Path) -> tuple[Verdict, str]:
    _require_folder(path.parent, room=_SPARE_BYTES)
    if path.is_dir():
        raise Fatal(f"{path} is a folder. Set SEALEGS_DATABASE to a file in it, such as {path / 'sealegs.db'}.")
    backups.require_not_emptied(path)
    for part in files.with_side_files(path):
        if part.exists():
            _require_writable(part)
    if not path.exists() or not path.stat().st_size or not (version := backups.examine(path)):
        backups.require_no_copies(path)
        return Verdict.OK, f"There is none yet. The first start creates {path.resolve()}."
    sound = f"{path.resolve()} is sound, at {_megabytes(path.stat().st_size)}."
    if version < (latest := len(migrations.scripts())):
        return Verdict.NOTE, f"{sound} The next start copies it, and upgrades it from format {version} to {latest}."
    return Verdict.OK, sound


def _require_recent(newest: Path, database: Path) -> None:
    """A copy's age is counted from the database's last change, because a stopped bot needs no new copies."""
    written = [part.stat() for part in (database, files.log_of(database)) if part.exists()]
    changed = datetime.fromtimestamp(max((stat.st_mtime for stat in written if stat.st_size), default=0), UTC).date()
    if changed - files.day_of(newest) > _COPY_MAY_LAG:
        raise Fatal(
            f"The newest copy is from {files.day_of(newest)}, but the database changed on {changed}. "
            'Start the bot, which makes one. If it is running, look in its log for "daily copy".'
        )


def _backups(database: Path) -> tuple[Verdict, str]:
    folder = files.folder_of(database)
    _require_folder(folder, room=database.stat().st_size if database.is_file() else 0)
    newest = files.newest_copy(database)
    if newest is None:
        return Verdict.OK, f"There are none yet. The running bot makes one each day, in {folder.resolve()}."
    try:
        backups.examine(newest)
    except files.Damaged as damage:
        raise Fatal(f"{damage.problem} Move it out of that folder, so that nobody relies on it.") from damage
    _require_recent(newest, database)
    count = counted(len(files.of(database)), "backup")
    return Verdict.OK, f"{folder.resolve()} holds {count}. The newest, {newest.name}, is sound."


def _finding(subject: str, examine: Callable[[Path], tuple[Verdict, str]], database: Path) -> Finding:
    try:
        with files.explaining(database, "check"):
            verdict, text = examine(database)
    except Fatal as problem:
        return Finding(Verdict.FAILED, subject, str(problem))
    return Finding(verdict, subject, text)


def check_storage(database: Path) -> Iterator[Finding]:
    found = _finding("Database", _database, database)
    yield found
    if not database.name:
        yield Finding(Verdict.SKIPPED, "Backups", "They are named after the database's file.")
        return
    backed_up = _finding("Backups", _backups, database)
    if backed_up.text == found.text:
        yield Finding(Verdict.SKIPPED, "Backups", "They go in the same folder as the database.")
    else:
        yield backed_up


# Hiding a placeholder such as "token" would only garble the advice.
_SHORTEST_SECRET = 20


class _Report:
    def __init__(self, token: str) -> None:
        self._token = token
        self.verdicts: Counter[Verdict] = Counter()

    def add(self, finding: Finding) -> None:
        self.verdicts[finding.verdict] += 1
        text = finding.text
        if len(self._token) >= _SHORTEST_SECRET:
            text = text.replace(self._token, "[token]")
        # Other people name the servers, so nothing may reach the terminal as a control character.
        print(f"{finding.verdict:<4}  {finding.subject:<11}  {tidy(text)}", flush=True)


def run_doctor() -> bool:
    """Returns whether nothing failed."""
    config, invalid = usable_config()
    report = _Report(config.token)
    for finding in check_settings(config, invalid):
        report.add(finding)
    for finding in check_storage(config.database):
        report.add(finding)
    asyncio.run(application.check(config, report.add, place_known="SEALEGS_GUILD_ID" not in invalid))
    if failed := report.verdicts[Verdict.FAILED]:
        print(f"\n{counted(failed, 'check')} failed. Mend from the top, and run this again.")
    else:
        print("\nNothing is wrong.")
    return not failed
