"""Removing one person's id and display name from a campaign. Their characters and rolls stay."""

import json
import re
import sqlite3

from bot.store.archive import packing
from bot.store.archive.layout import MEGABYTE, BadArchive
from bot.store.members import Members

NOBODY = "Someone"
ACTIONS_IN_A_STEP = 1000

# Each stored field that holds a user's id, by the kind of its record, with what takes the id's place.
USER_FIELDS = {
    ("character", "player"): None,
    ("character", "lent_to"): None,
    ("player", "user_id"): 0,
    ("fight", "dm_id"): 0,
    ("setup", "dm_user"): None,
}


def from_records(db: sqlite3.Connection, campaign_id: int, user_id: int) -> None:
    for (kind, field), blank in USER_FIELDS.items():
        for column in ("data", "origin"):
            db.execute(
                f"""UPDATE records SET {column} = json_set({column}, :path, :blank)
                    WHERE campaign_id = :campaign AND kind = :kind AND json_extract({column}, :path) = :user""",
                {"campaign": campaign_id, "kind": kind, "path": f"$.{field}", "blank": blank, "user": user_id},
            )
    db.execute("DELETE FROM members WHERE campaign_id = ? AND user_id = ?", (campaign_id, user_id))


def from_drafts(db: sqlite3.Connection, campaign_id: int, user_id: int, user_name: str) -> None:
    """Drops each preview or question that has their id, their present name or the one that the campaign remembers."""
    called = filter(None, (str(user_id), user_name, Members(db, campaign_id).name_of(user_id)))
    naming = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, called))})(?!\w)", re.IGNORECASE)
    query = "SELECT id, text, reason, shown FROM drafts WHERE campaign_id = ? AND id > 0"
    for draft_id, *texts in db.execute(query, (campaign_id,)).fetchall():
        if any(naming.search(text) for text in texts if text):
            db.execute("DELETE FROM drafts WHERE campaign_id = ? AND id = ?", (campaign_id, draft_id))


def previewed_file(db: sqlite3.Connection, campaign_id: int) -> bytes:
    """The whole campaign that awaits Apply, or nothing."""
    query = "SELECT text FROM drafts WHERE campaign_id = ? AND id < 0 ORDER BY id DESC"
    return b"".join(piece for (piece,) in db.execute(query, (campaign_id,)))


def may_be_in_file(data: bytes, user_id: int) -> bool:
    """A campaign's file has the id of everyone that it names. One that was only partly stored cannot be checked."""
    wanted, text = str(user_id).encode(), b""
    try:
        with packing.opened(data) as stream:
            while wanted not in text and (more := stream.read(MEGABYTE)):
                text = text[-len(wanted) :] + more
    except BadArchive:
        return True
    return wanted in text


def drop_previewed_file(db: sqlite3.Connection, campaign_id: int) -> None:
    db.execute("DELETE FROM drafts WHERE campaign_id = ? AND id < 0", (campaign_id,))


def _without(text: str, user_id: int) -> str:
    return re.sub(rf"<@!?{user_id}>", NOBODY.lower(), text)


def from_actions(
    db: sqlite3.Connection, campaign_id: int, user_id: int, first: int, reworded: dict[int, tuple[str, str]]
) -> int | None:
    """One step, from the action numbered `first`. Returns where the next begins, or None after the last.

    A step counts rows, since an imported history can skip any number of numbers. `reworded` gathers summaries, since
    an undo or a redo quotes one.
    """
    query = "SELECT number FROM actions WHERE campaign_id = ? AND number >= ? ORDER BY number LIMIT ?"
    numbers: list[int] = [row[0] for row in db.execute(query, (campaign_id, first, ACTIONS_IN_A_STEP))]
    if not numbers:
        return None
    end = numbers[-1] + 1
    span = {"campaign": campaign_id, "first": first, "end": end, "user": user_id}
    its_entries = "campaign_id = :campaign AND action >= :first AND action < :end AND value = CAST(:user AS TEXT)"
    loans = {
        row[0] for row in db.execute(f"SELECT action FROM entries WHERE {its_entries} AND field = 'lent_to'", span)
    }
    for (_, field), blank in USER_FIELDS.items():
        query = f"UPDATE entries SET value = :blank WHERE {its_entries} AND field = :field"
        db.execute(query, span | {"blank": json.dumps(blank), "field": field})
    in_span = "campaign_id = :campaign AND number >= :first AND number < :end"
    query = f"""SELECT number, kind, user_id, user_name, refers_to, summary, reason
                FROM actions WHERE {in_span} ORDER BY number"""
    for number, kind, author, name, refers_to, summary, reason in db.execute(query, span).fetchall():
        new = summary.replace(*reworded[refers_to]) if refers_to in reworded else summary
        if number in loans:
            new = re.sub(r" is lent to .*", f" is lent to {NOBODY.lower()}", new)
        if kind == "character" and author == user_id and new.startswith(f"{name} now plays "):
            new = NOBODY + new.removeprefix(name)
        if new != summary:
            reworded[number] = (summary, new)
        new, new_reason = _without(new, user_id), reason and _without(reason, user_id)
        if (new, new_reason) != (summary, reason):
            update = "UPDATE actions SET summary = ?, reason = ? WHERE campaign_id = ? AND number = ?"
            db.execute(update, (new, new_reason, campaign_id, number))
    db.execute(
        f"UPDATE actions SET user_id = 0, user_name = :nobody WHERE {in_span} AND user_id = :user",
        span | {"nobody": NOBODY},
    )
    return end if len(numbers) == ACTIONS_IN_A_STEP else None
