//! Commits in the user's name, and sending them to a remote.

use std::path::{Path, PathBuf};

use super::{Authorship, Git, Index};
use crate::hub::home::text;
use crate::model::{Error, Result};

/// The user's settings that bear on a commit.
#[derive(Default)]
pub struct CommitSettings {
    /// `core.hooksPath`, which may be relative to each worktree.
    pub hooks_path: Option<PathBuf>,
    /// Newer releases of git also run hooks that are named in the settings.
    pub has_configured_hooks: bool,
    pub signs: bool,
}

impl Git {
    /// Asked of [`Git::for_the_user`].
    pub async fn commit_settings(&self) -> Result<CommitSettings> {
        let (hooks_path, configured, signs) = tokio::try_join!(
            self.ask(&["config", "--type=path", "core.hooksPath"]),
            self.ask(&["config", "--get-regexp", r"^hook\..*\.command$"]),
            self.ask(&["config", "--type=bool", "commit.gpgSign"]),
        )?;
        Ok(CommitSettings {
            hooks_path: hooks_path.map(PathBuf::from),
            has_configured_hooks: configured.is_some(),
            signs: signs.as_deref() == Some("true"),
        })
    }

    pub fn with_index(self, index: &Index) -> Self {
        self.with("GIT_INDEX_FILE", index.file())
    }

    /// Runs `git commit`, with the hooks if this is [`Git::for_the_user`].
    pub async fn commit_index(&self, message: &str) -> Result<()> {
        // With the default, a line that starts with `#` could be taken for a comment.
        match self.bytes(&["commit", "--quiet", "--cleanup=whitespace", "--file=-"], message.as_bytes()).await {
            Err(Error::ProgramFailed { detail, .. }) if detail.ends_with("failed to write commit object") => {
                Err(Error::SigningFailed { detail })
            }
            outcome => outcome.map(drop),
        }
    }

    /// Makes the commit that `git commit` would, but for its hooks. No ref moves.
    pub async fn commit_tree(
        &self,
        tree: &str,
        parents: &[String],
        message: &str,
        settings: &CommitSettings,
    ) -> Result<String> {
        let message = self.bytes(&["stripspace"], message.as_bytes()).await?;
        let mut args = vec!["commit-tree", if settings.signs { "--gpg-sign" } else { "--no-gpg-sign" }, tree];
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        match self.bytes(&args, &message).await {
            Err(Error::ProgramFailed { detail, .. }) if settings.signs => Err(Error::SigningFailed { detail }),
            printed => Ok(String::from_utf8_lossy(&printed?).trim().into()),
        }
    }

    pub fn with_author(self, author: &Authorship) -> Self {
        let named = self.with("GIT_AUTHOR_NAME", &author.name).with("GIT_AUTHOR_EMAIL", &author.email);
        named.with("GIT_AUTHOR_DATE", &author.date)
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

    /// Never by force, and with none of the tags that the user's settings would send along.
    pub async fn push(&self, remote: &str, branch: &str) -> Result<()> {
        let refspec = format!("refs/heads/{branch}:refs/heads/{branch}");
        self.run(&["push", "--quiet", "--set-upstream", "--no-follow-tags", "--", remote, &refspec]).await.map(drop)
    }
}
