//! A worktree of AgentHub's own, where `git commit` can run with the user's hooks and signing.

use std::path::{Path, PathBuf};

use crate::hub::changes::work::Work;
use crate::hub::git::{self, Git};
use crate::hub::home::{AtPath, create_private_dir, text};
use crate::hub::lanes::prepare;
use crate::hub::{Hub, access, blocking};
use crate::model::Result;

pub struct Scratch {
    path: PathBuf,
    repo: String,
    git_dir: PathBuf,
    /// With and without hooks.
    gits: [Git; 2],
}

impl Scratch {
    pub async fn make(hub: &Hub, work: &Work, commit: &str) -> Result<Self> {
        create_private_dir(&hub.home.scratch())?;
        let (path, repo) =
            (hub.home.scratch().join(format!("landing-{}", &access::new_secret()[..12])), work.row.repo.clone());
        {
            let _repo = hub.named_locks.hold(repo.clone()).await;
            Git::at(&repo).add_empty_worktree(&path, commit).await?;
        }
        let git_dir = Git::at(&path).checkout().await?.git_dir.into();
        // Hooks commonly run tools that the repository has installed for itself.
        let tools = format!(
            "{}/node_modules/.bin:{}",
            repo,
            hub.environment.base().await.get("PATH").map_or("", String::as_str)
        );
        let with_hooks = Git::at(&path).for_the_user(hub).await.with("PATH", tools);
        Ok(Self { gits: [with_hooks.clone(), with_hooks.without_hooks()], path, repo, git_dir })
    }

    /// Gives it a tree's files, and returns where they are.
    pub async fn fill(&self, tree: &str) -> Result<&Path> {
        self.gits[1].force_tree(tree).await.map(|()| self.path.as_path())
    }

    pub async fn commit(&self, tree: &str, parents: &[&String], message: &str, runs_hooks: bool) -> Result<String> {
        let [with_hooks, plain] = &self.gits;
        plain.detach_head(parents[0]).await?;
        plain.force_tree(tree).await?;
        if let Some(other) = parents.get(1) {
            std::fs::write(self.git_dir.join("MERGE_HEAD"), format!("{other}\n")).at(&self.git_dir)?;
            // Without this, git drops a parent that the other one contains.
            std::fs::write(self.git_dir.join("MERGE_MODE"), "no-ff").at(&self.git_dir)?;
        }
        if !runs_hooks {
            return plain.commit_index(message).await;
        }
        // A directory of hooks may be ignored, as husky's is, and so not be in a new worktree.
        if let Some(hooks) = with_hooks
            .hooks_path()
            .await?
            .filter(|hooks| Path::new(hooks).is_relative() && !self.path.join(hooks).exists())
        {
            let (repo, path) = (PathBuf::from(&self.repo), self.path.clone());
            blocking(move || prepare::copy(&repo, &path, Path::new(&hooks))).await??;
        }
        with_hooks.commit_index(message).await
    }

    pub async fn remove(self) {
        let _ = Git::at(&self.repo).discard_worktree(&text(&self.path)).await;
    }
}

/// Only while no landing or snapshot is under way.
pub async fn clear(hub: &Hub) {
    for path in hub.home.scratch().read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if let Some(git_dir) = git::linked_git_dir(&path) {
            let _ = Git::at(git::common_dir(&git_dir)).discard_worktree(&text(&path)).await;
        }
        let _ = std::fs::remove_dir_all(path);
    }
}
