//! What a lane's own work is measured from.
//!
//! The *fork* is the newest commit in the lane's history that came from the base: from its tip, from where it used to
//! be, or from its remote. The *origin* is the fork with what the lane has landed. The lane's work is how its files
//! differ from the origin, so nothing that happens to the base afterwards can change what that is.

use std::collections::HashSet;
use std::slice::from_ref;

use super::base::BaseBranch;
use super::work::Work;
use crate::hub::Hub;
use crate::hub::db::landing;
use crate::hub::git::Git;
use crate::model::{Error, Result};

/// Marks AgentHub's merges of the base. Unlike git's own, they also take out what the base has dropped.
pub const UPDATE_TRAILER: &str = "AgentHub-Base";
/// How a reflog's entries begin for the commits that were made in the lane.
const MAKING: [&str; 5] = ["commit", "cherry-pick", "revert", "am:", "AgentHub: commit"];
const REBASE_STEPS: [&str; 5] = ["(pick)", "(reword)", "(squash)", "(fixup)", "(continue)"];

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
    pub async fn stand(&self, hub: &Hub, branch: BaseBranch, commit: &str) -> Result<Base> {
        let forks = forks(&self.git, &branch, commit).await?;
        self.stand_at(hub, branch, forks).await
    }

    /// The same for one with these forks, of which the first is the nearest to the base.
    pub(super) async fn stand_at(&self, hub: &Hub, branch: BaseBranch, forks: Vec<String>) -> Result<Base> {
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
            if holds(&git, base.tip(), &landed).await? {
                add_landing(&git, &mut base, &landed).await?;
                break;
            }
            take_landing_out(&git, &mut base, &landed).await?;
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

async fn forks(git: &Git, branch: &BaseBranch, commit: &str) -> Result<Vec<String>> {
    let mut certain = vec![branch.tip.clone()];
    certain.extend(branch.upstreams.iter().map(|(_, commit)| commit.clone()));
    if branch.start != branch.tip {
        certain.extend(git.existing(from_ref(&branch.start)).await?);
    }
    let former_tips = git.reflog(&format!("refs/heads/{}", branch.name)).await?;
    let mut all = certain.clone();
    all.extend(former_tips.iter().map(|(commit, _)| commit.clone()));

    let mut forks = git.merge_bases(commit, &all).await?;
    if let [only] = &forks[..]
        && !former_tips.is_empty()
        && git.is_ancestor(only, &branch.tip).await?
    {
        return Ok(forks);
    }

    // The base may have had the lane's own commits for a while, as when a merge was undone.
    let certain_forks = git.merge_bases(commit, &certain).await?;
    if forks != certain_forks {
        let made_here = commits_made_here(git).await?;
        if git.log(&[], "%H", &forks, &certain_forks).await?.iter().any(|commit| made_here.contains(commit)) {
            forks = certain_forks;
        }
    }
    let mut forks = since_last_update(git, branch, commit, forks).await?;
    for index in 1..forks.len() {
        if git.is_ancestor(&forks[index], &branch.tip).await? {
            forks.swap(0, index);
        }
    }
    Ok(forks)
}

async fn commits_made_here(git: &Git) -> Result<HashSet<String>> {
    let is_making = |reason: &str| {
        let action = reason.split(':').next().unwrap_or_default();
        MAKING.iter().any(|start| reason.starts_with(start)) || REBASE_STEPS.iter().any(|step| action.ends_with(step))
    };
    Ok(git
        .reflog("HEAD")
        .await?
        .into_iter()
        .filter(|(_, reason)| is_making(reason))
        .map(|(commit, _)| commit)
        .collect())
}

/// An update leaves the lane with exactly the base of that time, so the forks from before it no longer count.
async fn since_last_update(git: &Git, branch: &BaseBranch, commit: &str, forks: Vec<String>) -> Result<Vec<String>> {
    let marked = format!("--grep=^{UPDATE_TRAILER}: ");
    let options = ["--first-parent", "--merges", "--max-count=1", &marked];
    let known = [forks.clone(), vec![branch.tip.clone()]].concat();
    let found = git.log(&options, "%H %P", &[commit.into()], &known).await?;
    let Some([update, _, merged]) =
        found.first().and_then(|line| <[_; 3]>::try_from(line.split(' ').collect::<Vec<_>>()).ok())
    else {
        return Ok(forks);
    };
    let mut later = Vec::new();
    for fork in forks {
        if !git.is_ancestor(&fork, update).await? {
            later.push(fork);
        }
    }
    Ok(if later.is_empty() { vec![merged.into()] } else { later })
}

/// Whether a commit of the base has a landing, even if that has been rebased, reworded or squashed with others since.
async fn holds(git: &Git, commit: &String, landed: &landing::Model) -> Result<bool> {
    let before = from_ref(&landed.base_before);
    let after = from_ref(&landed.base_after);
    if git.is_ancestor(&landed.base_after, commit).await? {
        return Ok(true);
    }
    if git.is_ancestor(commit, &landed.base_before).await? {
        return Ok(false);
    }
    // A commit keeps its author's time and its subject through a rebase, and its change through a rewording.
    let own = git.log(&[], "%at %s", after, before).await?;
    if own.is_empty() || git.log(&[], "%at %s", from_ref(commit), before).await?.iter().any(|one| own.contains(one)) {
        return Ok(true);
    }
    if git.has_equivalent(commit, &landed.base_before, &landed.base_after).await? {
        return Ok(true);
    }
    let again = git.merge_since(&landed.base_before, commit, &landed.base_after).await?;
    Ok(again.tree_if_clean() == Some(git.tree_of(commit).await?))
}

/// The lane's newest landing that the base still has. It takes in all those before it.
async fn add_landing(git: &Git, base: &mut Base, landed: &landing::Model) -> Result<()> {
    let work = &landed.lane_after;
    base.settled.push(work.clone());
    if git.is_ancestor(work, &base.fork).await? || holds(git, &base.fork, landed).await? {
        return Ok(());
    }
    let then = BaseBranch { tip: landed.base_before.clone(), ..base.branch.clone() };
    // The base has been past the lane's commit since, so where it was at the time is all that can be gone by.
    let known = git.existing(&[then.tip.clone(), then.start.clone()]).await?;
    let forks_then = since_last_update(git, &then, work, git.merge_bases(work, &known).await?).await?;
    match forks_then.first() {
        Some(fork_then) if *fork_then == base.origin => base.origin = work.clone(),
        Some(fork_then) => {
            if let Some(tree) = git.merge_since(fork_then, &base.origin, work).await?.tree_if_clean() {
                base.origin = git.private_commit(&tree, from_ref(&base.origin)).await?;
            }
        }
        None => {}
    }
    Ok(())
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
