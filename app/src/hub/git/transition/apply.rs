//! Carrying a prepared transition out, under git's own locks.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Transition;
use crate::hub::git::files::Stamp;
use crate::hub::git::index::joined;
use crate::hub::git::journal::Decision;
use crate::hub::git::{Git, recorded_location, strays};
use crate::hub::home::text;
use crate::hub::{blocking, operations, process};
use crate::model::{Error, OperationStep, Result};

/// How long the user's own git is waited for.
const GIT_PATIENCE: Duration = Duration::from_secs(5);
const GIT_PAUSE: Duration = Duration::from_millis(50);
/// For more files than this, having git look at all of them is quicker than naming them.
const MAX_NAMED_FILES: usize = 100;

impl Transition {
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
        self.settle_after(steps).await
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
            outcome = match self.journal.store() {
                Ok(()) => git.commit_index(message).await,
                failed => failed,
            };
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
