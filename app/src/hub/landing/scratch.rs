//! A worktree of AgentHub's own. A check runs in one, and one with no files gives a commit a HEAD of its own.

use std::fs;
use std::path::{Path, PathBuf};

use super::hooks;
use crate::hub::changes::work::Work;
use crate::hub::git::{self, Git};
use crate::hub::home::{AtPath, create_private_dir, text};
use crate::hub::{Hub, access, blocking, lanes, process};
use crate::model::Result;

/// In its git directory: the name of the branch that was made for it.
const BRANCH_NOTE: &str = "AGENTHUB_BRANCH";

pub struct Scratch {
    path: PathBuf,
    git_dir: PathBuf,
}

impl Scratch {
    pub async fn make(hub: &Hub, work: &Work, commit: &str) -> Result<Self> {
        create_private_dir(&hub.home.scratch())?;
        let path = hub.home.scratch().join(format!("landing-{}", &access::new_secret()[..12]));
        let _repo = process::unless_cancelled(hub.named_locks.hold(work.row.repo.clone())).await?;
        process::uncancellable(Git::at(&work.row.repo).add_empty_worktree(&path, commit)).await?;
        let git_dir = git::linked_git_dir(&path).unwrap_or_default();
        git::share_keys(&git_dir)?;
        Ok(Self { path, git_dir })
    }

    /// Gives it a tree's files, and returns where they are.
    pub async fn fill(&self, hub: &Hub, tree: &str) -> Result<&Path> {
        Git::at(&self.path).for_the_user(hub).await.without_hooks().force_tree(tree).await?;
        Ok(&self.path)
    }

    /// git in the lane's directory, with this worktree's HEAD. Hooks often read the branch's name, so that is on a
    /// branch which is named after the lane's. `merging` are a commit's further parents.
    pub async fn in_lane(&self, hub: &Hub, work: &Work, merging: &[String]) -> Result<Git> {
        let own = Git::at(&self.path);
        if let Some(lane_branch) = work.workdir.branch().await? {
            let branch = format!("{lane_branch}-landing");
            if own.branch_tip(&branch).await?.is_none() {
                self.write(BRANCH_NOTE, &branch)?;
                own.attach_head(&branch, &own.head().await?).await?;
            }
        }
        if !merging.is_empty() {
            self.write("MERGE_HEAD", &(merging.join("\n") + "\n"))?;
            // Without this, git drops a parent that the other one contains.
            self.write("MERGE_MODE", "no-ff")?;
        }
        Ok(hooks::git_in_lane(hub, work, &self.git_dir).await)
    }

    fn write(&self, name: &str, content: &str) -> Result<()> {
        fs::write(self.git_dir.join(name), content).at(&self.git_dir)
    }

    pub async fn remove(self) {
        if let Err(error) = process::uncancellable(self.try_to_remove()).await {
            tracing::warn!("{} stays until the next start: {error}", self.path.display());
        }
    }

    async fn try_to_remove(&self) -> Result<()> {
        let repository = Git::at(git::common_dir(&self.git_dir));
        if let Ok(branch) = fs::read_to_string(self.git_dir.join(BRANCH_NOTE)) {
            repository.delete_ref(&format!("refs/heads/{branch}")).await?;
        }
        // git would give up at a read-only directory, and leave the rest.
        let directories = [self.git_dir.clone(), self.path.clone()];
        blocking(move || directories.iter().try_for_each(|directory| lanes::delete_directory(directory))).await?
    }
}

/// Only while no landing or snapshot is under way.
pub async fn clear(hub: &Hub) {
    for path in hub.home.scratch().read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        // A check may have pointed the link elsewhere.
        let own_git_dir =
            git::linked_git_dir(&path).filter(|git_dir| git::recorded_location(git_dir).as_ref() == Some(&path));
        match own_git_dir {
            Some(git_dir) => {
                if let Err(error) = git::end_strays(&path).await {
                    tracing::warn!("git may still be running in {}: {error}", text(&path));
                }
                Scratch { path, git_dir }.remove().await;
            }
            None => {
                if let Err(error) = lanes::delete_directory(&path) {
                    tracing::warn!("a scratch file stays: {error}");
                }
            }
        }
    }
}
