//! Exchanging some files of a checkout for others, in a way that can be undone from any point.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::files::{Stamp, copy_file, files_in_the_way, fingerprint, has_file};
use crate::hub::home::text;
use crate::model::{Error, Names, Result};

/// A file is written under this name beside its place, and then renamed, so nobody ever sees half of one.
const DRAFT_NAME: &str = ".agenthub-draft";

/// Paths are kept as bytes, since a name needn't be UTF-8.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Swap {
    top: OsString,
    /// Holds the incoming files in `new`, and the outgoing ones in `old`.
    directory: OsString,
    incoming: Vec<OsString>,
    /// Replaced or deleted.
    outgoing: Vec<OsString>,
    /// How each of those was when it was found.
    #[serde(skip)]
    stamps: Vec<Option<Stamp>>,
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::Unwritable { path: text(path), detail: error.to_string() }
}

impl Swap {
    pub fn new(top: &Path, directory: &Path, incoming: Vec<PathBuf>, deleted: &[PathBuf]) -> Result<Self> {
        let mut outgoing: Vec<_> = deleted.iter().filter(|path| has_file(top, path)).cloned().collect();
        // Where the file system ignores case, a file that only changes its name's case is in its own way.
        let identity = |path: &PathBuf| (text(path).to_lowercase(), Stamp::of(&top.join(path)));
        let going_anyway: HashSet<_> = outgoing.iter().map(identity).collect();
        for path in &incoming {
            outgoing.extend(
                files_in_the_way(top, path)?.into_iter().filter(|file| !going_anyway.contains(&identity(file))),
            );
        }
        outgoing.sort();
        outgoing.dedup();
        Ok(Self {
            top: top.into(),
            directory: directory.into(),
            stamps: outgoing.iter().map(|path| Stamp::of(&top.join(path))).collect(),
            incoming: incoming.into_iter().map(OsString::from).collect(),
            outgoing: outgoing.into_iter().map(OsString::from).collect(),
        })
    }

    pub fn top(&self) -> &Path {
        self.top.as_ref()
    }

    pub fn incoming(&self) -> impl Iterator<Item = &Path> {
        self.incoming.iter().map(Path::new)
    }

    pub fn outgoing(&self) -> impl Iterator<Item = &Path> {
        self.outgoing.iter().map(Path::new)
    }

    fn new_file(&self, path: &Path) -> PathBuf {
        Path::new(&self.directory).join("new").join(path)
    }

    fn old_file(&self, path: &Path) -> PathBuf {
        Path::new(&self.directory).join("old").join(path)
    }

    /// Blocks.
    pub fn apply(&self) -> Result<()> {
        for (path, found) in self.outgoing().zip(&self.stamps) {
            let file = self.top().join(path);
            if Stamp::of(&file) != *found {
                return Err(Error::Dirty { directory: text(self.top()), paths: Names(vec![text(path)]) });
            }
            link_or_copy(&file, &self.old_file(path)).map_err(unwritable(&file))?;
        }
        let replaced: HashSet<_> = self.incoming().collect();
        for path in self.outgoing().filter(|path| !replaced.contains(path)) {
            self.remove(path)?;
        }
        for path in self.incoming() {
            let file = self.top().join(path);
            remove_empty_directories(&file);
            copy_whole(&self.new_file(path), &file).map_err(unwritable(file.parent().unwrap_or(&file)))?;
        }
        Ok(())
    }

    /// A file that someone has changed since stays as it is. Blocks.
    pub fn undo(&self) -> Result<()> {
        let replaced: HashSet<_> = self.outgoing().collect();
        for path in self.incoming() {
            let draft = path.with_file_name(DRAFT_NAME);
            if has_file(self.top(), &draft) {
                self.remove(&draft)?;
            }
            if !replaced.contains(path) && self.is_as_placed(path) {
                self.remove(path)?;
            }
        }
        for path in self.outgoing() {
            let file = self.top().join(path);
            let old = self.old_file(path);
            let is_vacant = || files_in_the_way(self.top(), path).is_ok_and(|files| files.is_empty());
            let was_taken = old.symlink_metadata().is_ok() && Stamp::of(&old) != Stamp::of(&file);
            if was_taken && (self.is_as_placed(path) || is_vacant()) {
                remove_empty_directories(&file);
                let moved = fs::create_dir_all(file.parent().unwrap_or(&file)).and_then(|()| fs::rename(&old, &file));
                // The journal may be on another disk.
                moved.or_else(|_| copy_whole(&old, &file)).map_err(unwritable(&file))?;
            }
        }
        Ok(())
    }

    fn is_as_placed(&self, path: &Path) -> bool {
        let placed = fingerprint(&self.new_file(path));
        placed.is_some() && has_file(self.top(), path) && placed == fingerprint(&self.top().join(path))
    }

    /// Directories that this empties go too, as they do with git.
    fn remove(&self, path: &Path) -> Result<()> {
        let file = self.top().join(path);
        fs::remove_file(&file).map_err(unwritable(file.parent().unwrap_or(&file)))?;
        for directory in file.ancestors().skip(1).take_while(|directory| *directory != self.top()) {
            if fs::remove_dir(directory).is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::hard_link(from, to).or_else(|_| copy_whole(from, to))
}

/// The file is made in its own directory, and so gets the group and the access rules that any file there would.
fn copy_whole(from: &Path, to: &Path) -> io::Result<()> {
    let draft = to.with_file_name(DRAFT_NAME);
    if draft.symlink_metadata().is_ok() {
        fs::remove_file(&draft)?;
    }
    copy_file(from, &draft)?;
    fs::rename(draft, to)
}

fn remove_empty_directories(path: &Path) {
    let entries = WalkDir::new(path).follow_root_links(false).contents_first(true).into_iter().flatten();
    for directory in entries.filter(|entry| entry.file_type().is_dir()) {
        // One that holds something stays, and then the file that was to take its place fails.
        let _ = fs::remove_dir(directory.path());
    }
}
