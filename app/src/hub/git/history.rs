//! Questions about commits and how they are related.

use super::Git;
use crate::model::Result;

/// How far back a branch's reflog is read.
const REFLOG_DEPTH: &str = "--max-count=300";

/// A branch, here or on a remote.
pub struct Tip {
    /// In full, as in `refs/heads/main`.
    pub name: String,
    pub commit: String,
    pub upstream: String,
}

/// A ref came to name this commit.
pub struct ReflogEntry {
    pub commit: String,
    pub seconds: i64,
    pub reason: String,
}

/// What a commit keeps when it is made again on another parent.
pub struct Authorship {
    pub name: String,
    pub email: String,
    pub date: String,
    pub message: String,
}

impl Git {
    async fn lines(&self, args: &[&str]) -> Result<Vec<String>> {
        Ok(self.run(args).await?.lines().map(String::from).collect())
    }

    pub async fn head(&self) -> Result<String> {
        self.run(&["rev-parse", "--verify", "HEAD"]).await
    }

    pub async fn tree_of(&self, commit: &str) -> Result<String> {
        self.run(&["rev-parse", "--verify", &format!("{commit}^{{tree}}")]).await
    }

    pub async fn parents_of(&self, commit: &str) -> Result<Vec<String>> {
        self.lines(&["rev-parse", &format!("{commit}^@")]).await
    }

    pub async fn is_ancestor(&self, ancestor: &str, of: &str) -> Result<bool> {
        Ok(ancestor == of || self.ask(&["merge-base", "--is-ancestor", ancestor, of]).await?.is_some())
    }

    /// The newest commits that `commit` shares with any of the others.
    pub async fn merge_bases(&self, commit: &str, others: &[String]) -> Result<Vec<String>> {
        let mut args = vec!["merge-base", "--all", commit];
        args.extend(others.iter().map(String::as_str));
        if others.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.ask(&args).await?.unwrap_or_default().lines().map(String::from).collect())
    }

    /// Those of these commits that the repository still has.
    pub async fn existing(&self, commits: &[String]) -> Result<Vec<String>> {
        self.log(&["--no-walk"], "%H", commits, &[]).await
    }

    /// One line in `format` for each commit of `tips` that none of `known` has, the newest first.
    pub async fn log(&self, options: &[&str], format: &str, tips: &[String], known: &[String]) -> Result<Vec<String>> {
        let format = format!("--format={format}");
        let mut args = vec!["rev-list", "--ignore-missing", "--no-commit-header", &format];
        args.extend(options);
        args.extend(tips.iter().map(String::as_str));
        args.push("--not");
        args.extend(known.iter().map(String::as_str));
        args.push("--");
        if tips.is_empty() { Ok(Vec::new()) } else { self.lines(&args).await }
    }

    /// Every path that one of those commits adds.
    pub async fn paths_added(&self, tip: &str, known: &[String]) -> Result<Vec<String>> {
        let options = ["--no-show-signature", "--format=", "--name-only", "-z", "--no-renames", "--diff-filter=A"];
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        let listing = self
            .run(&[&["log"], &options[..], &["--diff-merges=combined", tip, "--not"], &known, &["--"]].concat())
            .await?;
        Ok(listing.split('\0').filter(|path| !path.is_empty()).map(String::from).collect())
    }

    /// Whether `other` has, for each commit from `after` up to `tip`, one that makes the same change.
    pub async fn has_equivalents(&self, other: &str, after: &str, tip: &str) -> Result<bool> {
        Ok(self.lines(&["cherry", other, tip, after]).await?.iter().all(|line| line.starts_with('-')))
    }

    /// The newest first.
    pub async fn reflog(&self, name: &str) -> Result<Vec<ReflogEntry>> {
        let options = ["--no-show-signature", "--walk-reflogs", REFLOG_DEPTH, "--date=unix", "--format=%H %gd %gs"];
        let entries = self.ask(&[&["log"], &options[..], &[name, "--"]].concat()).await?.unwrap_or_default();
        let entry = |line: &str| {
            let (commit, rest) = line.split_once(' ')?;
            let (seconds, reason) = rest.split_once("@{")?.1.split_once('}')?;
            Some(ReflogEntry { commit: commit.into(), seconds: seconds.parse().ok()?, reason: reason.trim().into() })
        };
        Ok(entries.lines().filter_map(entry).collect())
    }

    /// The branch that once had this name. A reflog goes along with its branch.
    pub async fn renamed_from(&self, old: &str) -> Result<Option<String>> {
        let note = format!("--grep-reflog=Branch: renamed refs/heads/{old} to ");
        let args =
            ["log", "--no-show-signature", "--walk-reflogs", "--fixed-strings", &note, "--format=%gD", "--branches"];
        let entries = self.ask(&args).await?.unwrap_or_default();
        let name = entries.lines().next().and_then(|entry| entry.rsplit_once("@{"));
        Ok(name.map(|(name, _)| name.strip_prefix("refs/heads/").unwrap_or(name).into()))
    }

    /// Those of these refs that exist.
    pub async fn tips(&self, names: &[String]) -> Result<Vec<Tip>> {
        let mut args = vec!["for-each-ref", "--format=%(refname) %(objectname) %(upstream)"];
        args.extend(names.iter().map(String::as_str));
        let tip = |line: &String| match line.split(' ').collect::<Vec<_>>()[..] {
            [name, commit, upstream] => {
                Some(Tip { name: name.into(), commit: commit.into(), upstream: upstream.into() })
            }
            _ => None,
        };
        // A name also matches the refs below it.
        Ok(self.lines(&args).await?.iter().filter_map(tip).filter(|tip| names.contains(&tip.name)).collect())
    }

    pub async fn authorship(&self, commit: &str) -> Result<Authorship> {
        let format = "--format=%an%x00%ae%x00%aI%x00%B";
        let printed = self.run(&["rev-list", "--no-walk", "--no-commit-header", format, commit, "--"]).await?;
        let mut fields = printed.splitn(4, '\0').map(String::from);
        let mut next = || fields.next().unwrap_or_default();
        Ok(Authorship { name: next(), email: next(), date: next(), message: next() })
    }
}
