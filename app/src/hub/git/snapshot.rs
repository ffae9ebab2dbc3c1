//! A checkout's files as a commit, made from a copy of its index. The checkout itself is only read.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::Stamp;
use super::index::{Index, path_of};
use super::private::{PrivatePaths, covering};
use super::{Drivers, Git, Workdir};
use crate::hub::home::text;
use crate::model::{Error, LargeFiles, Result};

/// A larger new file is usually data that nobody meant to commit, and git would spend seconds on each version of it.
const MAX_NEW_FILE_BYTES: u64 = 10_000_000;
const MAX_NEW_BYTES: u64 = 100_000_000;
const MAX_NEW_FILES: usize = 20_000;
const MAX_TRACKED_FILE_BYTES: u64 = 200_000_000;
/// For each call of a look. Only a filter that hangs, or a disk that does, takes this long.
const LOOK_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    pub tree: String,
    /// The tree on top of `parents`. The same files on the same parents always give the same commit.
    pub commit: String,
    /// HEAD, unless there is no commit yet; then the other side of a merge that is under way.
    pub parents: Vec<String>,
    pub branch: Option<String>,
    /// Whether the checkout's index has a conflict.
    pub has_unmerged: bool,
    pub bytes: u64,
    /// Nested repositories, each with a last slash; then the files that are too large, too many or unreadable.
    pub skipped: Vec<String>,
    /// Changes whenever one of those files does.
    pub skipped_stamp: Option<String>,
    /// The lane's [`PrivatePaths`] that no ignore rule covers.
    pub private: BTreeSet<String>,
    pub ignored: Vec<PathBuf>,
}

impl Snapshot {
    pub fn head(&self) -> Option<&String> {
        self.parents.first()
    }

    pub fn merge_head(&self) -> Option<&String> {
        self.parents.get(1)
    }

    pub fn large_files(&self) -> Vec<String> {
        self.skipped.iter().filter(|path| !path.ends_with('/')).cloned().collect()
    }

    pub fn nested_repositories(&self) -> Vec<String> {
        self.skipped.iter().filter(|path| path.ends_with('/')).cloned().collect()
    }
}

/// A snapshot, with an index that holds exactly it.
pub struct Capture {
    pub snapshot: Snapshot,
    pub index: Index,
    /// The checkout's index as it was found.
    original: Index,
    selection: Selection,
    has_filters: bool,
}

/// A file that isn't as the index has it.
struct Pending {
    path: PathBuf,
    stamp: Stamp,
    is_new: bool,
}

/// What is done to the copy of the index.
#[derive(Default)]
struct Selection {
    forgotten: Vec<PathBuf>,
    taken: Vec<Pending>,
    left: Vec<Pending>,
}

fn paths_of(files: &[Pending]) -> Vec<PathBuf> {
    files.iter().map(|file| file.path.clone()).collect()
}

/// One record of `git status --porcelain=2` that names a file.
struct Status<'a> {
    path: &'a Path,
    is_untracked: bool,
    /// HEAD lacks it.
    is_new: bool,
    /// The index has it as the disk does.
    is_staged: bool,
    is_deleted: bool,
    /// For a submodule, the commit that the index records.
    recorded_commit: Option<&'a Path>,
}

impl<'a> Status<'a> {
    fn parse(record: &'a [u8]) -> Option<Self> {
        let path = |field: usize| record.splitn(field + 1, |byte| *byte == b' ').nth(field).map(path_of);
        let field = |number: usize| record.split(|byte| *byte == b' ').nth(number).map(path_of);
        let plain = |path| Self {
            path,
            is_untracked: false,
            is_new: false,
            is_staged: false,
            is_deleted: false,
            recorded_commit: None,
        };
        match *record {
            [b'1', _, staged, on_disk, ..] => Some(Self {
                is_new: staged == b'A' || on_disk == b'A',
                is_staged: on_disk == b'.',
                is_deleted: on_disk == b'D',
                recorded_commit: field(7).filter(|_| field(2).is_some_and(|kind| text(kind).starts_with("SC"))),
                ..plain(path(8)?)
            }),
            [b'u', ..] => Some(plain(path(10)?)),
            [b'?', ..] => Some(Self { is_untracked: true, is_new: true, ..plain(path(1)?) }),
            _ => None,
        }
    }
}

