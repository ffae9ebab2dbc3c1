//! A checkout's files as a commit, made from a copy of its index. The checkout itself is only read.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Git;
use crate::hub::home::{AtPath, create_private_dir, text};
use crate::model::{Error, Result};

/// git would spend seconds on larger files, and keep a copy of each version.
const MAX_FILE_BYTES: u64 = 10_000_000;
const MAX_TOTAL_BYTES: u64 = 100_000_000;
const MAX_FILES: usize = 20_000;
const TAKE_ATTEMPTS: u32 = 8;

/// A checkout whose git directory is known. Its own `.git` file is the agent's to change, and isn't asked.
#[derive(Clone)]
pub struct Workdir {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// Where the copies of its index go.
    pub scratch: PathBuf,
}

#[derive(Clone, Default)]
pub struct Snapshot {
    pub tree: String,
    /// The tree on top of `parents`. The same files on the same parents always give the same commit.
    pub commit: String,
    /// HEAD, unless there is no commit yet; then the other side of a merge that is under way.
    pub parents: Vec<String>,
    /// Whether any file, or the index, differs from HEAD.
    pub is_pending: bool,
    pub bytes: u64,
    pub skipped: Vec<String>,
    pub ignored: Vec<PathBuf>,
}

/// A copy of an index, which goes when this does.
pub struct Index {
    pub git: Git,
    _directory: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Leaves out what is too large, and runs no filter that the agent could have written.
    Capped,
    Everything,
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

fn joined<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| [path.as_os_str().as_bytes(), b"\0"]).flatten().copied().collect()
}

impl Workdir {
    pub fn git(&self) -> Git {
        Git::at(&self.top).with("GIT_DIR", &self.git_dir).with("GIT_WORK_TREE", &self.top)
    }

    /// For comparing trees. It sees no `.gitattributes`, with which an agent could pass its code off as binary.
    pub fn objects(&self) -> Git {
        let git = Git::at(&self.git_dir).with("GIT_DIR", &self.git_dir).with("GIT_WORK_TREE", &self.git_dir);
        git.with("GIT_INDEX_FILE", self.git_dir.join("no-index"))
    }

    fn copy_index(&self) -> Result<Index> {
        create_private_dir(&self.scratch)?;
        let directory = TempDir::new_in(&self.scratch).at(&self.scratch)?;
        let (original, copy) = (self.git_dir.join("index"), directory.path().join("index"));
        match File::open(&original) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => {
                let (mut from, mut to) = (opened.at(&original)?, File::create(&copy).at(&copy)?);
                std::io::copy(&mut from, &mut to).at(&copy)?;
                // git tells by this time which files may have changed in the second that they were noted.
                from.metadata().and_then(|original| to.set_modified(original.modified()?)).at(&copy)?;
            }
        }
        Ok(Index { git: self.git().with("GIT_INDEX_FILE", copy), _directory: directory })
    }

    pub fn merge_head(&self) -> Option<String> {
        Some(fs::read_to_string(self.git_dir.join("MERGE_HEAD")).ok()?.lines().next()?.into())
    }

    /// The snapshot, and an index that holds exactly it.
    pub async fn snapshot(&self, reach: Reach) -> Result<(Snapshot, Index)> {
        let (mut index, mut snapshot) = (self.copy_index()?, Snapshot::default());
        if reach == Reach::Capped {
            index.git = index.git.without_own_filters().await?;
            index.git.settings.push("core.safecrlf=false".into());
        }
        // Each option is spelled out, because the user's settings can hide untracked files and submodules.
        let options =
            ["--porcelain=2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall", "--ignored=matching"];
        let status = index.git.bytes(&[&["status", "--ignore-submodules=dirty"][..], &options].concat(), b"").await?;
        let (mut gone, mut present) = (Vec::new(), Vec::new());
        for entry in status.split(|byte| *byte == 0) {
            let field = |number: usize| entry.splitn(number + 1, |byte| *byte == b' ').nth(number).unwrap_or_default();
            let path = match entry {
                [b'#', ..] => {
                    let head = entry.strip_prefix(b"# branch.oid ").filter(|id| *id != b"(initial)");
                    snapshot.parents.extend(head.map(|id| String::from_utf8_lossy(id).into_owned()));
                    continue;
                }
                [b'!', ..] => {
                    snapshot.ignored.push(self.top.join(path_of(field(1))));
                    continue;
                }
                [b'1', _, _, b'.', ..] => None,
                [b'1', ..] => Some(field(8)),
                [b'u', ..] => Some(field(10)),
                [b'?', ..] => Some(field(1)),
                _ => continue,
            };
            snapshot.is_pending = true;
            let Some(path) = path else { continue };
            let file = self
                .top
                .join(path_of(path))
                .symlink_metadata()
                .ok()
                .filter(|_| entry.get(3) != Some(&b'D') || entry[0] != b'1');
            match file {
                // Only a repository of its own is listed as a directory.
                _ if path.ends_with(b"/") => snapshot.skipped.push(text(path_of(path))),
                Some(file) => present.push((file.len(), path_of(path).to_owned())),
                None => gone.push(path_of(path).to_owned()),
            }
        }
        // The smallest first, so that a flood of data doesn't crowd the source out.
        present.sort();
        let mut taken = Vec::new();
        for (bytes, path) in present {
            let fits = bytes <= MAX_FILE_BYTES && snapshot.bytes + bytes <= MAX_TOTAL_BYTES && taken.len() < MAX_FILES;
            if fits || reach == Reach::Everything {
                snapshot.bytes += bytes;
                taken.push(path);
            } else {
                snapshot.skipped.push(text(&path));
            }
        }
        index.forget(&gone).await?;
        if let Err(error) = index.take(&taken).await {
            // One unreadable file fails them all.
            let (readable, others): (Vec<_>, _) = taken.into_iter().partition(|path| is_readable(&self.top.join(path)));
            if others.is_empty() || reach == Reach::Everything {
                return Err(error);
            }
            snapshot.skipped.extend(others.iter().map(|path| text(path)));
            index.take(&readable).await?;
        }
        snapshot.parents.extend(self.merge_head());
        index.seal(&mut snapshot).await?;
        Ok((snapshot, index))
    }

    /// Adds to a snapshot whatever a change to `target` would overwrite or delete: ignored files, large ones, and those
    /// that git was told not to look at.
    pub async fn widen(&self, snapshot: &mut Snapshot, index: &Index, target: &str) -> Result<()> {
        let touched = index
            .git
            .bytes(
                &[
                    "diff-tree",
                    "-r",
                    "-z",
                    "--name-only",
                    "--no-renames",
                    "--ignore-submodules",
                    &snapshot.tree,
                    target,
                ],
                b"",
            )
            .await?;
        let (top, touched) = (
            self.top.clone(),
            touched
                .split(|byte| *byte == 0)
                .filter(|path| !path.is_empty())
                .map(|path| path_of(path).to_owned())
                .collect::<Vec<_>>(),
        );
        let at_risk = crate::hub::blocking(move || {
            touched.iter().map(|path| files_in_the_way(&top, path)).collect::<Result<Vec<_>>>()
        })
        .await??
        .concat();
        index.forget(&at_risk).await?;
        index.take(&at_risk).await?;
        index.seal(snapshot).await
    }
}

