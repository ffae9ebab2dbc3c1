//! A name for exactly the files that a lane has, which a gate's result is tied to.

use std::os::unix::fs::MetadataExt;

use super::work::Work;
use crate::hub::git::Snapshot;
use crate::hub::locks::guard;
use crate::hub::{Hub, access};

impl Work {
    /// The snapshot's tree. Files that were too large for that count by their size and time.
    pub fn version(&self, snapshot: &Snapshot) -> String {
        if snapshot.skipped.is_empty() {
            return snapshot.tree.clone();
        }
        let stamp = |path: &String| {
            let file = self.workdir.top.join(path).symlink_metadata().ok().filter(|file| !file.is_dir());
            format!("{path} {:?}\n", file.map(|file| (file.len(), file.ctime(), file.ctime_nsec())))
        };
        format!("{}+{:.16}", snapshot.tree, access::hash(&snapshot.skipped.iter().map(stamp).collect::<String>()))
    }

    /// As of the last look.
    pub fn known_version(&self, hub: &Hub) -> Option<String> {
        let survey = guard(&hub.surveys.known).get(&self.row.id)?.1.clone();
        Some(self.version(&survey.snapshot))
    }
}
