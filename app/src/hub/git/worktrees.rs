//! Linked worktrees.

use std::fs;
use std::path::{Path, PathBuf};

use super::Git;
use crate::hub::home::{AtPath, text};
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

    /// The checkout that is in the middle of a merge or the like on a branch. One that is rebasing or bisecting it is
    /// on it although its HEAD is detached.
    pub async fn worktree_busy_with(&self, branch: &str) -> Result<Option<String>> {
        let common = PathBuf::from(self.run(&["rev-parse", "--path-format=absolute", "--git-common-dir"]).await?);
        let linked = common.join("worktrees").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_busy = |git_dir: &PathBuf| {
            let names = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
            let mut named = names.into_iter().flat_map(|name| fs::read_to_string(git_dir.join(name)));
            let is_merging =
                ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].iter().any(|name| git_dir.join(name).exists());
            named.any(|name| name.trim_end().trim_start_matches("refs/heads/") == branch)
                || (is_merging && super::checked_out_branch(git_dir).flatten().is_some_and(|own| own == branch))
        };
        let busy = linked.chain([common.clone()]).find(is_busy);
        Ok(busy.map(|git_dir| text(&recorded_location(&git_dir).unwrap_or(self.directory.clone()))))
    }

    /// A tree of what is staged, written from a copy of the index. Run in a git directory.
    pub async fn staged_tree(&self) -> Result<Option<String>> {
        let copy = self.directory.join("index.agenthub");
        if fs::copy(self.directory.join("index"), &copy).is_err() {
            return Ok(None);
        }
        let tree = self.write_tree(&copy).await;
        fs::remove_file(&copy).at(copy)?;
        Ok(tree.ok())
    }

    /// A tree can't hold a conflict, so each side of one is filed under a name of its own as well.
    async fn write_tree(&self, index: &Path) -> Result<String> {
        let git = self.clone().with("GIT_INDEX_FILE", index);
        let unmerged = git.run(&["ls-files", "-z", "--unmerged"]).await?;
        for (details, path) in unmerged.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let [mode, object, _stage] = details.split(' ').collect::<Vec<_>>()[..] else { continue };
            let (resolved, side) = (format!("{mode},{object},{path}"), format!("{mode},{object},{object}"));
            git.run(&["update-index", "--add", "--replace", "--cacheinfo", &resolved, "--cacheinfo", &side]).await?;
        }
        git.run(&["write-tree"]).await
    }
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