impl Workdir {
    /// Leaves out what is too large, and runs no filter that the agent could have written.
    pub async fn capture(&self, drivers: &Drivers) -> Result<Capture> {
        let original = self.copy_of_index()?;
        let mut index = self.duplicate(&original)?;
        index.git = index.git.within(LOOK_PATIENCE).without_filters_in_checkout(drivers);
        index.git.settings.extend(["core.safecrlf=false".into(), format!("lfs.storage={}", text(&self.store.lfs()))]);

        // Each option is spelled out, because the user's settings can hide untracked files and submodules.
        let options =
            ["--porcelain=2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall", "--ignored=matching"];
        let status = index.git.bytes(&[&["status", "--ignore-submodules=dirty"][..], &options].concat(), b"").await?;
        let mut snapshot = self.read_headers(&status);
        let mut selection = self.select(&status, &mut snapshot).await?;

        index.forget(&selection.forgotten).await?;
        match index.take(&paths_of(&selection.taken)).await {
            // One unreadable file fails them all.
            Err(error @ Error::ProgramFailed { .. }) => {
                let unreadable = selection.taken.extract_if(.., |file| !is_readable(&self.top.join(&file.path)));
                let unreadable: Vec<_> = unreadable.collect();
                if unreadable.is_empty() {
                    return Err(error);
                }
                selection.left.extend(unreadable);
                index.take(&paths_of(&selection.taken)).await?;
            }
            taken => taken?,
        }
        snapshot.bytes = selection.taken.iter().map(|file| file.stamp.bytes).sum();
        snapshot.skipped.extend(selection.left.iter().map(|file| text(&file.path)));
        snapshot.skipped_stamp = stamp_of(&snapshot.skipped, &selection.left);
        seal(&index, &mut snapshot).await?;
        Ok(Capture { snapshot, index, original, selection, has_filters: drivers.has_filters() })
    }

    fn read_headers(&self, status: &[u8]) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for record in status.split(|byte| *byte == 0) {
            let after = |prefix: &str| record.strip_prefix(prefix.as_bytes()).map(path_of);
            if let Some(head) = after("# branch.oid ").map(text) {
                snapshot.parents.extend((head != "(initial)").then_some(head));
            } else if let Some(branch) = after("# branch.head ").map(text) {
                snapshot.branch = (branch != "(detached)").then_some(branch);
            } else if let Some(ignored) = after("! ") {
                snapshot.ignored.push(self.top.join(ignored));
            }
            snapshot.has_unmerged |= record.starts_with(b"u ");
        }
        snapshot.parents.extend(self.merge_head());
        snapshot
    }

    async fn select(&self, status: &[u8], snapshot: &mut Snapshot) -> Result<Selection> {
        let private = PrivatePaths::load(&self.store)?;
        let mut selection = Selection::default();
        let mut pending = Vec::new();
        let records: Vec<_> = status.split(|byte| *byte == 0).filter_map(Status::parse).collect();
        for status in records {
            let path = status.path.to_owned();
            if let Some(recorded) = status.recorded_commit
                && lags_behind(&self.top.join(&path), &text(recorded)).await?
            {
                continue;
            }
            let copied = covering(&private.copied, &path).filter(|_| status.is_new);
            let exposed = covering(&private.exposed, &path).filter(|_| status.is_untracked);
            if let Some(entry) = copied.or(exposed) {
                snapshot.private.insert(entry.clone());
                selection.forgotten.extend((!status.is_untracked).then_some(path));
                continue;
            }
            // Only a repository of its own is listed as a directory.
            if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                snapshot.skipped.push(text(&path));
                continue;
            }
            match Stamp::of(&self.top.join(&path)).filter(|_| !status.is_deleted) {
                Some(stamp) if status.is_new && stamp.bytes > MAX_NEW_FILE_BYTES => {
                    selection.forgotten.extend((!status.is_untracked).then(|| path.clone()));
                    selection.left.push(Pending { path, stamp, is_new: true });
                }
                _ if status.is_staged => {}
                Some(stamp) => pending.push(Pending { path, stamp, is_new: status.is_untracked }),
                None => selection.forgotten.push(path),
            }
        }

        // The smallest first, so that a flood of data doesn't crowd the source out. Tracked files count for nothing.
        pending.sort_by(|a, b| (a.stamp.bytes, &a.path).cmp(&(b.stamp.bytes, &b.path)));
        let mut new_files = 0;
        let mut new_bytes = 0;
        for file in pending {
            let fits = if file.is_new {
                new_files += 1;
                new_bytes += file.stamp.bytes;
                new_files <= MAX_NEW_FILES && new_bytes <= MAX_NEW_BYTES
            } else {
                file.stamp.bytes <= MAX_TRACKED_FILE_BYTES
            };
            if fits { &mut selection.taken } else { &mut selection.left }.push(file);
        }
        Ok(selection)
    }

    /// The same files as the user's own `git add` would take them, with every filter on. It fails if one has changed
    /// since the look.
    pub async fn recapture_to_commit(&self, looked: Capture, large: LargeFiles) -> Result<Capture> {
        let Capture { mut snapshot, index, original, mut selection, has_filters } = looked;
        let takes_more = large == LargeFiles::Include && !selection.left.is_empty();
        if !has_filters && !takes_more {
            return Ok(Capture { snapshot, index: self.duplicate(&index)?, original, selection, has_filters });
        }
        if takes_more {
            selection.taken.append(&mut selection.left);
            snapshot.skipped = snapshot.nested_repositories();
        }
        let index = self.duplicate(&original)?;
        index.forget(&selection.forgotten).await?;
        index.take(&paths_of(&selection.taken)).await?;
        if selection.taken.iter().any(|file| Stamp::of(&self.top.join(&file.path)) != Some(file.stamp)) {
            return Err(Error::FilesMoved);
        }
        seal(&index, &mut snapshot).await?;
        Ok(Capture { snapshot, index, original, selection, has_filters })
    }
}

