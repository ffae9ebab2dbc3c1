//! The last steps of a landing, taken from its stored row so that the next start can repeat them.

use std::path::Path;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};

use super::scratch;
use crate::hub::changes::work::Work;
use crate::hub::db::{landing, lane};
use crate::hub::git::Git;
use crate::hub::{Hub, gates, lanes};
use crate::model::{Error, Result};

/// Moves the base, then the lane's own branch. Each step can be repeated; if the base can't move, nothing is left.
pub async fn finish(hub: &Hub, row: &lane::Model, landing: landing::Model) -> Result<()> {
    let (git, branch) = (Git::at(&row.repo), row.base_branch.as_deref().unwrap_or_default());
    let moved = move_base(&git, branch, &landing).await;
    if !git.is_ancestor(&landing.base_after, &format!("refs/heads/{branch}")).await? {
        gates::landing::withdraw(hub, row.id, &landing.base_after).await?;
        landing::Entity::delete_by_id(landing.id).exec(&hub.db).await?;
        return moved.and(Err(Error::BaseMoved));
    }
    // If the agent has committed meanwhile, its branch is left alone: the landing is on record either way.
    if let Ok(work) = Work::of(hub, row.id).await
        && landing.lane_after != landing.lane_before
    {
        let _ = work.git.move_ref("HEAD", &landing.lane_before, &landing.lane_after).await;
        if work.git.commit("HEAD").await? == Some(landing.lane_after) {
            let _ = work.git.reset_index().await;
        }
    }
    landing::ActiveModel { id: sea_orm::Unchanged(landing.id), is_done: Set(true), ..Default::default() }
        .update(&hub.db)
        .await?;
    Ok(())
}

async fn move_base(git: &Git, branch: &str, landing: &landing::Model) -> Result<()> {
    if git.branch_tip(branch).await?.as_ref() != Some(&landing.base_before) {
        return Ok(());
    }
    if let Some(directory) = git.worktree_busy_with(branch).await? {
        return Err(Error::GitIsBusy { path: directory });
    }
    // Moving only the ref of a branch that is checked out would leave that checkout staging the reverse.
    match git.worktrees_on(branch).await?.into_iter().find(|directory| Path::new(directory).is_dir()) {
        Some(directory) => Git::at(directory).fast_forward(&landing.base_after).await,
        None => git.move_ref(&format!("refs/heads/{branch}"), &landing.base_before, &landing.base_after).await,
    }
}

/// Finishes the landings that the last server was cut off in, and clears its scratch files away.
pub async fn recover(hub: &Hub) -> Result<()> {
    for landing in landing::Entity::find().filter(landing::Column::IsDone.eq(false)).all(&hub.db).await? {
        if let Some(row) = lane::Entity::find_by_id(landing.lane_id).one(&hub.db).await?
            && let Err(error) = lanes::outwait_git(&row).await.and(finish(hub, &row, landing).await)
        {
            tracing::warn!("lane {} didn't land: {error}", row.id);
        }
    }
    scratch::clear(hub).await;
    Ok(())
}
