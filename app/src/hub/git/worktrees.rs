//! Linked worktrees.

use std::fs;
use std::path::{Path, PathBuf};

use super::Git;
use crate::hub::home::text;
use crate::model::Result;

/// One of these exists while a merge or the like waits for the user.
const MERGE_REFS: [&str; 3] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

impl Git {
    /// Makes a worktree that has no files yet, which is quick and runs nothing of the user's.
    pub async fn register_worktree(&self, path: &str, branch: &str) -> Result<()> {
        self.run(&["worktree", "add", "--quiet", "--no-checkout", "--", path, branch]).await.map(drop)
    }

    /// Where this directory is in its checkout, unless it is the top.
    pub async fn subdirectory(&self) -> Result<Option<String>> {
        let prefix = self.ask(&["rev-parse", "--show-prefix"]).await?.unwrap_or_default();
        Ok(prefix.strip_suffix('/').map(String::from))
    }

    /// Deletes a worktree and whatever is in it. Only for one that was never handed to the user.
    pub async fn discard_worktree(&self, path: &str) -> Result<()> {
        self.run(&["worktree", "remove", "--force", "--force", "--", path]).await.map(drop)
    }

    /// The worktrees that have a branch checked out.
    pub async fn worktrees_on(&self, branch: &str) -> Result<Vec<String>> {
        let listing = self.run(&["worktree", "list", "--porcelain"]).await?;
        let wanted = format!("branch refs/heads/{branch}");
        let entries = listing.split("\n\n").filter(|entry| entry.lines().any(|line| line == wanted));
        Ok(entries.filter_map(|entry| entry.lines().next()?.strip_prefix("worktree ")).map(String::from).collect())
    }

    /// The checkout that is in the middle of a merge or the like on a branch. One that is rebasing or bisecting it is
    /// on it although its HEAD is detached.
    pub async fn worktree_busy_with(&self, branch: &str) -> Result<Option<String>> {
        let common = PathBuf::from(self.run(&["rev-parse", "--path-format=absolute", "--git-common-dir"]).await?);
        let linked = common.join("worktrees").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_busy = |git_dir: &PathBuf| {
            let names = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
            let mut named = names.into_iter().flat_map(|name| fs::read_to_string(git_dir.join(name)));
            let is_merging = MERGE_REFS.iter().any(|name| git_dir.join(name).exists());
            named.any(|name| name.trim_end().trim_start_matches("refs/heads/") == branch)
                || (is_merging && super::checked_out_branch(git_dir).flatten().is_some_and(|own| own == branch))
        };
        if let Some(git_dir) = linked.chain([common.clone()]).find(is_busy) {
            return Ok(Some(text(&recorded_location(&git_dir).unwrap_or(self.directory.clone()))));
        }
        if common.join("reftable").is_dir() { self.worktree_merging_on(branch).await } else { Ok(None) }
    }

    /// With reftables, HEAD and most of [`MERGE_REFS`] are not files, so git has to be asked for them.
    async fn worktree_merging_on(&self, branch: &str) -> Result<Option<String>> {
        for worktree in self.worktrees_on(branch).await? {
            for name in MERGE_REFS {
                if Self::at(&worktree).commit(name).await?.is_some() {
                    return Ok(Some(worktree));
                }
            }
        }
        Ok(None)
    }
}

/// What changes whenever a checkout's HEAD does, in a repository that uses reftables.
pub fn reftable_stamp(git_dir: &Path) -> Option<String> {
    fs::read_to_string(git_dir.join("reftable/tables.list")).ok()
}

/// Whether `worktree` is a real directory whose `.git` file names `git_dir`, which need not exist any more.
pub fn is_linked_to(worktree: &Path, git_dir: &Path) -> bool {
    !worktree.is_symlink() && linked_git_dir(worktree) == Some(resolved(git_dir))
}

pub fn linked_git_dir(worktree: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(worktree.join(".git")).ok()?;
    Some(resolved(&worktree.join(link.trim_end().strip_prefix("gitdir: ")?)))
}

/// Where the repository keeps what all its worktrees share.
pub fn common_dir(git_dir: &Path) -> PathBuf {
    fs::read_to_string(git_dir.join("commondir"))
        .map_or(git_dir.into(), |link| resolved(&git_dir.join(link.trim_end())))
}

/// Where a git directory says that its worktree is.
pub fn recorded_location(git_dir: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(git_dir.join("gitdir")).ok()?;
    Some(resolved(git_dir.join(link.trim_end()).parent()?))
}

/// Without links and `..`, as far as the path exists: `worktree.useRelativePaths` makes both links relative.
fn resolved(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (_, Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    }
}
