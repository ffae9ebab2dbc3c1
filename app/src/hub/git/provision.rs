//! Filling a new worktree: its keys, its tracked and ignored files, and its submodules.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::{Git, common_dir};
use crate::hub::home::{AtPath, text};
use crate::model::Result;

/// Lets a linked worktree use the keys of a repository that git-crypt has unlocked. git-crypt looks for them in the
/// worktree's own git directory, and without them its filter fails the checkout.
pub fn share_keys(git_dir: &Path) -> Result<()> {
    let keys = common_dir(git_dir).join("git-crypt");
    let link = git_dir.join("git-crypt");
    if !keys.is_dir() || link.symlink_metadata().is_ok() {
        return Ok(());
    }
    symlink(&keys, &link).at(link)
}

impl Git {
    /// The setting that makes a new worktree run this checkout's hooks, as `git worktree add` does. Otherwise a relative
    /// `core.hooksPath` would miss hooks that are ignored, and would run whatever the new worktree's branch holds.
    pub async fn hooks_setting(&self) -> Result<String> {
        let directory = self.run(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"]).await?;
        Ok(format!("core.hooksPath={directory}"))
    }

    /// Writes the index and the files of an empty worktree.
    pub async fn check_out_head(&self, hooks_setting: &str) -> Result<()> {
        self.run(&["-c", hooks_setting, "reset", "--hard", "--no-recurse-submodules", "--quiet"]).await.map(drop)
    }

    /// Runs `post-checkout` with the arguments that mean a new checkout.
    pub async fn run_checkout_hook(&self, hooks_setting: &str) -> Result<()> {
        let head = self.run(&["rev-parse", "HEAD"]).await?;
        let nothing = "0".repeat(head.len());
        let hook =
            ["-c", hooks_setting, "hook", "run", "--ignore-missing", "post-checkout", "--", &nothing, &head, "1"];
        self.run(&hook).await.map(drop)
    }

    /// The ignored files here that a file of patterns names.
    pub async fn ignored_files_named_by(&self, patterns: &Path) -> Result<Vec<PathBuf>> {
        let named = self
            .bytes(&["ls-files", "-z", "--others", "--ignored", &format!("--exclude-from={}", text(patterns))], b"")
            .await?;
        // It exits with 1 when none is ignored.
        let ignored = self.output(&["check-ignore", "-z", "--stdin"], &named).await?.stdout;
        Ok(ignored
            .split(|byte| *byte == 0)
            .filter(|path| !path.is_empty())
            .map(|path| OsStr::from_bytes(path).into())
            .collect())
    }

    /// The submodules that have uncommitted edits. A look doesn't go into them.
    pub async fn edited_submodules(&self) -> Result<Vec<String>> {
        let args = ["config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$"];
        let settings = self.ask(&args).await?.unwrap_or_default();
        let paths: Vec<_> = settings.split('\0').filter_map(|entry| Some(entry.split_once('\n')?.1)).collect();
        let mut edited = Vec::new();
        for path in paths {
            let top = self.directory.join(path);
            if top.join(".git").exists() {
                let submodule = Self::at(top).without_own_filters().await?;
                let status = submodule.ask(&["status", "--porcelain", "-unormal", "--ignore-submodules=dirty"]).await?;
                edited.extend(status.filter(|status| !status.is_empty()).map(|_| path.to_owned()));
            }
        }
        Ok(edited)
    }

    /// Whether every submodule is checked out here.
    pub async fn has_its_submodules(&self) -> Result<bool> {
        Ok(self
            .ask(&["submodule", "status", "--recursive"])
            .await?
            .is_some_and(|status| !status.is_empty() && !status.lines().any(|line| line.starts_with('-'))))
    }

    /// git refuses a submodule at a local path unless it is told that the user wants it.
    pub async fn check_out_submodules(&self, may_be_local: bool) -> Result<()> {
        let allowed: &[_] = if may_be_local { &["-c", "protocol.file.allow=always"] } else { &[] };
        self.run(&[allowed, &["submodule", "--quiet", "update", "--init", "--recursive", "--checkout"]].concat())
            .await
            .map(drop)
    }

    pub async fn delete_refs_under(&self, prefix: &str) -> Result<()> {
        let deletions = self.bytes(&["for-each-ref", "--format=delete %(refname)", prefix], b"").await?;
        self.bytes(&["update-ref", "--stdin"], &deletions).await.map(drop)
    }
}
