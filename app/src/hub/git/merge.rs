//! Merging: on trial, with no checkout; and for real, in one.

use super::Git;
use crate::hub::process;
use crate::model::{Error, Result};

pub struct Trial {
    /// With conflict markers in it, if there are conflicts.
    pub tree: String,
    pub conflicts: Vec<String>,
}

fn names(listing: &str) -> Vec<String> {
    let mut names: Vec<_> = listing.split_terminator('\0').map(String::from).collect();
    names.dedup();
    names
}

impl Git {
    pub async fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>> {
        self.ask(&["merge-base", a, b]).await
    }

    /// The oldest of a branch's own commits that `of` lacks. What was merged into the branch isn't its own.
    pub async fn next_on_mainline(&self, branch: &str, of: &str) -> Result<Option<String>> {
        Ok(self.run(&["rev-list", "--first-parent", branch, "--not", of]).await?.lines().last().map(String::from))
    }

    pub async fn is_ancestor(&self, ancestor: &str, of: &str) -> Result<bool> {
        Ok(self.ask(&["merge-base", "--is-ancestor", ancestor, of]).await?.is_some())
    }

    pub async fn tree_of(&self, commit: &str) -> Result<String> {
        self.run(&["rev-parse", "--verify", &format!("{commit}^{{tree}}")]).await
    }

    pub async fn try_merge(&self, ours: &str, theirs: &str) -> Result<Trial> {
        let output = self
            .output(&["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs], b"")
            .await?;
        let printed = String::from_utf8_lossy(&output.stdout);
        // git also exits with 1 for a bad name, and then prints no tree.
        let (tree, paths) = printed
            .split_once('\0')
            .filter(|_| matches!(output.status.code(), Some(0 | 1)))
            .ok_or_else(|| process::failure("git", &output))?;
        let conflicts = names(paths.trim_end_matches('\0'));
        // A conflict between directories names no file.
        Ok(Trial {
            tree: tree.into(),
            conflicts: if conflicts.is_empty() && !output.status.success() { vec![".".into()] } else { conflicts },
        })
    }

    /// Moves the branch that is checked out here, with its index and its files. Local edits stay, or stop it.
    pub async fn fast_forward(&self, to: &str) -> Result<()> {
        let options = [
            "--ff-only",
            "--no-autostash",
            "--no-overwrite-ignore",
            "--no-verify-signatures",
            "--no-squash",
            "--quiet",
        ];
        self.run_when_unlocked(&[&["merge"], &options[..], &[to]].concat()).await
    }

    /// Fails if the ref isn't at `from`.
    pub async fn move_ref(&self, name: &str, from: &str, to: &str) -> Result<()> {
        self.run(&["update-ref", "-m", "AgentHub", name, to, from]).await.map(drop)
    }

    /// Makes the index HEAD's, and leaves the files alone.
    pub async fn reset_index(&self) -> Result<()> {
        self.run_when_unlocked(&["reset", "--quiet", "--no-recurse-submodules"]).await
    }

    /// Leaves the merge uncommitted, and says which files conflict.
    pub async fn begin_merge(&self, theirs: &str) -> Result<Vec<String>> {
        let options = ["--no-ff", "--no-commit", "--no-autostash", "--no-verify-signatures", "--no-squash", "--quiet"];
        match (self.run(&[&["merge"], &options[..], &[theirs]].concat()).await, self.unmerged().await?) {
            (Err(error @ Error::ProgramFailed { .. }), conflicts) if conflicts.is_empty() => Err(error),
            (_, conflicts) => Ok(conflicts),
        }
    }

    pub async fn unmerged(&self) -> Result<Vec<String>> {
        Ok(names(&self.run(&["ls-files", "-z", "--unmerged", "--format=%(path)"]).await?))
    }

    /// Every path that isn't as HEAD has it. An untracked or ignored directory is named whole, with a last slash.
    pub async fn local_edits(&self) -> Result<Vec<String>> {
        let status = self
            .run(&["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching", "--ignore-submodules"])
            .await?;
        Ok(status.split('\0').filter_map(|entry| entry.get(3..)).map(String::from).collect())
    }
}
