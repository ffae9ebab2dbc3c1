//! A change to a checkout's files, its index and a ref, which is made wholly or not at all.
//!
//! All that is slow or likely to fail is prepared apart first. Then, under git's own lock on the index, the files are
//! exchanged and the ref is moved. That move decides it, and the [`Journal`] does the rest.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::files::{Stamp, copy_file, files_under, fingerprint, has_file};
use super::index::{Difference, Index, copy_index, joined};
use super::journal::{Decision, Journal};
use super::swap::Swap;
use super::{Git, Workdir, recorded_location, strays};
use crate::hub::home::{AtPath, create_private_dir, text};
use crate::hub::{blocking, operations, process};
use crate::model::{Error, OperationStep, Result};

/// How long the user's own git is waited for.
const GIT_PATIENCE: Duration = Duration::from_secs(5);
const GIT_PAUSE: Duration = Duration::from_millis(50);
/// For more files than this, having git look at all of them is quicker than naming them.
const MAX_NAMED_FILES: usize = 100;

pub struct Transition {
    workdir: Workdir,
    journal: Journal,
    deleted: Vec<PathBuf>,
    new_submodules: Vec<PathBuf>,
    /// The branch that has to be checked out, or none for a detached HEAD.
    branch: Option<String>,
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
            new_submodules: Vec::new(),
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
            self.new_submodules.extend(difference.new.is_some().then(|| difference.path.clone()));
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

    fn top_of(&self, git_dir: &Path) -> PathBuf {
        recorded_location(git_dir).unwrap_or_else(|| self.workdir.top.clone())
    }

    /// Returns the checkout that is busy. `git switch` and `git commit` go on after they have given their lock back.
    async fn try_to_lock(&self) -> Result<Option<PathBuf>> {
        if let Some(git_dir) = self.journal.lock()? {
            return Ok(Some(self.top_of(git_dir)));
        }
        strays::users_git_in(self.journal.locked.iter().map(|git_dir| self.top_of(git_dir.as_ref())).collect()).await
    }

    async fn lock(&self) -> Result<()> {
        let began = Instant::now();
        while let Some(busy) = self.try_to_lock().await? {
            self.journal.unlock()?;
            if began.elapsed() > GIT_PATIENCE {
                return Err(Error::GitIsRunning { path: text(&busy) });
            }
            operations::step(OperationStep::WaitingForGit);
            process::unless_cancelled(tokio::time::sleep(GIT_PAUSE)).await?;
        }
        let index_stamp = Stamp::of(&self.workdir.git_dir.join("index"));
        let has_head_moved = self.head.is_some() && self.journal.git().commit("HEAD").await? != self.head;
        if has_head_moved
            || self.workdir.branch().await? != self.branch
            || self.index_stamp.is_some_and(|found| found != index_stamp)
        {
            return Err(Error::CheckoutChanged { path: text(&self.workdir.top) });
        }
        Ok(())
    }

    /// Whether the user's git was at work in the checkout, or has left it on another branch. It waits for that to end.
    pub async fn was_unsettled(self) -> Result<bool> {
        self.journal.store()?;
        let checking = async {
            let was_busy = self.try_to_lock().await?.is_some();
            self.journal.unlock()?;
            self.lock().await.map(|()| was_busy)
        };
        let outcome = checking.await;
        self.journal.settle().await?;
        if matches!(outcome, Err(Error::CheckoutChanged { .. })) { Ok(true) } else { outcome }
    }

    async fn swap_files(&self) -> Result<()> {
        let swap = self.journal.swap.clone();
        blocking(move || swap.apply()).await?
    }

    /// Without this, git's plumbing would take the new files for edited ones until the next `git status`.
    async fn refresh_new_index(&self) -> Result<()> {
        let incoming: Vec<_> = self.incoming().map(PathBuf::from).collect();
        if incoming.is_empty() || !self.journal.new_index().exists() {
            return Ok(());
        }
        // A filter's script may be among the new files.
        let git = self.journal.git().with("GIT_INDEX_FILE", self.journal.new_index()).without_own_filters().await?;
        let named = ["--literal-pathspecs", "add", "--refresh", "--pathspec-from-file=-", "--pathspec-file-nul"];
        // Either fails for a file in conflict or one that isn't tracked, which is of no account.
        let refreshed = match incoming.len() {
            ..=MAX_NAMED_FILES => git.output(&named, &joined(&incoming)).await,
            _ => git.output(&["update-index", "-q", "--unmerged", "--refresh"], b"").await,
        };
        refreshed.map(drop)
    }

    /// Runs the steps up to the decision, and then finishes or undoes them.
    async fn settle_after(&self, steps: impl Future<Output = Result<()>>) -> Result<()> {
        self.journal.store()?;
        let outcome = steps.await.and_then(|()| self.journal.mark_decided());
        let is_made = process::uncancellable(self.journal.settle()).await?;
        if is_made { Ok(()) } else { outcome }
    }

    /// `reason` goes into the reflog. `check` has the last word, under the lock.
    pub async fn apply_if(self, reason: &str, check: impl Future<Output = Result<()>>) -> Result<()> {
        let steps = async {
            self.lock().await?;
            check.await?;
            self.swap_files().await?;
            self.refresh_new_index().await?;
            match &self.journal.decision {
                Decision::MoveRef { name, from, to } => {
                    process::uncancellable(self.journal.git().move_ref(name, from, to, reason)).await
                }
                _ => Ok(()),
            }
        };
        self.settle_after(steps).await?;
        // git takes a submodule with no directory for deleted.
        self.new_submodules.iter().try_for_each(|path| fs::create_dir_all(self.workdir.top.join(path)).at(path))
    }

    pub async fn apply(self, reason: &str) -> Result<()> {
        self.apply_if(reason, async { Ok(()) }).await
    }

    /// Runs `git commit` on the new index, as `git commit --all` does: the real one is locked, and replaced on success.
    pub async fn commit(mut self, git: Git, head: Option<&String>, message: &str) -> Result<String> {
        let git = git.with("GIT_INDEX_FILE", self.journal.new_index());
        self.head = head.cloned();
        self.journal.store()?;
        let mut outcome = self.lock().await;
        if outcome.is_ok() {
            operations::step(OperationStep::Hooks);
            self.journal.decision = Decision::Commit { from: head.cloned() };
            outcome = async {
                self.journal.store()?;
                git.commit_index(message).await
            }
            .await;
        }
        // git has said that it made no commit, so if HEAD has moved, that is someone else's doing.
        if matches!(outcome, Err(Error::ProgramFailed { .. })) {
            self.journal.decision = Decision::Mark;
        }
        self.settle_after(async { outcome }).await?;
        process::uncancellable(git.head()).await
    }

    /// Has the new files in the checkout only while `work` runs. The index stays as it is, and so does a lent file that
    /// is edited meanwhile.
    pub async fn lend_during<T>(mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.journal.locked.clear();
        self.journal.store()?;
        let outcome = async {
            self.swap_files().await?;
            work.await
        };
        let outcome = outcome.await;
        process::uncancellable(self.journal.settle()).await?;
        outcome
    }
}
