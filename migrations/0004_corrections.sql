-- Every server waits for a correction, so it must find what it needs without reading a whole history. Neither index
-- holds anything that a plain attack writes.

-- Undos, redos and fixes.
CREATE INDEX corrections ON actions (campaign_id, number) WHERE refers_to IS NOT NULL;

-- All changes but habits and gains. bot/store/entries.py must spell each of these conditions in the same way.
CREATE INDEX rare_entries ON entries (campaign_id, record_id, action, step)
    WHERE field != 'last_aim' AND field != 'last_attacker' AND field != 'wielded'
    AND NOT (operation = 1 AND value GLOB '[0-9]*'
             AND (field = 'swings' OR field = 'wounds' OR field = 'clock' OR field = 'sparred'));