/// A merge leaves a submodule at its old commit until someone updates it. Taken for a change, that would undo the merge.
async fn lags_behind(submodule: &Path, recorded: &str) -> Result<bool> {
    let git = Git::at(submodule).within(LOOK_PATIENCE);
    Ok(git.commit(recorded).await?.is_none() || git.is_ancestor("HEAD", recorded).await?)
}

fn stamp_of(skipped: &[String], files: &[Pending]) -> Option<String> {
    let stamps: Vec<_> = files.iter().map(|file| file.stamp).collect();
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{skipped:?} {stamps:?}").as_bytes());
    (!skipped.is_empty()).then(|| format!("{hash:016x}"))
}

fn is_readable(path: &Path) -> bool {
    path.is_symlink() || path.is_dir() || (path.is_file() && File::open(path).is_ok())
}

/// The stamp is in the message, so that the commit names the skipped files too.
async fn seal(index: &Index, snapshot: &mut Snapshot) -> Result<()> {
    snapshot.tree = index.write_tree().await?;
    let stamp = snapshot.skipped_stamp.iter().map(|stamp| format!(" {stamp}")).collect::<String>();
    snapshot.commit = index.git.noted_commit(&snapshot.tree, &snapshot.parents, &stamp).await?;
    Ok(())
}

impl Git {
    /// A commit for AgentHub's own use, whose id depends only on its tree and parents.
    pub async fn private_commit(&self, tree: &str, parents: &[String]) -> Result<String> {
        self.noted_commit(tree, parents, "").await
    }

    async fn noted_commit(&self, tree: &str, parents: &[String], note: &str) -> Result<String> {
        let mut git = self.clone();
        for role in ["AUTHOR", "COMMITTER"] {
            for (part, value) in [("NAME", "AgentHub"), ("EMAIL", "agenthub@localhost"), ("DATE", "@1000000000 +0000")]
            {
                git = git.with(format!("GIT_{role}_{part}"), value);
            }
        }
        let message = format!("AgentHub snapshot{note}");
        let mut args = vec!["commit-tree", "--no-gpg-sign", "-m", &message, tree];
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        git.run(&args).await
    }

    /// Whether two snapshots have the same files, whatever was committed in between. The older may have been tidied away.
    pub async fn have_same_files(&self, older: &str, newer: &str) -> Result<bool> {
        if older == newer {
            return Ok(true);
        }
        let described = self.log(&["--no-walk"], "%T %s", &[older.into(), newer.into()], &[]).await?;
        Ok(matches!(&described[..], [one, other] if one == other))
    }

    pub async fn empty_tree(&self) -> Result<String> {
        self.run(&["mktree"]).await
    }
}
