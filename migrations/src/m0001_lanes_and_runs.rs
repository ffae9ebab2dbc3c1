//! Lanes, their runs and queued messages, and signed-in browsers. Times are milliseconds since 1970.

pub const SQL: &str = "
CREATE TABLE lanes (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    state         TEXT NOT NULL,
    kind          TEXT NOT NULL,
    tool          TEXT NOT NULL,
    title         TEXT NOT NULL,
    slug          TEXT NOT NULL,
    cwd           TEXT NOT NULL,
    repo          TEXT NOT NULL,
    git_dir       TEXT,
    branch        TEXT,
    base_branch   TEXT,
    base_commit   TEXT,
    pipeline      TEXT NOT NULL,
    stage         TEXT,
    stage_since   INTEGER,
    stage_millis  TEXT NOT NULL DEFAULT '{}',
    session_id    TEXT,
    unread        BOOLEAN NOT NULL DEFAULT FALSE,
    last_message  TEXT,
    created_at    INTEGER NOT NULL,
    removed_at    INTEGER
);
CREATE UNIQUE INDEX one_lane_per_directory ON lanes (cwd) WHERE state = 'active';

CREATE TABLE runs (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id          INTEGER NOT NULL REFERENCES lanes (id),
    tool             TEXT NOT NULL,
    status           TEXT NOT NULL,
    exit_code        INTEGER,
    session_id       TEXT,
    resumed          BOOLEAN NOT NULL,
    model            TEXT,
    effort           TEXT,
    permission_mode  TEXT,
    sandbox          TEXT,
    approval         TEXT,
    credential_hash  TEXT NOT NULL,
    turns_ended      INTEGER NOT NULL DEFAULT 0,
    started_at       INTEGER NOT NULL,
    ended_at         INTEGER,
    prompt           TEXT,
    last_screen      TEXT
);
CREATE INDEX runs_by_lane ON runs (lane_id, id);
CREATE INDEX runs_by_status ON runs (status);
CREATE UNIQUE INDEX one_live_run_per_lane ON runs (lane_id) WHERE status = 'running';

CREATE TABLE messages (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id   INTEGER NOT NULL REFERENCES lanes (id),
    position  INTEGER NOT NULL,
    state     TEXT NOT NULL,
    text      TEXT NOT NULL
);
CREATE INDEX messages_by_lane ON messages (lane_id, position, id);

CREATE TABLE browsers (
    id_hash     TEXT PRIMARY KEY NOT NULL,
    key_hash    TEXT NOT NULL,
    created_at  INTEGER NOT NULL
);
";
