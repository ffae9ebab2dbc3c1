//! A name for exactly the files that a lane has, which a gate's result is tied to.

use super::work::Work;
use crate::hub::Hub;
use crate::hub::git::Snapshot;

impl Work {
    /// The snapshot's tree. Files that were too large for that count by their size and time.
    pub fn version(&self, snapshot: &Snapshot) -> String {
        match &snapshot.skipped_stamp {
            Some(stamp) => format!("{}+{stamp}", snapshot.tree),
            None => snapshot.tree.clone(),
        }
    }

    /// As of the last look.
    pub fn known_version(&self, hub: &Hub) -> Option<String> {
        Some(self.version(&hub.surveys.last(self.row.id)?.snapshot))
    }
}
