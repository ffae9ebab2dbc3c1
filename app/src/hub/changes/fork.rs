//! Finding a lane's forks: the newest commits in its history that came from the base, whether from its tip, from where
//! it used to be, or from its remote.

use std::collections::HashSet;
use std::slice::from_ref;

use super::base::BaseBranch;
use super::work::Work;
use crate::hub::db::landing;
use crate::hub::git::Git;
use crate::model::Result;

/// Marks AgentHub's merges of the base. Unlike git's own, they also take out what the base has dropped.
pub const UPDATE_TRAILER: &str = "AgentHub-Base";
/// How a reflog's entries begin for the commits that were made in the lane.
const MAKING: [&str; 5] = ["commit", "cherry-pick", "revert", "am:", "AgentHub: commit"];
const REBASE_STEPS: [&str; 5] = ["(pick)", "(reword)", "(squash)", "(fixup)", "(continue)"];

impl Work {
    /// The first is the nearest to the base. There are none if the lane shares no history with it.
    pub(super) async fn forks(
        &self,
        branch: &BaseBranch,
        commit: &str,
        landings: &[landing::Model],
    ) -> Result<Vec<String>> {
        let git = &self.git;
        let mut certain = vec![branch.tip.clone()];
        certain.extend(branch.upstreams.iter().map(|(_, commit)| commit.clone()));
        if branch.start != branch.tip {
            certain.extend(git.existing(from_ref(&branch.start)).await?);
        }
        let former_tips = self.former_tips(branch).await?;
        let mut forks = git.merge_bases(commit, &[&certain[..], &former_tips].concat()).await?;
        if let [only] = &forks[..]
            && !former_tips.is_empty()
            && git.is_ancestor(only, &branch.tip).await?
        {
            return Ok(forks);
        }

        let certain_forks = git.merge_bases(commit, &certain).await?;
        if forks != certain_forks && are_the_lanes_own(git, branch, &forks, &certain_forks, landings).await? {
            forks = certain_forks;
        }
        let mut forks = since_last_update(git, branch, commit, forks).await?;
        for index in 1..forks.len() {
            if git.is_ancestor(&forks[index], &branch.tip).await? {
                forks.swap(0, index);
            }
        }
        Ok(forks)
    }

    /// Where the base has been since the lane was made. What it had dropped before then is nothing to the lane.
    async fn former_tips(&self, branch: &BaseBranch) -> Result<Vec<String>> {
        let entries = self.git.reflog(&format!("refs/heads/{}", branch.name)).await?;
        let moves_since = entries.iter().take_while(|entry| entry.seconds >= self.row.created_at.0 / 1000).count();
        Ok(entries.into_iter().take(moves_since + 1).map(|entry| entry.commit).collect())
    }
}

/// The base may have had the lane's own commits for a while, as when the user has undone a merge. A landing beneath
/// someone else's commits doesn't count, since that is on record and is taken into account by itself.
async fn are_the_lanes_own(
    git: &Git,
    branch: &BaseBranch,
    forks: &[String],
    certain_forks: &[String],
    landings: &[landing::Model],
) -> Result<bool> {
    let own = commits_made_here(git, branch).await?;
    let landed = landings.iter().map(|landed| landed.lane_after.clone());
    let not_landed =
        git.log(&[], "%H", forks, &certain_forks.iter().cloned().chain(landed).collect::<Vec<_>>()).await?;
    Ok(not_landed.is_empty() || not_landed.iter().any(|commit| own.contains(commit)))
}

/// Those too that its branch had already when the lane was made.
async fn commits_made_here(git: &Git, branch: &BaseBranch) -> Result<HashSet<String>> {
    let is_making = |reason: &str| {
        let action = reason.split(':').next().unwrap_or_default();
        MAKING.iter().any(|start| reason.starts_with(start)) || REBASE_STEPS.iter().any(|step| action.ends_with(step))
    };
    let entries = git.reflog("HEAD").await?;
    let first_head: Vec<_> = entries.last().map(|entry| entry.commit.clone()).into_iter().collect();
    let brought_along = git.log(&[], "%H", &first_head, from_ref(&branch.start)).await?;
    let made = entries.into_iter().filter(|entry| is_making(&entry.reason)).map(|entry| entry.commit);
    Ok(made.chain(brought_along).collect())
}

/// An update leaves the lane with exactly the base of that time, so the forks from before it no longer count.
pub(super) async fn since_last_update(
    git: &Git,
    branch: &BaseBranch,
    commit: &str,
    forks: Vec<String>,
) -> Result<Vec<String>> {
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
