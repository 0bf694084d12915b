-- What an effect does later, such as a grab's damage, is a record of the kind `consequence`. Its entries name it here, and
-- stand only while it does. Earlier entries have no cause, so a correction leaves them to the DM.
ALTER TABLE entries ADD COLUMN cause INTEGER;

-- An attack of release 1.0 named its fight only in its payload.
UPDATE actions SET fight_id = json_extract(payload, '$.fight_id')
WHERE kind = 'attack' AND fight_id IS NULL AND CASE WHEN json_valid(payload) THEN json_extract(payload, '$.fight_id') END;

-- Any number of foes can have left a fight. These find the few that bear on an action, and hold nothing that is in use.
CREATE INDEX left_seats_by_owner ON records (campaign_id, parent_id, json_extract(data, '$.who'))
WHERE kind = 'seat' AND listed = 0;
CREATE INDEX left_seats_by_turn ON records (
    campaign_id, parent_id, json_extract(data, '$.removed'),
    coalesce(json_extract(data, '$.group'), json_extract(data, '$.who'))
) WHERE kind = 'seat' AND listed = 0;
CREATE INDEX left_foes ON records (
    campaign_id, parent_id, coalesce(json_extract(data, '$.ally'), 0), json_extract(data, '$.fled'),
    coalesce(json_extract(data, '$.alias'), json_extract(data, '$.creature'))
) WHERE kind = 'foe' AND listed = 0;
CREATE INDEX fled_foes ON records (campaign_id, id) WHERE kind = 'foe' AND listed = 0 AND json_extract(data, '$.fled');
-- By the digits in which a name ends.
CREATE INDEX unlisted_names ON records (
    campaign_id, kind, parent_id,
    substr(json_extract(data, '$.name'), length(rtrim(json_extract(data, '$.name'), '0123456789')) + 1),
    json_extract(data, '$.name'), id
) WHERE listed = 0;
