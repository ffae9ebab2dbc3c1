//! Bringing what was done to the merged files during a landing's hooks over to the lane's own versions of them. The
//! base's changes, which those files have too, stay behind.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::hub::Hub;
use crate::hub::changes::checkpoints;
use crate::hub::changes::work::Work;
use crate::hub::git::{Content, Difference, Transition};
use crate::hub::home::text;
use crate::model::{CheckpointKind, Result};

pub type Entries = Vec<(PathBuf, Option<Content>)>;

fn new_sides(differences: impl IntoIterator<Item = Difference>) -> Entries {
    differences.into_iter().map(|difference| (difference.path, difference.new)).collect()
}

/// What turned `merged` into `rewritten`, done to `lane_tree`. A file that it can't be done to is left out.
pub async fn carried_back(work: &Work, lane_tree: &str, merged: &str, rewritten: &str) -> Result<Entries> {
    let ancestor = work.git.private_commit(merged, &[]).await?;
    let result = work.git.merge_since(&ancestor, lane_tree, rewritten).await?;
    let conflicts = result.conflicting_paths();
    let differences = work.git.differences(lane_tree, &result.tree).await?;
    Ok(new_sides(differences.into_iter().filter(|difference| !conflicts.contains(&text(&difference.path)))))
}

/// After a loan of the files in which `merged` differs from `lane_tree`. Those that were edited meanwhile are still
/// there, and give way to the lane's own with the same edits. A checkpoint keeps them as they were.
pub async fn reclaim(hub: &Hub, work: &Work, lane_tree: &str, merged: &str, lent: &[Difference]) -> Result<()> {
    let now = work.capture(hub).await?;
    let tree = &now.snapshot.tree;
    let lent: HashSet<_> = lent.iter().filter(|one| !one.is_of_submodule()).map(|one| &one.path).collect();
    let edited = work.git.differences(lane_tree, tree).await?.into_iter().filter(|one| lent.contains(&one.path));
    let edited: Vec<_> = edited.collect();
    if edited.is_empty() {
        return Ok(());
    }
    let as_they_were: Entries = edited.iter().map(|one| (one.path.clone(), one.old.clone())).collect();
    let rewritten = work.workdir.tree_with(merged, &new_sides(edited)).await?;
    let wanted = work.workdir.tree_with(tree, &as_they_were).await?;
    let wanted = work.workdir.tree_with(&wanted, &carried_back(work, lane_tree, merged, &rewritten).await?).await?;

    let mut transition = Transition::new(&work.workdir, now.snapshot.branch.clone())?;
    transition.switch(&now.index, tree, &wanted).await?;
    transition.find_outgoing().await?;
    checkpoints::back_up(hub, work, CheckpointKind::BeforeMerge, &now.snapshot, &transition).await?;
    transition.apply("AgentHub: land").await
}