fn is_readable(path: &Path) -> bool {
    path.is_symlink() || path.is_dir() || (path.is_file() && File::open(path).is_ok())
}

/// The file at a path, the file that stands where one of its directories would, or all that is in a directory there.
fn files_in_the_way(top: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    let is_no_directory = |part: &&Path| top.join(part).symlink_metadata().is_ok_and(|found| !found.is_dir());
    let parts: Vec<_> = path.ancestors().filter(|part| !part.as_os_str().is_empty()).collect();
    if let Some(file) = parts.into_iter().rev().find(is_no_directory) {
        return Ok(vec![file.into()]);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(top.join(path)).into_iter().flatten() {
        if entry.file_name() == ".git" {
            return Err(Error::RepositoryInTheWay { path: text(path) });
        }
        files.extend(entry.path().strip_prefix(top).ok().filter(|_| !entry.file_type().is_dir()).map(Path::to_owned));
    }
    Ok(files)
}

impl Index {
    async fn update(&self, options: &[&str], paths: &[PathBuf]) -> Result<()> {
        if !paths.is_empty() {
            self.git.bytes(&[&["update-index"], options, &["-z", "--stdin"]].concat(), &joined(paths)).await?;
        }
        Ok(())
    }

    async fn forget(&self, paths: &[PathBuf]) -> Result<()> {
        self.update(&["--force-remove"], paths).await
    }

    async fn take(&self, paths: &[PathBuf]) -> Result<()> {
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

    async fn seal(&self, snapshot: &mut Snapshot) -> Result<()> {
        snapshot.tree = self.git.run(&["write-tree"]).await?;
        snapshot.commit = self.git.private_commit(&snapshot.tree, &snapshot.parents).await?;
        Ok(())
    }

    /// Changes the checkout's files from those of this index to another tree's. git refuses if one has changed since.
    pub async fn switch_files(&self, from: &str, to: &str) -> Result<()> {
        self.git.run(&["read-tree", "-m", "-u", "--no-recurse-submodules", from, to]).await.map(drop)
    }
}

impl Git {
    /// A commit for AgentHub's own use, whose id depends only on its tree and parents.
    pub async fn private_commit(&self, tree: &str, parents: &[String]) -> Result<String> {
        let mut git = self.clone();
        for role in ["AUTHOR", "COMMITTER"] {
            for (part, value) in [("NAME", "AgentHub"), ("EMAIL", "agenthub@localhost"), ("DATE", "@1000000000 +0000")]
            {
                git = git.with(format!("GIT_{role}_{part}"), value);
            }
        }
        let parents = parents.iter().flat_map(|parent| ["-p", parent]);
        git.run(
            &["commit-tree", "--no-gpg-sign", "-m", "AgentHub snapshot", tree]
                .into_iter()
                .chain(parents)
                .collect::<Vec<_>>(),
        )
        .await
    }

    pub async fn empty_tree(&self) -> Result<String> {
        self.run(&["mktree"]).await
    }
}
