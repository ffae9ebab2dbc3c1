//! Indexes of AgentHub's own: copies of a checkout's, or new ones. Trees are built in these.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Git, SUBMODULE_MODE, Workdir};
use crate::hub::home::{AtPath, text};
use crate::model::{Error, Result};

const TAKE_ATTEMPTS: u32 = 8;

/// What a tree has at a path.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Content {
    pub mode: String,
    pub id: String,
}

impl Content {
    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE_MODE
    }
}

/// A path at which two trees differ.
pub struct Difference {
    pub path: PathBuf,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

impl Difference {
    pub fn has_old_file(&self) -> bool {
        self.old.as_ref().is_some_and(|content| !content.is_submodule())
    }

    pub fn has_new_file(&self) -> bool {
        self.new.as_ref().is_some_and(|content| !content.is_submodule())
    }

    pub fn is_of_submodule(&self) -> bool {
        self.old.iter().chain(&self.new).any(Content::is_submodule)
    }
}

/// A path in conflict, as an index holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unmerged {
    pub path: String,
    pub ancestor: Option<Content>,
    pub ours: Option<Content>,
    pub theirs: Option<Content>,
}

impl Unmerged {
    /// From `MODE ID STAGE\tPATH` records, in which a path's stages stand together.
    pub(super) fn parse(listing: &str) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for (details, path) in listing.split('\0').filter_map(|record| record.split_once('\t')) {
            let [mode, id, stage] = details.split(' ').collect::<Vec<_>>()[..] else { continue };
            let mut entry =
                all.pop_if(|last| last.path == path).unwrap_or(Self { path: path.into(), ..Self::default() });
            let content = Some(Content { mode: mode.into(), id: id.into() });
            match stage {
                "1" => entry.ancestor = content,
                "2" => entry.ours = content,
                _ => entry.theirs = content,
            }
            all.push(entry);
        }
        all
    }

    fn stages(&self) -> impl Iterator<Item = (u8, &Content)> {
        (1..).zip([&self.ancestor, &self.ours, &self.theirs]).filter_map(|(stage, side)| Some((stage, side.as_ref()?)))
    }

    /// A conflict between directories has no sides to choose from.
    pub fn names_no_file(&self) -> bool {
        self.stages().next().is_none()
    }

    pub fn blobs(&self) -> impl Iterator<Item = String> {
        self.stages().filter(|(_, content)| !content.is_submodule()).map(|(_, content)| content.id.clone())
    }
}

/// Its file goes when this does.
pub struct Index {
    pub git: Git,
    directory: TempDir,
}

pub(super) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub(super) fn paths_in(listing: &[u8]) -> Vec<PathBuf> {
    listing.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(|path| path_of(path).into()).collect()
}

pub(super) fn joined<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| [path.as_os_str().as_bytes(), b"\0"]).flatten().copied().collect()
}

fn record(content: &Content, stage: u8, path: &Path) -> Vec<u8> {
    [format!("{} {} {stage}\t", content.mode, content.id).as_bytes(), path.as_os_str().as_bytes(), b"\0"].concat()
}

/// The copy keeps the time, by which git tells which files may have changed in the second that they were noted.
pub(super) fn copy_index(original: &Path, copy: &Path) -> Result<()> {
    let mut from = match File::open(original) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        opened => opened.at(original)?,
    };
    let mut to = File::create(copy).at(copy)?;
    std::io::copy(&mut from, &mut to).at(copy)?;
    from.metadata().and_then(|original| to.set_modified(original.modified()?)).at(copy)
}

impl Workdir {
    pub fn empty_index(&self) -> Result<Index> {
        let directory = self.temporary_directory()?;
        Ok(Index { git: self.git().with("GIT_INDEX_FILE", directory.path().join("index")), directory })
    }

    pub fn copy_of_index(&self) -> Result<Index> {
        let index = self.empty_index()?;
        copy_index(&self.git_dir.join("index"), &index.file())?;
        Ok(index)
    }

    /// A second index with the same entries. git never writes into an index file, but replaces it.
    pub fn duplicate(&self, original: &Index) -> Result<Index> {
        let index = self.empty_index()?;
        if fs::hard_link(original.file(), index.file()).is_err() {
            copy_index(&original.file(), &index.file())?;
        }
        Ok(index)
    }

    /// A tree that differs from another at these paths.
    pub async fn tree_with(&self, tree: &str, entries: &[(PathBuf, Option<Content>)]) -> Result<String> {
        if entries.is_empty() {
            return Ok(tree.into());
        }
        let index = self.empty_index()?;
        index.load(tree).await?;
        index.set(entries).await?;
        index.write_tree().await
    }

    /// Those of these files that are on the disk and aren't as given, whatever the checkout's index says of them.
    pub async fn files_that_differ(&self, expected: &[(PathBuf, Option<Content>)]) -> Result<Vec<PathBuf>> {
        if expected.is_empty() {
            return Ok(Vec::new());
        }
        let index = self.empty_index()?;
        index.set(expected).await?;
        let comparison = ["diff", "--name-only", "-z", "--no-ext-diff", "--no-renames", "--ignore-submodules"];
        let options = ["-c", "diff.autoRefreshIndex=true", "-c", "core.ignoreStat=false"];
        let listed = index.git.bytes(&[&options[..], &comparison, &["--diff-filter=d"]].concat(), b"").await?;
        Ok(paths_in(&listed))
    }
}

impl Index {
    pub(super) fn file(&self) -> PathBuf {
        self.directory.path().join("index")
    }

