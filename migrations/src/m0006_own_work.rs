//! What a lane needs to know its own work, and checkpoints that are kept outside the user's repository.

pub const SQL: &str = "
ALTER TABLE lanes ADD COLUMN subdirectory TEXT;
ALTER TABLE lanes ADD COLUMN reviewed_commit TEXT;
ALTER TABLE checkpoints ADD COLUMN folder TEXT;

CREATE TABLE lanes_to_upgrade (
    lane_id  INTEGER PRIMARY KEY REFERENCES lanes (id)
);
INSERT INTO lanes_to_upgrade SELECT id FROM lanes WHERE state IN ('active', 'removing', 'trashed');
";
