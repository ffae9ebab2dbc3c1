//! What gates have found, each lane's autopilot, and how lanes are linked by a race or a hand-off.

pub const SQL: &str = "
ALTER TABLE lanes ADD COLUMN race_id INTEGER;
ALTER TABLE lanes ADD COLUMN handed_from INTEGER;
ALTER TABLE lanes ADD COLUMN continue_at INTEGER;

CREATE TABLE evidence (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id     INTEGER NOT NULL REFERENCES lanes (id),
    subject     TEXT NOT NULL,
    version     TEXT NOT NULL,
    passed      BOOLEAN NOT NULL,
    problem     TEXT,
    started_at  INTEGER NOT NULL,
    ended_at    INTEGER NOT NULL,
    log         TEXT NOT NULL
);
CREATE INDEX evidence_by_lane ON evidence (lane_id, subject, id);

CREATE TABLE overrides (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id     INTEGER NOT NULL REFERENCES lanes (id),
    stages      TEXT NOT NULL,
    commit_id   TEXT NOT NULL,
    created_at  INTEGER NOT NULL
);

CREATE TABLE autopilots (
    lane_id       INTEGER PRIMARY KEY REFERENCES lanes (id),
    phase         TEXT NOT NULL,
    call          TEXT,
    stage         TEXT,
    problem       TEXT,
    cost_limit    REAL NOT NULL,
    cost_before   REAL NOT NULL,
    retries       TEXT NOT NULL,
    sent_version  TEXT,
    message_id    INTEGER
);
";
