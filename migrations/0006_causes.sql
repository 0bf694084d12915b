-- What an effect does later, such as a grab's damage, is a record of the kind `consequence`. Its entries name it here, and
-- stand only while it does. Earlier entries have no cause, so a correction leaves them to the DM.
ALTER TABLE entries ADD COLUMN cause INTEGER;
