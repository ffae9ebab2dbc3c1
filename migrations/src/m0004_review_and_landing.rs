//! Checkpoints, landings, reviews, trusted settings, and each lane's ports.

pub const SQL: &str = "
ALTER TABLE lanes ADD COLUMN port INTEGER;
ALTER TABLE lanes ADD COLUMN warning TEXT;

CREATE TABLE checkpoints (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id     INTEGER NOT NULL REFERENCES lanes (id),
    kind        TEXT NOT NULL,
    commit_id   TEXT NOT NULL,
    bytes       INTEGER NOT NULL,
    skipped     INTEGER NOT NULL,
    created_at  INTEGER NOT NULL
);
CREATE INDEX checkpoints_by_lane ON checkpoints (lane_id, id);

CREATE TABLE landings (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id      INTEGER NOT NULL REFERENCES lanes (id),
    base_before  TEXT NOT NULL,
    base_after   TEXT NOT NULL,
    lane_before  TEXT NOT NULL,
    lane_after   TEXT NOT NULL,
    is_done      BOOLEAN NOT NULL,
    created_at   INTEGER NOT NULL
);
CREATE INDEX landings_by_lane ON landings (lane_id, id);

CREATE TABLE comments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id     INTEGER NOT NULL REFERENCES lanes (id),
    path        TEXT NOT NULL,
    line        INTEGER,
    is_removed  BOOLEAN NOT NULL,
    quote       TEXT NOT NULL,
    text        TEXT NOT NULL,
    reviewer    TEXT
);

CREATE TABLE viewed_files (
    lane_id  INTEGER NOT NULL REFERENCES lanes (id),
    path     TEXT NOT NULL,
    blob     TEXT NOT NULL,
    PRIMARY KEY (lane_id, path)
);

CREATE TABLE trusted_settings (
    repo  TEXT PRIMARY KEY NOT NULL,
    text  TEXT NOT NULL
);
";
