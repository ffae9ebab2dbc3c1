//! Merging trees, with no checkout.

use super::{Git, Unmerged};
use crate::hub::process;
use crate::model::Result;

pub struct Merged {
    /// With conflict markers in it, if there are conflicts.
    pub tree: String,
    pub conflicts: Vec<Unmerged>,
    /// What those markers call the two sides.
    pub labels: [String; 2],
}

impl Merged {
    pub fn conflicting_paths(&self) -> Vec<String> {
        self.conflicts.iter().map(|conflict| conflict.path.clone()).collect()
    }

    pub fn tree_if_clean(self) -> Option<String> {
        self.conflicts.is_empty().then_some(self.tree)
    }
}

impl Git {
    /// Merges two commits from the ancestor that git finds.
    pub async fn merge(&self, ours: &str, theirs: &str) -> Result<Merged> {
        let output = self.output(&["merge-tree", "--write-tree", "--no-messages", "-z", ours, theirs], b"").await?;
        let printed = String::from_utf8_lossy(&output.stdout);
        // git also exits with 1 for a bad name, and then prints no tree.
        let (tree, stages) = printed
            .split_once('\0')
            .filter(|_| matches!(output.status.code(), Some(0 | 1)))
            .ok_or_else(|| process::failure("git", &output))?;
        let mut conflicts = Unmerged::parse(stages);
        // A conflict between directories names no file.
        if conflicts.is_empty() && !output.status.success() {
            conflicts.push(Unmerged { path: ".".into(), ..Unmerged::default() });
        }
        Ok(Merged { tree: tree.into(), conflicts, labels: [ours.into(), theirs.into()] })
    }

    /// Merges what each side has changed since `origin`, whatever their histories say. The sides are trees or commits.
    pub async fn merge_since(&self, origin: &str, ours: &str, theirs: &str) -> Result<Merged> {
        if ours == origin {
            return Ok(Merged { tree: self.tree_of(theirs).await?, conflicts: Vec::new(), labels: Default::default() });
        }
        // Only from 2.40 on can git be told the ancestor, so each side is given it as its one parent.
        let parents = [origin.to_owned()];
        let [ours, theirs] = [ours, theirs].map(|side| format!("{side}^{{tree}}"));
        let (ours, theirs) =
            tokio::try_join!(self.private_commit(&ours, &parents), self.private_commit(&theirs, &parents))?;
        self.merge(&ours, &theirs).await
    }

    /// Whether a path has an attribute that says how to merge it.
    pub async fn has_merge_attribute(&self, path: &str) -> Result<bool> {
        Ok(!self.run(&["check-attr", "-z", "merge", "--", path]).await?.ends_with("\0unspecified\0"))
    }

    /// The ranges of an old version's lines that a new one replaces, as git's merge finds them.
    pub async fn replaced_lines(&self, old: &str, new: &str) -> Result<Vec<Replacement>> {
        let options =
            ["--no-color", "--no-ext-diff", "--no-textconv", "--no-indent-heuristic", "--inter-hunk-context=0"];
        let patch = self.run(&[&["diff", "--text", "--histogram", "-U0"], &options[..], &[old, new]].concat()).await?;
        Ok(patch.split("\n@@ -").skip(1).filter_map(Replacement::parse).collect())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    /// Counted from 0. An insertion has an empty range.
    pub lines: std::ops::Range<usize>,
    /// A hash of the lines that take their place.
    pub text: u64,
}

impl Replacement {
    /// From a hunk without its leading `@@ -`.
    fn parse(hunk: &str) -> Option<Self> {
        let (old, _) = hunk.split_once(' ')?;
        let (start, count) = old.split_once(',').unwrap_or((old, "1"));
        let count: usize = count.parse().ok()?;
        // For an insertion, git gives the line before it.
        let start = start.parse::<usize>().ok()?.checked_sub(usize::from(count > 0))?;
        let added: String = hunk.split('\n').skip(1).filter(|line| !line.starts_with('-')).collect();
        Some(Self { lines: start..start + count, text: xxhash_rust::xxh3::xxh3_64(added.as_bytes()) })
    }
}
