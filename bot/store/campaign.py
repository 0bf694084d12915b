"""One campaign's view of the database. Every query below here is scoped by its id."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from bot.models.actions import Draft
from bot.store.history import History
from bot.store.ledger import Ledger

_DRAFTS_KEPT = 5


class Campaign:
    def __init__(self, db: sqlite3.Connection, campaign_id: int) -> None:
        self._db = db
        self.id = campaign_id
        self.ledger = Ledger(db, campaign_id)
        self.history = History(db, campaign_id)

    @classmethod
    def of(cls, db: sqlite3.Connection, guild_id: int, *, create: bool = False) -> "Campaign":
        """A server that has stored nothing reads as campaign 0, which is empty."""
        query = "SELECT id FROM campaigns WHERE guild_id = ?"
        row = db.execute(query, (guild_id,)).fetchone()
        if row is None and create:
            return cls(db, db.execute("INSERT INTO campaigns (guild_id) VALUES (?)", (guild_id,)).lastrowid or 0)
        return cls(db, row[0] if row else 0)

    @contextmanager
    def rehearsal(self) -> Iterator["Campaign"]:
        """A view to try changes on. None of them is kept."""
        self._db.execute("SAVEPOINT rehearsal")
        yield Campaign(self._db, self.id)
        # On an error the whole job is rolled back, so there is nothing to do here.
        self._db.execute("ROLLBACK TO rehearsal")

    def erase(self) -> None:
        self._db.execute("DELETE FROM campaigns WHERE id = ?", (self.id,))

    def tracker(self, fight_id: int) -> tuple[int, int] | None:
        """The channel and message that show a fight."""
        query = "SELECT channel_id, message_id FROM trackers WHERE campaign_id = ? AND fight_id = ?"
        row: tuple[int, int] | None = self._db.execute(query, (self.id, fight_id)).fetchone()
        return row

    def save_tracker(self, fight_id: int, channel_id: int, message_id: int) -> None:
        self._db.execute("REPLACE INTO trackers VALUES (?, ?, ?, ?)", (self.id, fight_id, channel_id, message_id))

    def draft(self, draft_id: int) -> Draft | None:
        query = "SELECT text, reason, shown FROM drafts WHERE campaign_id = ? AND id = ?"
        row = self._db.execute(query, (self.id, draft_id)).fetchone()
        return Draft(*row) if row else None

    def save_draft(self, draft_id: int, draft: Draft) -> None:
        self._db.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", (self.id, draft_id, *draft))
        self._db.execute(
            """DELETE FROM drafts WHERE campaign_id = :campaign AND id NOT IN
               (SELECT id FROM drafts WHERE campaign_id = :campaign ORDER BY id DESC LIMIT :kept)""",
            {"campaign": self.id, "kept": _DRAFTS_KEPT},
        )
