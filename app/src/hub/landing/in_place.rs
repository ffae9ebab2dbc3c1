//! Committing all that is pending on the lane's own branch, with the user's hooks.

use std::fs;

use super::hooks;
use super::plan::Plan;
use crate::hub::Hub;
use crate::hub::changes::work::Work;
use crate::hub::git::{Snapshot, Transition};
use crate::model::Result;

pub async fn has_pending(work: &Work, snapshot: &Snapshot) -> Result<bool> {
    match &snapshot.parents[..] {
        [head] => Ok(work.git.tree_of(head).await? != snapshot.tree),
        _ => Ok(true),
    }
}

/// If a hook refuses, the index is as it was.
pub async fn commit(hub: &Hub, work: &Work, plan: &Plan, message: &str) -> Result<String> {
    let snapshot = &plan.capture.snapshot;
    work.workdir.export_tree(&snapshot.tree, &snapshot.parents).await?;
    let transition = Transition::new(&work.workdir, snapshot.branch.clone())?;
    transition.replace_index(&plan.capture.index)?;
    let git = hooks::git_in_lane(hub, work, &work.workdir.git_dir).await;
    let commit = transition.commit(git, snapshot.head(), message).await?;
    if plan.survey.conflicts.own_merge.is_some() {
        // It would only be taken for a merge whose conflicts are all resolved.
        let _ = fs::remove_file(work.merge_record());
    }
    Ok(commit)
}
