-- Damage beyond the hit points that its victim had left earns no experience. Earlier rolls did not note it, so they
-- keep the experience that was announced for them.
ALTER TABLE shares ADD COLUMN excess_dealt INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN excess_taken INTEGER NOT NULL DEFAULT 0;
