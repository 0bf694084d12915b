"""Large databases, made by copying a campaign that was really played."""

import sqlite3
from contextlib import closing

from tests.loopback import payloads

_RECORD_IDS = 1000
"""More than a template campaign has records, so that each copy's serial numbers are its own."""


def multiply(template, target, campaigns, repeats, once=0):
    """The template's one campaign, `campaigns` times over, each with its rolls repeated `repeats` times.

    Rolls are written round by round across the campaigns, so each one's are scattered as years of play leave them.
    With `once`, the actions up to that number are not repeated, and every later change is, counter or not.
    """
    with closing(sqlite3.connect(template)) as source, closing(sqlite3.connect(target, isolation_level=None)) as db:
        source.backup(db)
        (actions,) = db.execute("SELECT max(number) FROM actions").fetchone()
        db.executescript(f"""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;
            CREATE TEMP TABLE r AS SELECT * FROM records;
            CREATE TEMP TABLE a AS SELECT * FROM actions ORDER BY number;
            CREATE TEMP TABLE e AS SELECT * FROM entries;
            CREATE TEMP TABLE s AS SELECT * FROM shares;
            CREATE TEMP TABLE c AS WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up LIMIT {campaigns})
                SELECT n, n * {_RECORD_IDS} AS shift FROM up;
            CREATE TEMP TABLE k AS WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up LIMIT {repeats})
                SELECT n * {actions} AS later FROM up;
            DELETE FROM shares; DELETE FROM entries; DELETE FROM actions; DELETE FROM records; DELETE FROM campaigns;
            DELETE FROM members;

            INSERT INTO campaigns SELECT n + 1, {payloads.guild_id(0)} + (n << 22), 1, NULL FROM c;
            INSERT INTO records SELECT serial + shift, n + 1, kind, parent_id, listed,
                json_set(data, '$.swings', json_extract(data, '$.swings') * {repeats}),
                origin, id, data_version, origin_version FROM c, r;
            INSERT INTO actions SELECT (number + later) * {campaigns} + n, n + 1, number + later, user_id, user_name,
                channel_id + (n << 22), at, kind, summary, reason, once_key, refers_to, voided_by, message_id,
                payload, version, visibility, fight_id
                FROM k CROSS JOIN a CROSS JOIN c WHERE later = 0 OR (kind = 'attack' AND number > {once});
            INSERT INTO entries SELECT n + 1, action + later, step, record_id, field, operation, value, follow_on,
                voided_by, version, cause
                FROM k CROSS JOIN e CROSS JOIN c WHERE later = 0 OR (action > {once} AND (operation OR {once}));
            INSERT INTO shares SELECT n + 1, character_id, action + later, attacks, hits, swings, dealt, taken,
                excess_dealt, excess_taken
                FROM k CROSS JOIN s CROSS JOIN c WHERE later = 0 OR (attacks AND action > {once});
            PRAGMA journal_mode = WAL;
        """)
        return db.execute("SELECT count(*) FROM actions WHERE kind = 'attack'").fetchone()[0]
