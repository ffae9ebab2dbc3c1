//! A change to a checkout's files, its index and a ref, which is made wholly or not at all.
//!
//! All that is slow or likely to fail is prepared apart first. Then, under git's own lock on the index, the files are
//! exchanged and the ref is moved. That move decides it, and the [`Journal`] does the rest.

mod apply;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::files::{Stamp, copy_file, files_under, fingerprint, has_file};
use super::index::{Difference, Index, copy_index, joined};
use super::journal::{Decision, Journal};
use super::swap::Swap;
use super::{Git, Workdir};
use crate::hub::blocking;
use crate::hub::home::{AtPath, create_private_dir};
use crate::model::Result;

pub struct Transition {
    workdir: Workdir,
    journal: Journal,
    deleted: Vec<PathBuf>,
    /// The branch that has to be checked out, or none for a detached HEAD.
    branch: Option<String>,
    /// The commit that HEAD has to be at, if no ref is moved.
    head: Option<String>,
    runs_filters_of_the_checkout: bool,
    /// The index that the new one was made from, if nothing may have been staged since.
    index_stamp: Option<Option<Stamp>>,
}

impl Drop for Transition {
    fn drop(&mut self) {
        Journal::discard(self.journal.directory.as_ref());
    }
}

impl Transition {
    pub fn new(workdir: &Workdir, branch: Option<String>) -> Result<Self> {
        create_private_dir(&workdir.journal)?;
        let directory = TempDir::new_in(&workdir.journal).at(&workdir.journal)?.keep();
        let journal = Journal {
            swap: Swap::new(&workdir.top, &directory, Vec::new(), &[])?,
            directory: directory.into(),
            git_dir: workdir.git_dir.clone().into(),
            locked: vec![workdir.git_dir.clone().into()],
            ..Journal::default()
        };
        let transition = Self {
            workdir: workdir.clone(),
            journal,
            deleted: Vec::new(),
            branch,
            head: None,
            runs_filters_of_the_checkout: true,
            index_stamp: None,
        };
        fs::create_dir(transition.staging()).at(transition.staging())?;
        Ok(transition)
    }

    fn staging(&self) -> PathBuf {
        Path::new(&self.journal.directory).join("new")
    }

    /// A copy of the checkout's index. If the original changes before the transition is applied, that is refused.
    pub fn copy_of_index(&mut self) -> Result<Index> {
        self.index_stamp = Some(Stamp::of(&self.workdir.git_dir.join("index")));
        self.workdir.copy_of_index()
    }

    pub fn run_no_filter_of_the_checkout(&mut self) {
        self.runs_filters_of_the_checkout = false;
    }

    async fn git_in_staging(&self, index: &Index) -> Result<Git> {
        let git = self.workdir.git().with_index(index);
        git.in_place_of_checkout(&self.staging(), self.runs_filters_of_the_checkout).await
    }

    /// After [`Self::switch`]: prepares these of its files even if a sparse checkout wouldn't have them.
    pub async fn insist_on(&self, index: &Index, paths: Vec<PathBuf>) -> Result<()> {
        let missing: Vec<_> = paths.into_iter().filter(|path| !has_file(&self.staging(), path)).collect();
        if !missing.is_empty() {
            let args = ["checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin"];
            self.git_in_staging(index).await?.bytes(&args, &joined(&missing)).await?;
        }
        Ok(())
    }

