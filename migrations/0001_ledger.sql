-- "SeaL", so that another program's database is never mistaken for ours.
PRAGMA application_id = 1399152972;

CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- AUTOINCREMENT here and in records: buttons carry these ids, and must not find
-- something new under an old id after /dm erase.
CREATE TABLE campaigns (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL UNIQUE
);

-- The present state: settings, characters with their swings, fights, foes, effects.
-- `data` is the JSON of a class in bot/models/records.py, and is always what
-- replaying the standing entries over `origin` would give.
CREATE TABLE records (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    kind        TEXT    NOT NULL,
    parent_id   INTEGER NOT NULL,
    listed      INTEGER NOT NULL,
    data        TEXT    NOT NULL,
    origin      TEXT    NOT NULL
);
CREATE INDEX records_by_kind ON records (campaign_id, kind, parent_id, listed);

CREATE TABLE actions (
    -- Discord's id for the interaction: as the key, it makes a redelivery do nothing.
    interaction_id INTEGER PRIMARY KEY,
    campaign_id    INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number         INTEGER NOT NULL,
    user_id        INTEGER NOT NULL,
    user_name      TEXT    NOT NULL,
    channel_id     INTEGER NOT NULL,
    at             INTEGER NOT NULL,
    kind           TEXT    NOT NULL,
    summary        TEXT    NOT NULL,
    reason         TEXT,
    once_key       TEXT,
    refers_to      INTEGER,
    voided_by      INTEGER,
    message_id     INTEGER,
    roll           TEXT,
    UNIQUE (campaign_id, number)
);
CREATE UNIQUE INDEX actions_once ON actions (campaign_id, once_key)
    WHERE once_key IS NOT NULL AND voided_by IS NULL;

-- What each action changed: a JSON value for a field, or a difference to add to it.
CREATE TABLE entries (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    action      INTEGER NOT NULL,
    record_id   INTEGER NOT NULL,
    field       TEXT    NOT NULL,
    adds        INTEGER NOT NULL,
    value       TEXT    NOT NULL,
    void        INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (campaign_id, action, record_id, field)
) WITHOUT ROWID;

-- Each character's part in an action, so that their history is found without a scan.
CREATE TABLE shares (
    campaign_id  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    character_id INTEGER NOT NULL,
    action       INTEGER NOT NULL,
    attacks      INTEGER NOT NULL,
    hits         INTEGER NOT NULL,
    swings       INTEGER NOT NULL,
    dealt        INTEGER NOT NULL,
    taken        INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, character_id, action)
) WITHOUT ROWID;

CREATE TABLE trackers (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    fight_id    INTEGER NOT NULL,
    channel_id  INTEGER NOT NULL,
    message_id  INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, fight_id)
) WITHOUT ROWID;

-- Imports that were previewed and await Apply.
CREATE TABLE drafts (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    id          INTEGER NOT NULL,
    text        TEXT    NOT NULL,
    reason      TEXT,
    shown       TEXT    NOT NULL,
    PRIMARY KEY (campaign_id, id)
);
