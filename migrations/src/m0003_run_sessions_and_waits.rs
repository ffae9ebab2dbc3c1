//! Every session that a run has been in, which its cost is found by; and how long agents waited for the user.

pub const SQL: &str = "
CREATE TABLE run_sessions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id  TEXT NOT NULL,
    run_id      INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    UNIQUE (session_id, run_id)
);
INSERT INTO run_sessions (session_id, run_id) SELECT session_id, id FROM runs WHERE session_id IS NOT NULL;

CREATE TABLE waits (
    since    INTEGER NOT NULL,
    lane_id  INTEGER NOT NULL REFERENCES lanes (id),
    millis   INTEGER NOT NULL,
    PRIMARY KEY (since, lane_id)
);
";
