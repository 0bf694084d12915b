"""The display names of the people and roles that a campaign may have to name."""

import sqlite3
from collections.abc import Mapping


class Members:
    def __init__(self, db: sqlite3.Connection, campaign_id: int) -> None:
        self._db = db
        self._campaign = campaign_id

    def remember(self, names: Mapping[int, str]) -> None:
        self._db.executemany("REPLACE INTO members VALUES (?, ?, ?)", [(self._campaign, *row) for row in names.items()])

    def name_of(self, user_id: int) -> str | None:
        query = "SELECT name FROM members WHERE campaign_id = ? AND user_id = ?"
        row = self._db.execute(query, (self._campaign, user_id)).fetchone()
        return str(row[0]) if row else None

    def names(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT user_id, name FROM members WHERE campaign_id = ?", (self._campaign,)))

    def who_have_acted(self) -> set[int]:
        """It reads the whole history, so it belongs in a long read."""
        query = "SELECT DISTINCT user_id FROM actions WHERE campaign_id = ?"
        return {row[0] for row in self._db.execute(query, (self._campaign,))}
