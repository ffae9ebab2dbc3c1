//! Making a commit in the user's name without moving any branch of theirs, with their hooks and their signature.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::scratch::Scratch;
use super::{hooks, rewrites};
use crate::hub::changes::work::Work;
use crate::hub::git::{self, Authorship, CommitSettings, Git, Index, Transition};
use crate::hub::{Hub, changes, gates, operations, process};
use crate::model::{OperationStep, Result};

const COMMIT_HOOKS: [&str; 4] = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

pub struct Committer<'a> {
    pub hub: &'a Hub,
    pub work: &'a Work,
    pub settings: CommitSettings,
    git: Git,
}

/// The lane's files as they are on the disk, and an index that holds them.
pub struct LaneFiles<'a> {
    pub tree: &'a str,
    pub index: &'a Index,
}

impl<'a> Committer<'a> {
    pub async fn new(hub: &'a Hub, work: &'a Work) -> Result<Self> {
        let git = work.workdir.repository().for_the_user(hub).await;
        Ok(Self { hub, work, settings: git.commit_settings().await?, git: git.without_hooks() })
    }

    pub fn has_hooks(&self) -> bool {
        let directory = match &self.settings.hooks_path {
            // What is there depends on the files that are committed.
            Some(path) if path.is_relative() => return true,
            Some(path) => path.clone(),
            None => git::common_dir(&self.work.workdir.git_dir).join("hooks"),
        };
        let is_executable = |hook: &Path| hook.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0);
        self.settings.has_configured_hooks || COMMIT_HOOKS.iter().any(|name| is_executable(&directory.join(name)))
    }

    pub async fn without_hooks(&self, tree: &str, parents: &[String], message: &str) -> Result<String> {
        self.commit_as(self.git.clone(), tree, parents, message).await
    }

    /// Makes an existing commit again, with other files and parents.
    pub async fn again(&self, original: &Authorship, tree: &str, parents: &[String]) -> Result<String> {
        self.commit_as(self.git.clone().with_author(original), tree, parents, &original.message).await
    }

    async fn commit_as(&self, git: Git, tree: &str, parents: &[String], message: &str) -> Result<String> {
        self.work.workdir.export_tree(tree, parents).await?;
        if self.settings.signs {
            operations::step(OperationStep::Signing);
        }
        git.commit_tree(tree, parents, message, &self.settings).await
    }

    /// The hooks run in the lane's own directory, where all that they need is installed. For that long, the files in
    /// which `tree` differs from the lane's are put there, and HEAD is the first of `parents`.
    pub async fn with_hooks(
        &self,
        files: LaneFiles<'_>,
        tree: &str,
        parents: &[String],
        message: &str,
    ) -> Result<String> {
        if !self.has_hooks() {
            return self.without_hooks(tree, parents, message).await;
        }
        let Self { hub, work, .. } = *self;
        work.workdir.export_tree(tree, parents).await?;
        let index = work.workdir.duplicate(files.index)?;
        let mut loan = Transition::new(&work.workdir, None)?;
        let lent = loan.switch(&index, files.tree, tree).await?;
        // Submodules aren't lent, so a hook's `git add --update` would take the base's back to the lane's.
        let submodules = lent.iter().filter(|one| one.new.is_some() && !one.has_new_file());
        index.assume_unchanged(&submodules.map(|one| one.path.clone()).collect::<Vec<_>>()).await?;
        hooks::add_tools(work, &self.settings, &mut loan).await?;
        loan.find_outgoing().await?;
        if files.tree != tree {
            // Its result would be for files that the lane never had.
            gates::stop(hub, work.row.id).await;
        }

        let scratch = Scratch::make(hub, work, &parents[0]).await?;
        let committing = async {
            let git = scratch.in_lane(hub, work, &parents[1..]).await?.with_index(&index);
            operations::step(OperationStep::Hooks);
            let lending = async {
                let committed = loan.lend_during(git.commit_index(message)).await;
                if !lent.is_empty() {
                    process::uncancellable(Box::pin(rewrites::reclaim(hub, work, files.tree, tree, &lent))).await?;
                }
                committed
            };
            changes::without_looking(hub, work.row.id, lending).await?;
            git.head().await
        };
        let commit = committing.await;
        scratch.remove().await;
        commit
    }
}
