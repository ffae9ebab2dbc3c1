//! Commits in the user's name, and sending them to a remote.

use std::path::Path;

use super::Git;
use crate::hub::home::text;
use crate::model::Result;

impl Git {
    /// Commits the index, signed if the user's settings say so. Hooks run only if this is [`Git::for_the_user`].
    pub async fn commit_index(&self, message: &str) -> Result<String> {
        // With the default, a line that starts with `#` could be taken for a comment.
        self.bytes(&["commit", "--quiet", "--cleanup=whitespace", "--file=-"], message.as_bytes()).await?;
        self.run(&["rev-parse", "HEAD"]).await
    }

    /// A worktree on no branch, with no files yet.
    pub async fn add_empty_worktree(&self, path: &Path, commit: &str) -> Result<()> {
        self.run(&["worktree", "add", "--quiet", "--detach", "--no-checkout", "--", &text(path), commit])
            .await
            .map(drop)
    }

    /// Makes the index and the files those of a tree, whatever they were. Only for a worktree of AgentHub's own.
    pub async fn force_tree(&self, tree: &str) -> Result<()> {
        self.run(&["read-tree", "--reset", "-u", "--no-recurse-submodules", tree]).await.map(drop)
    }

    /// `core.hooksPath`, which may be relative to each worktree. Asked of [`Git::for_the_user`].
    pub async fn hooks_path(&self) -> Result<Option<String>> {
        self.ask(&["config", "--type=path", "core.hooksPath"]).await
    }

    /// The remote that this branch is pushed to.
    pub async fn push_remote(&self, branch: &str) -> Result<Option<String>> {
        for key in
            [format!("branch.{branch}.pushRemote"), "remote.pushDefault".into(), format!("branch.{branch}.remote")]
        {
            if let Some(remote) = self.ask(&["config", &key]).await?.filter(|remote| remote != ".") {
                return Ok(Some(remote));
            }
        }
        let remotes = self.run(&["remote"]).await?;
        Ok(remotes.lines().find(|remote| *remote == "origin").or(remotes.lines().next()).map(String::from))
    }

    /// Never by force.
    pub async fn push(&self, remote: &str, branch: &str) -> Result<()> {
        self.run(&[
            "push",
            "--quiet",
            "--set-upstream",
            "--",
            remote,
            &format!("refs/heads/{branch}:refs/heads/{branch}"),
        ])
        .await
        .map(drop)
    }
}
