//! Linked worktrees.

use std::fs;
use std::path::{Path, PathBuf};

use super::Git;
use crate::hub::home::AtPath;
use crate::hub::process;
use crate::model::Result;

impl Git {
    pub async fn add_worktree(&self, path: &str, branch: &str) -> Result<()> {
        self.run(&["worktree", "add", "--quiet", "--", path, branch]).await.map(drop)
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

    /// A tree of what is staged, written from a copy of the index. Run in a git directory.
    pub async fn staged_tree(&self) -> Result<Option<String>> {
        let copy = self.0.join("index.agenthub");
        if fs::copy(self.0.join("index"), &copy).is_err() {
            return Ok(None);
        }
        let tree = self.write_tree(&copy).await;
        fs::remove_file(&copy).at(copy)?;
        Ok(tree.ok())
    }

    /// A tree can't hold a conflict, so each side of one is filed under a name of its own as well.
    async fn write_tree(&self, index: &Path) -> Result<String> {
        let run = async |args: &[&str]| process::stdout("git", self.command(args).env("GIT_INDEX_FILE", index)).await;
        let unmerged = run(&["ls-files", "-z", "--unmerged"]).await?;
        for (details, path) in unmerged.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let [mode, object, _stage] = details.split(' ').collect::<Vec<_>>()[..] else { continue };
            let (resolved, side) = (format!("{mode},{object},{path}"), format!("{mode},{object},{object}"));
            run(&["update-index", "--add", "--replace", "--cacheinfo", &resolved, "--cacheinfo", &side]).await?;
        }
        run(&["write-tree"]).await
    }
}

/// Whether `worktree` is a real directory whose `.git` file names `git_dir`, which need not exist any more.
pub fn is_linked_to(worktree: &Path, git_dir: &Path) -> bool {
    let link = fs::read_to_string(worktree.join(".git")).unwrap_or_default();
    let target = link.trim_end().strip_prefix("gitdir: ").map(|target| resolved(&worktree.join(target)));
    !worktree.is_symlink() && target == Some(resolved(git_dir))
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