    /// Prepares the files that differ between two trees, through the user's filters, and moves `index` on with them.
    pub async fn switch(&mut self, index: &Index, from: &str, to: &str) -> Result<Vec<Difference>> {
        let differences = index.git.differences(from, to).await?;
        if differences.is_empty() {
            return Ok(differences);
        }
        // In an empty directory, git finds nothing in the way and writes only what differs.
        let git = self.git_in_staging(index).await?;
        let written_at = index.file().metadata().and_then(|file| file.modified());
        git.run(&["read-tree", "-m", "-u", "--no-recurse-submodules", from, to]).await?;
        // git rereads a file that was noted in the same second as the index was written. It couldn't check those here,
        // so with a later time the index would hide an edit that kept a file's size.
        if let Ok(time) = written_at {
            fs::File::open(index.file()).and_then(|file| file.set_modified(time)).at(index.file())?;
        }
        for difference in differences.iter().filter(|difference| !difference.has_new_file()) {
            self.deleted.extend(difference.has_old_file().then(|| difference.path.clone()));
            self.journal.submodules.extend(difference.new.is_some().then(|| difference.path.clone().into()));
        }
        let on_disk = differences.iter().filter(|one| one.has_new_file() && has_file(&self.workdir.top, &one.path));
        self.insist_on(index, on_disk.map(|one| one.path.clone()).collect()).await?;
        Ok(differences)
    }

    /// Has these paths get exact copies of the same under another directory, unless they are that already.
    pub fn copy_in(&mut self, source: &Path, paths: &[PathBuf]) -> Result<()> {
        self.leave(&paths.iter().map(PathBuf::as_path).collect())?;
        for path in paths {
            let file = source.join(path);
            if !has_file(&self.workdir.top, path) || fingerprint(&file) != fingerprint(&self.workdir.top.join(path)) {
                copy_file(&file, &self.staging().join(path)).at(file)?;
            }
        }
        Ok(())
    }

    pub fn link(&self, path: &Path, target: &Path) -> Result<()> {
        let link = self.staging().join(path);
        fs::create_dir_all(link.parent().unwrap_or(&link))
            .and_then(|()| std::os::unix::fs::symlink(target, &link))
            .at(link)
    }

    pub fn delete(&mut self, path: &Path) {
        self.deleted.push(path.into());
    }

    /// Takes back what was prepared for these paths.
    pub fn leave(&mut self, paths: &HashSet<&Path>) -> Result<()> {
        self.deleted.retain(|path| !paths.contains(path.as_path()));
        let staging = self.staging();
        let prepared = paths.iter().filter(|path| has_file(&staging, path)).map(|path| staging.join(path));
        prepared.into_iter().try_for_each(|file| fs::remove_file(&file).at(file))
    }

    /// Ends the preparation of files, and finds what they would replace. One that changes from here on stops it all.
    pub async fn find_outgoing(&mut self) -> Result<()> {
        let top = self.workdir.top.clone();
        let directory = PathBuf::from(&self.journal.directory);
        let staging = self.staging();
        let deleted = self.deleted.clone();
        self.journal.swap = blocking(move || Swap::new(&top, &directory, files_under(&staging), &deleted)).await??;
        Ok(())
    }

    pub fn incoming(&self) -> impl Iterator<Item = &Path> {
        self.journal.swap.incoming()
    }

    pub fn outgoing(&self) -> impl Iterator<Item = &Path> {
        self.journal.swap.outgoing()
    }

    /// Where the file is now that a path will have afterwards. If it will have none, nothing is there.
    pub fn file_after(&self, path: &Path) -> PathBuf {
        let is_kept = !has_file(&self.staging(), path) && self.outgoing().all(|other| other != path);
        if is_kept { self.workdir.top.join(path) } else { self.staging().join(path) }
    }

    /// Every object that it names must be in the repository.
    pub fn replace_index(&self, index: &Index) -> Result<()> {
        copy_index(&index.file(), &self.journal.new_index())
    }

    pub fn move_ref(&mut self, name: &str, from: &str, to: &str) {
        if from == to {
            return self.keep_head_at(from);
        }
        self.journal.decision = Decision::MoveRef { name: name.into(), from: from.into(), to: to.into() };
    }

    /// Refuses the transition if someone commits first.
    pub fn keep_head_at(&mut self, commit: &str) {
        self.head = Some(commit.into());
    }

    pub fn set_git_file(&mut self, name: &str, content: Option<String>) {
        self.journal.git_files.push((name.into(), content));
    }

    /// Keeps git from changing another checkout meanwhile.
    pub fn also_lock(&mut self, git_dir: &Path) {
        self.journal.locked.push(git_dir.into());
    }
}
