//! What a lane needs to know its own work, and checkpoints that are kept outside the user's repository.

pub const SQL: &str = "
ALTER TABLE comments ADD COLUMN blob TEXT;
ALTER TABLE comments ADD COLUMN tree TEXT;

CREATE TABLE dropped_gates (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    lane_id    INTEGER NOT NULL REFERENCES lanes (id),
    pipeline   TEXT NOT NULL,
    stage      TEXT NOT NULL,
    was_open   BOOLEAN NOT NULL,
    landed_in  TEXT
);
CREATE INDEX dropped_gates_by_lane ON dropped_gates (lane_id);

ALTER TABLE lanes ADD COLUMN subdirectory TEXT;
ALTER TABLE lanes ADD COLUMN reviewed_commit TEXT;
ALTER TABLE checkpoints ADD COLUMN folder TEXT;

CREATE TABLE lanes_to_upgrade (
    lane_id  INTEGER PRIMARY KEY REFERENCES lanes (id)
);
INSERT INTO lanes_to_upgrade SELECT id FROM lanes WHERE state IN ('active', 'removing', 'trashed');
";