    async fn update(&self, options: &[&str], paths: &[PathBuf]) -> Result<()> {
        if !paths.is_empty() {
            self.git.bytes(&[&["update-index"], options, &["-z", "--stdin"]].concat(), &joined(paths)).await?;
        }
        Ok(())
    }

    pub(super) async fn forget(&self, paths: &[PathBuf]) -> Result<()> {
        self.update(&["--force-remove"], paths).await
    }

    pub async fn assume_unchanged(&self, paths: &[PathBuf]) -> Result<()> {
        self.update(&["--assume-unchanged"], paths).await
    }

    /// Enters these files as they are on the disk.
    pub async fn take(&self, paths: &[PathBuf]) -> Result<()> {
        let update = || self.update(&["--add", "--remove", "--replace"], paths);
        // git gives up on them all if one is being rewritten as it reads.
        for _ in 1..TAKE_ATTEMPTS {
            match update().await {
                Err(Error::ProgramFailed { .. }) => {}
                outcome => return outcome,
            }
        }
        update().await
    }

    async fn enter(&self, records: &[u8]) -> Result<()> {
        if !records.is_empty() {
            self.git.bytes(&["update-index", "-z", "--index-info"], records).await?;
        }
        Ok(())
    }

    /// Removes the paths that have no content, and enters the others.
    pub async fn set(&self, entries: &[(PathBuf, Option<Content>)]) -> Result<()> {
        let gone = entries.iter().filter(|(_, content)| content.is_none());
        self.forget(&gone.map(|(path, _)| path.clone()).collect::<Vec<_>>()).await?;
        let present = entries.iter().filter_map(|(path, content)| Some(record(content.as_ref()?, 0, path)));
        self.enter(&present.flatten().collect::<Vec<_>>()).await
    }

    pub async fn set_unmerged(&self, conflicts: &[Unmerged]) -> Result<()> {
        let conflicts: Vec<_> = conflicts.iter().filter(|conflict| !conflict.names_no_file()).collect();
        self.forget(&conflicts.iter().map(|conflict| conflict.path.clone().into()).collect::<Vec<_>>()).await?;
        let records = conflicts.iter().flat_map(|conflict| {
            conflict.stages().flat_map(|(stage, content)| record(content, stage, conflict.path.as_ref()))
        });
        self.enter(&records.collect::<Vec<_>>()).await
    }

    /// Makes the entries a tree's. Those that stay the same keep what git knows of their files.
    pub async fn load(&self, tree: &str) -> Result<()> {
        self.git.run(&["read-tree", "--reset", "-i", "--no-recurse-submodules", tree]).await.map(drop)
    }

    pub async fn write_tree(&self) -> Result<String> {
        self.git.run(&["write-tree"]).await
    }

    /// Takes the conflicts out, and returns them with a tree of all else that is staged.
    pub async fn split_off_conflicts(&self) -> Result<(Vec<Unmerged>, String)> {
        let unmerged = self.git.unmerged().await?;
        self.forget(&unmerged.iter().map(|conflict| conflict.path.clone().into()).collect::<Vec<_>>()).await?;
        Ok((unmerged, self.write_tree().await?))
    }

    /// The paths whose entries aren't as in a commit.
    pub async fn staged_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let args = ["diff-index", "--cached", "--name-only", "-z", "--ignore-submodules=none", commit, "--"];
        Ok(paths_in(&self.git.bytes(&args, b"").await?))
    }
}

impl Git {
    pub async fn unmerged(&self) -> Result<Vec<Unmerged>> {
        Ok(Unmerged::parse(&self.run(&["ls-files", "-z", "--unmerged"]).await?))
    }

    /// Path by path, with no search for renames.
    pub async fn differences(&self, from: &str, to: &str) -> Result<Vec<Difference>> {
        if from == to {
            return Ok(Vec::new());
        }
        let args = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", from, to];
        let listing = self.bytes(&args, b"").await?;
        let fields: Vec<_> = listing.split(|byte| *byte == 0).collect();
        let difference = |pair: &[&[u8]]| {
            let details = text(path_of(pair[0]));
            let [old_mode, new_mode, old, new, _] = details.strip_prefix(':')?.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let content =
                |mode: &str, id: &str| (mode != "000000").then(|| Content { mode: mode.into(), id: id.into() });
            Some(Difference { path: path_of(pair[1]).into(), old: content(old_mode, old), new: content(new_mode, new) })
        };
        Ok(fields.chunks_exact(2).filter_map(difference).collect())
    }

    pub async fn blob_sizes(&self, ids: &[&str]) -> Result<Vec<u64>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let sizes = self.bytes(&["cat-file", "--batch-check=%(objectsize)"], ids.join("\n").as_bytes()).await?;
        Ok(String::from_utf8_lossy(&sizes).lines().map(|size| size.parse().unwrap_or(0)).collect())
    }

    /// Ignored ones too.
    pub async fn untracked_files_in(&self, directory: &Path) -> Result<Vec<PathBuf>> {
        let listed =
            self.output(&["--literal-pathspecs", "ls-files", "-z", "--others", "--", &text(directory)], b"").await?;
        Ok(paths_in(&listed.stdout))
    }

    /// Those of these paths that an ignore rule covers, and at or under which nothing is tracked.
    pub async fn ignored_among(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        // Without `./`, a name that begins with a colon would be read as a pattern.
        let paths: Vec<_> = paths.iter().map(|path| Path::new(".").join(path)).collect();
        // It exits with 1 when none is ignored.
        let listed = self.output(&["check-ignore", "-z", "--stdin"], &joined(&paths)).await?.stdout;
        Ok(paths_in(&listed).iter().filter_map(|path| Some(path.strip_prefix(".").ok()?.into())).collect())
    }
}
