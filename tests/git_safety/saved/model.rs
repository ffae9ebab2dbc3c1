//! What the files should be, worked out without git or the server.
//!
//! Every version of a file is one line or binary, and unlike any other. So two changes to one path always conflict,
//! nothing looks like a rename, and a merge can be worked out path by path.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

/// A new file that is too large to land without a choice. The steps always choose to leave it.
pub const DUMP: &str = "dump";
/// The file that the lane's ignore rules sometimes name.
pub const LOCAL: &str = "local";

#[derive(Clone, PartialEq)]
pub struct File {
    pub is_executable: bool,
    pub bytes: Rc<[u8]>,
}

pub type Tree = BTreeMap<String, File>;

#[derive(Clone)]
pub struct Model {
    /// The base branch's files.
    pub base: Tree,
    /// The lane's starting point, with what it has landed. Its own work is whatever differs from this.
    pub start: Tree,
    /// Every file in the lane's directory.
    pub lane: Tree,
    /// Whether [`LOCAL`] is kept out of the lane's work, because it is ignored or was until a restore.
    pub is_local_kept_out: bool,
}

pub struct Merge {
    /// This has the base's version of each path that conflicts.
    pub tree: Tree,
    pub conflicts: Vec<String>,
}

impl File {
    pub fn plain(bytes: impl AsRef<[u8]>) -> Self {
        Self { is_executable: false, bytes: bytes.as_ref().into() }
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let beginning = self.bytes[..self.bytes.len().min(24)].escape_ascii();
        let mode = if self.is_executable { ", executable" } else { "" };
        write!(formatter, "\"{beginning}\" ({} bytes{mode})", self.bytes.len())
    }
}

pub fn differences(one: &Tree, other: &Tree) -> Vec<String> {
    let paths: BTreeSet<_> = one.keys().chain(other.keys()).collect();
    paths.into_iter().filter(|path| one.get(*path) != other.get(*path)).cloned().collect()
}

/// Gives `path` the version that it has in `source`, which deletes it if it has none there.
pub fn copy_path(source: &Tree, target: &mut Tree, path: &str) {
    match source.get(path) {
        Some(file) => target.insert(path.into(), file.clone()),
        None => target.remove(path),
    };
}

impl Model {
    /// The lane's files that count.
    pub fn work(&self) -> Tree {
        let mut work = self.lane.clone();
        work.remove(DUMP);
        if self.is_local_kept_out {
            work.remove(LOCAL);
        }
        work
    }

    /// The base with the lane's own work applied.
    pub fn merge(&self) -> Merge {
        let work = self.work();
        let mut merge = Merge { tree: self.base.clone(), conflicts: Vec::new() };
        for path in differences(&self.start, &work) {
            if self.base.get(&path) == self.start.get(&path) {
                copy_path(&work, &mut merge.tree, &path);
            } else if self.base.get(&path) != work.get(&path) {
                merge.conflicts.push(path);
            }
        }
        merge
    }

    /// The paths that a landing would change on the base.
    pub fn gains(&self) -> Vec<String> {
        differences(&self.base, &self.merge().tree)
    }

    pub fn landed(&self) -> Self {
        Self { base: self.merge().tree, start: self.work(), ..self.clone() }
    }

    /// After an update from the base that has ended with these files.
    pub fn updated(&self, merged: &Tree) -> Self {
        let mut lane = self.lane.clone();
        for path in differences(&self.work(), merged) {
            copy_path(merged, &mut lane, &path);
        }
        Self { start: self.base.clone(), lane, ..self.clone() }
    }

    /// After a restore of a checkpoint that was taken when the model was `then`. Files that don't count stay.
    pub fn restored(&self, then: &Self) -> Self {
        let work = self.work();
        let mut lane = self.lane.clone();
        lane.retain(|path, _| !work.contains_key(path));
        lane.extend(then.work());
        Self { start: then.start.clone(), lane, ..self.clone() }
    }
}
