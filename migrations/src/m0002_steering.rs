//! Detected stages, images in messages, and notifications.

pub const SQL: &str = "
ALTER TABLE lanes ADD COLUMN stage_detected BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE lanes ADD COLUMN declared_stage TEXT;
ALTER TABLE lanes ADD COLUMN declared_at INTEGER;
UPDATE lanes SET declared_stage = stage, declared_at = stage_since;

ALTER TABLE runs ADD COLUMN alerted_turns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN alerted_request TEXT;
UPDATE runs SET alerted_turns = turns_ended;

ALTER TABLE messages ADD COLUMN images TEXT NOT NULL DEFAULT '';

CREATE TABLE push_subscriptions (
    endpoint    TEXT PRIMARY KEY NOT NULL,
    browser     TEXT REFERENCES browsers (id_hash) ON DELETE CASCADE,
    public_key  TEXT NOT NULL,
    auth        TEXT NOT NULL,
    language    TEXT NOT NULL
);
";
