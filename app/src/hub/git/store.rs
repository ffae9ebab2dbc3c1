//! A lane's own store of git objects, in the data directory. Snapshots and checkpoints are written here, so looking at a
//! lane leaves nothing in the user's repository.
//!
//! Loose objects come from looks, and the old ones are deleted. What has to last is in a pack that is named after it.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Workdir;
use crate::hub::home::{AtPath, create_private_dir, text};
use crate::hub::process::{self, Input};
use crate::model::Result;

/// A page may still ask for the versions of a file that it was shown, so this much of the newest loose objects stays.
const LOOSE_BYTES_KEPT: u64 = 32_000_000;
const BLOCK_BYTES: u64 = 4096;

#[derive(Clone)]
pub struct Store(PathBuf);

impl Store {
    pub fn at(root: PathBuf) -> Self {
        Self(root)
    }

    pub fn create(self) -> Result<Self> {
        create_private_dir(&self.packs())?;
        Ok(self)
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn objects(&self) -> PathBuf {
        self.0.join("objects")
    }

    fn packs(&self) -> PathBuf {
        self.objects().join("pack")
    }

    /// Where Git LFS puts the content of the files that a look cleans.
    pub(super) fn lfs(&self) -> PathBuf {
        self.0.join("lfs")
    }

    fn files_of_packs(&self, name: &str) -> Vec<PathBuf> {
        let entries = self.packs().read_dir().into_iter().flatten().flatten();
        let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&format!("{name}-")));
        named.map(|entry| entry.path()).collect()
    }

    pub fn keeps(&self, name: &str) -> bool {
        self.files_of_packs(name).iter().any(|file| file.extension() == Some("idx".as_ref()))
    }

    pub fn bytes_kept(&self, name: &str) -> u64 {
        self.files_of_packs(name).iter().flat_map(fs::metadata).map(|file| file.len()).sum()
    }

    pub fn release(&self, name: &str) -> Result<()> {
        self.files_of_packs(name).iter().try_for_each(|file| fs::remove_file(file).at(file))
    }

    /// Deletes what older looks have left. git renews the time of an object whenever it is asked to write it. Blocks.
    pub fn tidy(&self) -> Result<()> {
        // git writes a very large file as a pack, under a name of its own.
        self.release("pack")?;
        let is_loose = |entry: &walkdir::DirEntry| entry.path() != self.packs();
        let entries = [self.objects(), self.lfs()]
            .into_iter()
            .flat_map(|top| WalkDir::new(top).into_iter().filter_entry(is_loose));
        let files = entries.flatten().filter(|entry| entry.file_type().is_file());
        let mut files: Vec<_> = files.filter_map(|entry| Some((entry.metadata().ok()?, entry.into_path()))).collect();
        files.sort_by_key(|(file, _)| Reverse(file.modified().ok()));

        let mut total = 0;
        for (file, path) in files {
            total += file.len().next_multiple_of(BLOCK_BYTES);
            if total > LOOSE_BYTES_KEPT {
                fs::remove_file(&path).at(path)?;
            }
        }
        Ok(())
    }
}

impl Workdir {
    /// Returns the path of the pack.
    async fn pack(&self, prefix: &Path, options: &[&str], tips: &[String], known: &[String]) -> Result<String> {
        let revisions = tips.iter().cloned().chain(known.iter().map(|commit| format!("^{commit}")));
        let revisions: String = revisions.map(|revision| revision + "\n").collect();
        let prefix = text(prefix);
        let command = ["-c", "pack.packSizeLimit=0", "pack-objects", "--quiet", "--revs", "--window=0"];
        let hash = self.git().bytes(&[&command, options, &[&prefix]].concat(), revisions.as_bytes()).await?;
        Ok(format!("{prefix}-{}.pack", String::from_utf8_lossy(&hash).trim()))
    }

    /// Keeps all that `tips` need beyond `anchor`, whatever `git gc` does to the repository. The caller sees to it that
    /// the repository keeps `anchor`.
    pub async fn keep(&self, name: &str, tips: &[String], anchor: Option<&String>) -> Result<()> {
        let known: Vec<_> = anchor.into_iter().cloned().collect();
        self.pack(&self.store.packs().join(name), &[], tips, &known).await.map(drop)
    }

    /// Copies into the repository what `tips` need from the store. That comes before a ref or an index names them.
    /// `known` are commits of the repository, at which the search can stop.
    pub async fn export(&self, tips: &[String], known: &[String]) -> Result<()> {
        if tips.is_empty() {
            return Ok(());
        }
        let directory = self.temporary_directory()?;
        let pack = self.pack(&directory.path().join("export"), &["--local", "--compression=0"], tips, known).await?;
        let input = Input::File(File::open(&pack).at(&pack)?);
        process::printed("git", &self.repository().exchange(&["unpack-objects", "-q"], input).await?).map(drop)
    }

    /// The same for a tree that is close to `parent`'s.
    pub async fn export_tree(&self, tree: &str, parents: &[String]) -> Result<()> {
        self.export(&[self.git().private_commit(tree, parents).await?], parents).await
    }
}
