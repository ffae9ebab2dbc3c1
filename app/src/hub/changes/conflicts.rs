//! The conflicts of a merge in a lane. Each path stays one until someone has resolved it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::work::Work;
use crate::hub::git::files::fingerprint;
use crate::hub::git::{Snapshot, Unmerged};
use crate::model::Result;

/// In the lane's git directory, beside git's own files about a merge, and so in the trash with it too.
pub const RECORD: &str = "AGENTHUB_MERGE";
/// How a conflict begins when `git checkout --merge` writes the markers anew.
const CHECKOUT_LABEL: &str = "ours";

/// A merge of the base that AgentHub began. For any other, git's index is the record.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnMerge {
    pub ours: String,
    pub theirs: String,
    /// What its markers call the two sides. Lines that only look like markers are no conflict.
    pub labels: Vec<String>,
    pub conflicts: Vec<OwnConflict>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnConflict {
    pub sides: Unmerged,
    /// The file as the merge left it.
    pub left: Option<u64>,
    /// The user has said which version stands.
    pub is_chosen: bool,
    /// Its own text has lines like the markers of `git checkout --merge`.
    quotes_markers: bool,
}

impl OwnConflict {
    /// `file` is as the merge leaves it.
    pub fn new(sides: Unmerged, file: &Path) -> Self {
        Self { sides, left: fingerprint(file), is_chosen: false, quotes_markers: has_marker(file, &[CHECKOUT_LABEL]) }
    }
}

fn has_marker(file: &Path, labels: &[&str]) -> bool {
    // Markers are longer than seven after a rename, or if an attribute says so.
    let is_marker = |line: Vec<u8>| {
        let length = line.iter().take_while(|byte| b"<>".contains(byte)).count();
        length >= 7 && labels.iter().any(|label| line[length..].starts_with(format!(" {label}").as_bytes()))
    };
    let lines = |file: File| BufReader::new(file).split(b'\n').map_while(std::io::Result::ok);
    file.is_file() && File::open(file).is_ok_and(|file| lines(file).any(is_marker))
}

/// A lane's conflicts at one moment.
#[derive(Clone, Default, PartialEq)]
pub struct Conflicts {
    pub own_merge: Option<OwnMerge>,
    pub unresolved: Vec<Unmerged>,
}

impl Conflicts {
    pub fn paths(&self) -> Vec<String> {
        self.unresolved.iter().map(|conflict| conflict.path.clone()).collect()
    }
}

impl OwnMerge {
    pub fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Whether a file still has this merge's markers, or a name that git made up for it because a directory has its own.
    fn has_markers(&self, conflict: &OwnConflict, file: &Path) -> bool {
        let is_named_by_git = self.labels.iter().any(|label| conflict.sides.path.ends_with(&format!("~{label}")));
        let mut labels: Vec<_> = self.labels.iter().map(String::as_str).collect();
        labels.extend((!conflict.quotes_markers).then_some(CHECKOUT_LABEL));
        (is_named_by_git && file.symlink_metadata().is_ok()) || has_marker(file, &labels)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().ok()?.modified().ok()
}

impl Work {
    pub fn merge_record(&self) -> PathBuf {
        self.workdir.git_dir.join(RECORD)
    }

    /// The record counts while its merge is under way, and also once the agent has committed that, resolved or not.
    async fn own_merge(&self, snapshot: &Snapshot) -> Result<Option<OwnMerge>> {
        let record = fs::read(self.merge_record()).ok();
        let Some(merge) = record.and_then(|record| serde_json::from_slice::<OwnMerge>(&record).ok()) else {
            return Ok(None);
        };
        let counts = match &snapshot.parents[..] {
            [_, merging] => *merging == merge.theirs,
            [head] if *head != merge.ours => {
                let merges =
                    self.git.log(&["--merges"], "%P", &snapshot.parents, std::slice::from_ref(&merge.ours)).await?;
                merges.contains(&format!("{} {}", merge.ours, merge.theirs))
            }
            _ => false,
        };
        Ok(counts.then_some(merge))
    }

    pub async fn conflicts(&self, snapshot: &Snapshot) -> Result<Conflicts> {
        let in_index = if snapshot.has_unmerged { self.git.unmerged().await? } else { Vec::new() };
        let Some(merge) = self.own_merge(snapshot).await? else {
            return Ok(Conflicts { own_merge: None, unresolved: in_index });
        };
        // A sandboxed agent can't stage, so changing the file has to do. Keeping it as it is takes more than `git add
        // --all`: it has to be written anew as well, as `git checkout --ours` does.
        let is_resolved = |conflict: &&OwnConflict| {
            let file = self.workdir.top.join(&conflict.sides.path);
            let is_staged = in_index.iter().all(|other| other.path != conflict.sides.path);
            let is_kept = is_staged && modified(&file) > modified(&self.merge_record());
            (conflict.is_chosen || is_kept || fingerprint(&file) != conflict.left)
                && !merge.has_markers(conflict, &file)
        };
        let unresolved = merge.conflicts.iter().filter(|conflict| !is_resolved(conflict));
        let unresolved = unresolved.map(|conflict| conflict.sides.clone()).collect();
        Ok(Conflicts { own_merge: Some(merge), unresolved })
    }

    /// The record with the choices that only a file's time tells of, for storing it anew.
    pub fn record_to_keep(&self, conflicts: &Conflicts) -> Option<OwnMerge> {
        let mut merge = conflicts.own_merge.clone()?;
        for conflict in merge.conflicts.iter_mut().filter(|conflict| !conflicts.unresolved.contains(&conflict.sides)) {
            conflict.is_chosen |= fingerprint(&self.workdir.top.join(&conflict.sides.path)) == conflict.left;
        }
        Some(merge)
    }
}
