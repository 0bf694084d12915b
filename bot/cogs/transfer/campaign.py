"""Moving a whole campaign out and in."""

from dataclasses import dataclass

from bot.cogs.characters import sheets
from bot.cogs.fight import turns
from bot.cogs.fight.turns import TurnCall
from bot.cogs.transfer.sheets import columns
from bot.combat.records.fights import Fight
from bot.errors import Refusal
from bot.store.actions import KEPT_DM, ActionKind, Caller
from bot.store.archive import importing, layout, writing
from bot.store.archive.reading import Packed, in_proportion
from bot.table import journal, people, permissions, roster
from bot.table.table import Table
from bot.ui import cards
from bot.ui.reply import MOST_BUTTONS, Button, Reply, custom_id
from bot.ui.text import escape
from bot.words import clip, counted, listed

APPLY_CAMPAIGN_BUTTON = "move"
RESUME_FIGHT_BUTTON = "resume"

File = tuple[str, bytes]


@dataclass(frozen=True)
class Export:
    messages: list[list[File]]
    """The files, in groups that each fit one upload."""
    left_out: dict[str, int]
    """The size of each file that is too large even when zipped."""
    upload_limit: int
    importable: bool
    """Whether campaign.json is within the limits of an import."""


@dataclass(frozen=True)
class Arrival:
    campaign_id: int
    characters: int
    actions: int
    kept_dm_as: int | None
    """The number of the action that kept this campaign's DM, where the file named another."""
    call: TurnCall | None
    """For the fight that came to this channel."""
    waiting: list[Fight]


@dataclass(frozen=True)
class ArchivePreview:
    draft_id: int
    characters: list[str]
    fights: int
    encounters: int
    actions: int
    reason_given: bool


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
        party.write(columns.write_party(sheets.cells(table, character) for character in table.characters))
        history.write(columns.HEADER)
        for piece in writer.pieces(lambda page: history.write(columns.write_actions(page))):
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


GONE = (
    "That import has already been applied, or its preview was dropped by a newer one or by the /forget of someone "
    "in it. /party shows what is here. If the campaign is missing, upload the file again."
)


def require_room(table: Table) -> Caller:
    if not table.campaign.id and table.caller.posted_by is not None:
        raise Refusal(GONE)
    permissions.require_dm(table, "import")
    if not importing.is_empty(table.campaign):
        raise Refusal(
            "A whole campaign can only be imported into an empty one, and this one has had characters, fights or "
            "prepared foes. Someone with Manage Server can start another with /campaign new. "
            "To add only the characters, import party.csv."
        )
    return table.caller


def _keep_dm(empty: Table, arrived: Table) -> int | None:
    """A file must never decide who is DM."""
    ours = {"dm_role": empty.setup.dm_role, "dm_user": empty.setup.dm_user}
    if all(getattr(arrived.setup, name) == value for name, value in ours.items()):
        return None
    arrived.setup_to_change().update(ours)
    known = {who: name for who in ours.values() if who and (name := people.name_of(empty, who))}
    arrived.campaign.members.remember(known)
    people.remember(arrived)
    arrived.once_key = f"{KEPT_DM}{arrived.action_number}"
    action = journal.log(arrived, ActionKind.SETUP, "Setup: the campaign keeps the DM that it had before the import")
    arrived.history.append(action, {})
    arrived.ledger.save(action.number)
    return action.number


def take_over(table: Table, incoming_id: int) -> Arrival:
    """The one step in which an import becomes visible. Much may have happened while its rows were written."""
    require_room(table)
    arrived = Table(importing.take_over(table.campaign, incoming_id), table.caller, table.dice)
    actions = arrived.history.last_number()
    kept_dm_as = _keep_dm(table, arrived)
    call = turns.call(arrived, arrived.fight) if arrived.fight else None
    waiting = [fight for fight in arrived.fights if fight.waiting]
    return Arrival(incoming_id, len(arrived.characters), actions, kept_dm_as, call, waiting)


def resume_fight(table: Table, fight_id: int) -> Reply:
    permissions.require_dm(table, "bring a fight here")
    fight = roster.running_fight(table, fight_id)
    if not fight.waiting:
        raise Refusal("That fight has already been brought here.")
    if any(other.channel_id == table.caller.channel_id for other in table.fights):
        raise Refusal("A fight is already running in this channel. Finish it with /fight end, and press this again.")
    fight.channel_id = table.caller.channel_id
    table.resumed.append(fight)
    return cards.done(journal.log(table, ActionKind.FIGHT, f"{fight.name or 'A fight'} goes on in round {fight.round}"))


LISTS = ("weapons ", "spells ")
_LARGEST_UPLOAD = 24_000_000
"""About what one request can carry, however boosted the server is."""


def _megabytes(size: int) -> str:
    return f"{size / 1_000_000:.2f} MB"


def export_card(view: Export) -> list[Reply]:
    lines = [
        "`campaign.json` holds everything. To move the campaign, give it to /dm import in an empty one, zipped or not.",
        "/dm import also reads `party.csv` back, but that does not carry the settings, so penalties may differ.",
        "Keep `history.csv` and `campaign.json` from the players, as they hold hidden numbers.",
    ]
    for name, size in view.left_out.items():
        limit = _megabytes(view.upload_limit)
        lines.append(f"⚠️ `{name}` is left out: it takes {_megabytes(size)}, and one upload can be {limit} here.")
    if not view.importable:
        lines.append("⚠️ This campaign is larger than /dm import accepts.")
    if view.left_out and view.upload_limit < _LARGEST_UPLOAD:
        lines.append("A boosted server allows larger uploads, so export again if this one is boosted.")
    if view.left_out or not view.importable:
        lines.append("To keep or move all of it, ask whoever hosts the bot for a backup of its database.")
    first, *others = view.messages
    return [Reply(lines=lines, files=first), *(Reply(lines=["The export goes on."], files=files) for files in others)]


def archive_preview(view: ArchivePreview) -> Reply:
    party = f": {escape(listed(view.characters, 30))}" if view.characters else ""
    lines = [
        f"{counted(len(view.characters), 'character')}{party}.",
        f"{counted(view.actions, 'line')} of history, {counted(view.fights, 'running fight')} "
        f"and {counted(view.encounters, 'prepared encounter')}.",
        "Its settings, clock, effects, creatures and history replace this campaign's. Who is DM here does not change.",
    ]
    if view.fights:
        lines.append("The first running fight comes to this channel.")
    if view.reason_given:
        lines.append("⚠️ The reason is not kept, since a campaign arrives with its own history.")
    return Reply(
        "This import brings in a whole campaign",
        lines,
        footer="Nothing is changed until you press Apply",
        buttons=[Button("Apply", custom_id(APPLY_CAMPAIGN_BUTTON, view.draft_id), "primary")],
    )


def arrived(view: Arrival) -> Reply:
    lines = [
        f"It has {counted(view.characters, 'character')}, and its history goes up to #{view.actions}.",
        "To have an old roll explained, give /history its number.",
    ]
    if view.kept_dm_as:
        lines.append(f"The file had another DM setting. This campaign keeps its own, as #{view.kept_dm_as}.")
    if view.waiting:
        lines.append("Other fights are waiting. Once this channel's has ended, press one to go on with it here.")
    buttons = [
        Button(
            clip(f"Resume {fight.name or 'fight'} #{fight.started_by}", 80), custom_id(RESUME_FIGHT_BUTTON, fight.id)
        )
        for fight in view.waiting[:MOST_BUTTONS]
    ]
    return Reply("The campaign is imported", lines, buttons=buttons)
