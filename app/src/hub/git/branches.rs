//! Branches.

use super::Git;
use crate::model::Result;

impl Git {
    /// Local branches, most recently changed first.
    pub async fn branches(&self) -> Result<Vec<String>> {
        self.names("refs/heads").await
    }

    pub async fn tags(&self) -> Result<Vec<String>> {
        self.names("refs/tags").await
    }

    async fn names(&self, under: &str) -> Result<Vec<String>> {
        let names = self.run(&["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", under]).await?;
        Ok(names.lines().map(String::from).collect())
    }

    pub async fn current_branch(&self) -> Result<Option<String>> {
        let head = self.ask(&["symbolic-ref", "--quiet", "HEAD"]).await?;
        Ok(head.and_then(|head| head.strip_prefix("refs/heads/").map(String::from)))
    }

    /// Whether git takes this as a branch's name, as it stands: `--branch` also expands `@{-1}`.
    pub async fn is_branch_name(&self, name: &str) -> Result<bool> {
        if name.starts_with('-') || name.starts_with("refs/") || name.contains('\0') || name == "@" {
            return Ok(false);
        }
        Ok(self.ask(&["check-ref-format", "--branch", name]).await?.as_deref() == Some(name))
    }

    pub async fn branch_tip(&self, branch: &str) -> Result<Option<String>> {
        self.commit(&format!("refs/heads/{branch}")).await
    }

    /// Fails if the branch exists. It tracks nothing, and so doesn't contend for the repository's config file.
    pub async fn create_branch(&self, branch: &str, commit: &str) -> Result<()> {
        self.run(&["update-ref", "-m", "AgentHub: new lane", &format!("refs/heads/{branch}"), commit, ""])
            .await
            .map(drop)
    }

    /// Fails if the branch has moved from `commit`.
    pub async fn delete_branch(&self, branch: &str, commit: &str) -> Result<()> {
        self.run(&["update-ref", "-d", &format!("refs/heads/{branch}"), commit]).await.map(drop)
    }

    /// Puts HEAD on a new branch, and leaves the index and the files as they are.
    pub async fn attach_head(&self, branch: &str, commit: &str) -> Result<()> {
        self.create_branch(branch, commit).await?;
        self.run(&["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")]).await.map(drop)
    }

    /// Leaves the index and the files as they are.
    pub async fn detach_head(&self, commit: &str) -> Result<()> {
        self.run(&["update-ref", "--no-deref", "HEAD", commit]).await.map(drop)
    }
}
