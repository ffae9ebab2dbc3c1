//! What a lane's own work is measured from.
//!
//! Its *origin* is its [fork](super::fork) with what it has landed. The lane's work is how its files differ from the
//! origin, so nothing that happens to the base afterwards can change what that is.

use std::slice::from_ref;

use super::base::BaseBranch;
use super::fork::since_last_update;
use super::work::Work;
use crate::hub::Hub;
use crate::hub::db::landing;
use crate::hub::git::Git;
use crate::model::{Error, Result};

/// How a lane stands to its base.
#[derive(Clone, PartialEq)]
pub struct Base {
    pub branch: BaseBranch,
    pub fork: String,
    /// A commit, which may be only in the lane's store.
    pub origin: String,
    /// The commits whose history is no part of the lane's work.
    pub settled: Vec<String>,
}

impl Base {
    pub fn tip(&self) -> &String {
        &self.branch.tip
    }
}

impl Work {
    /// How a commit of the lane, or a snapshot, stands to the base.
    pub async fn stand(&self, hub: &Hub, branch: BaseBranch, commit: &String) -> Result<Base> {
        let forks = self.forks(&branch, commit, &landing::done(self.row.id).all(&hub.db).await?).await?;
        self.stand_at(hub, branch, commit, forks).await
    }

    /// The same for one whose forks are known.
    pub(super) async fn stand_at(
        &self,
        hub: &Hub,
        branch: BaseBranch,
        commit: &String,
        forks: Vec<String>,
    ) -> Result<Base> {
        let fork = forks.first().cloned().ok_or_else(|| Error::UnknownWork { base: branch.name.clone() })?;
        let mut base = Base { origin: fork.clone(), fork, settled: forks.clone(), branch };
        let landings = landing::done(self.row.id).all(&hub.db).await?;
        if forks.len() == 1 && landings.is_empty() {
            return Ok(base);
        }
        let git = self.git.clone().without_merge_drivers(&*self.drivers(hub).await?);
        for other in &forks[1..] {
            if let Some(tree) = git.merge(&base.origin, other).await?.tree_if_clean() {
                base.origin = git.private_commit(&tree, &[base.origin, other.clone()]).await?;
            }
        }
        for landed in landings {
            if !holds(&git, base.tip(), &landed.base_before, &landed.base_after).await? {
                take_landing_out(&git, &mut base, &landed).await?;
            } else if add_landing(&git, &mut base, commit, &landed).await? {
                break;
            }
        }
        Ok(base)
    }

    /// What a `repo` lane's work is measured from, or any lane's without a base.
    pub async fn head_or_nothing(&self, head: Option<&String>) -> Result<String> {
        match head {
            Some(head) => Ok(head.clone()),
            None => self.git.empty_tree().await,
        }
    }

    /// How many of the commits up to `tip` are work that the base lacks.
    pub async fn unlanded_commits(&self, hub: &Hub, tip: &String) -> Result<usize> {
        let Some(branch) = self.base_branch(hub).await? else { return Ok(0) };
        let base = self.stand(hub, branch, tip).await?;
        Ok(self.git.log(&[], "%H", from_ref(tip), &base.settled).await?.len())
    }
}

/// Whether a commit has all that was done from `before` up to `after`, even if that has been rebased, reworded or
/// squashed with others since.
async fn holds(git: &Git, commit: &String, before: &String, after: &String) -> Result<bool> {
    if git.is_ancestor(after, commit).await? {
        return Ok(true);
    }
    if git.is_ancestor(commit, before).await? {
        return Ok(false);
    }
    // A commit keeps its author's time and its subject through a rebase, and its change through a rewording.
    let wanted = git.log(&["--no-merges"], "%at %s", from_ref(after), from_ref(before)).await?;
    let present = git.log(&[], "%at %s", from_ref(commit), from_ref(before)).await?;
    if wanted.iter().all(|one| present.contains(one)) || git.has_equivalents(commit, before, after).await? {
        return Ok(true);
    }
    let again = git.merge_since(before, commit, after).await?;
    Ok(again.tree_if_clean() == Some(git.tree_of(commit).await?))
}

/// For a landing that the base still has. Says whether `commit` builds on it, and so on all those before it too. It
/// doesn't if the agent has started afresh from an older commit.
async fn add_landing(git: &Git, base: &mut Base, commit: &String, landed: &landing::Model) -> Result<bool> {
    let work = &landed.lane_after;
    base.settled.push(work.clone());
    if git.is_ancestor(work, &base.fork).await?
        || holds(git, &base.fork, &landed.base_before, &landed.base_after).await?
    {
        return Ok(true);
    }
    let then = BaseBranch { tip: landed.base_before.clone(), ..base.branch.clone() };
    // The base has been past the lane's commit since, so where it was at the time is all that can be gone by.
    let known = git.existing(&[then.tip.clone(), then.start.clone()]).await?;
    let forks_then = since_last_update(git, &then, work, git.merge_bases(work, &known).await?).await?;
    let Some(fork_then) = forks_then.first() else { return Ok(false) };
    if !holds(git, commit, fork_then, work).await? {
        return Ok(false);
    }
    if *fork_then == base.origin {
        base.origin = work.clone();
    } else if let Some(tree) = git.merge_since(fork_then, &base.origin, work).await?.tree_if_clean() {
        base.origin = git.private_commit(&tree, from_ref(&base.origin)).await?;
    }
    Ok(true)
}

/// A landing that the user has undone is work again, even if the lane had it back from the base in between.
async fn take_landing_out(git: &Git, base: &mut Base, landed: &landing::Model) -> Result<()> {
    if git.is_ancestor(&landed.base_after, &base.fork).await?
        && let Some(tree) =
            git.merge_since(&landed.base_after, &base.origin, &landed.base_before).await?.tree_if_clean()
    {
        base.origin = git.private_commit(&tree, from_ref(&base.origin)).await?;
    }
    Ok(())
}
