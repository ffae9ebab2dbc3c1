//! The last steps of a landing, taken from its stored row so that the next start can repeat them.

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};

use super::{resolve, scratch};
use crate::hub::changes::work::{Work, private_refs};
use crate::hub::db::{landing, lane};
use crate::hub::git::{self, Git, Index, Transition};
use crate::hub::{Hub, gates};
use crate::model::{Error, Result};

/// After the base has moved. `index` is one that knows the lane's files, if there is one at hand.
pub async fn complete(hub: &Hub, landed: &landing::Model, index: Option<&Index>) -> Result<()> {
    let row = lane::Entity::find_by_id(landed.lane_id).one(&hub.db).await?;
    let row = row.ok_or(Error::NoSuchLane { id: landed.lane_id })?;
    // The lane's work is measured by these two, even after the base or the agent has rewritten them.
    for commit in [&landed.lane_after, &landed.base_after] {
        Git::at(&row.repo).set_ref(&format!("{}landed-{commit}", private_refs(&row)), commit).await?;
    }
    // The landing is on record either way, and that is what the lane's work goes by.
    if let Err(error) = move_lane(hub, landed, index).await {
        tracing::warn!("lane {} has landed, but its branch stays where it is: {error}", row.id);
    }
    let done = landing::ActiveModel { id: sea_orm::Unchanged(landed.id), is_done: Set(true), ..Default::default() };
    done.update(&hub.db).await?;
    Ok(())
}

/// Commits in the lane what was pending there. If the agent has committed meanwhile, its branch is left alone.
async fn move_lane(hub: &Hub, landed: &landing::Model, known: Option<&Index>) -> Result<()> {
    let work = Work::of(hub, landed.lane_id).await?;
    if landed.lane_after == landed.lane_before || work.git.head().await? != landed.lane_before {
        return Ok(());
    }
    let mut transition = Transition::new(&work.workdir, work.workdir.branch().await?)?;
    match known {
        Some(index) => transition.replace_index(index)?,
        None => {
            let index = work.workdir.copy_of_index()?;
            index.load(&landed.lane_after).await?;
            transition.replace_index(&index)?;
        }
    }
    resolve::end_merge(&mut transition);
    transition.move_ref("HEAD", &landed.lane_before, &landed.lane_after);
    transition.apply("AgentHub: commit").await
}

/// For a landing whose base didn't move.
pub async fn abandon(hub: &Hub, landed: &landing::Model) -> Result<()> {
    gates::landing::withdraw(hub, landed.lane_id, &landed.base_after).await?;
    landing::Entity::delete_by_id(landed.id).exec(&hub.db).await?;
    Ok(())
}

pub async fn is_on_base(lane: &lane::Model, base: &str, landed: &landing::Model) -> Result<bool> {
    Git::at(&lane.repo).is_ancestor(&landed.base_after, &format!("refs/heads/{base}")).await
}

async fn settle(hub: &Hub, landed: &landing::Model) -> Result<()> {
    let Some(row) = lane::Entity::find_by_id(landed.lane_id).one(&hub.db).await? else { return Ok(()) };
    // Without the repository there is no telling, and the row waits for a later start.
    Git::at(&row.repo).checkout().await?;
    let base = row.base_branch.as_deref().unwrap_or_default();
    // The user may have rebased it while the server was down.
    let moves = Git::at(&row.repo).reflog(&format!("refs/heads/{base}")).await?;
    let has_been_there = moves.iter().any(|entry| entry.commit == landed.base_after);
    if has_been_there || is_on_base(&row, base, landed).await? {
        complete(hub, landed, None).await
    } else {
        abandon(hub, landed).await
    }
}

/// Finishes or undoes all that the last server was cut off in, and clears its scratch files away.
pub async fn recover(hub: &Hub) -> Result<()> {
    git::recover_transitions(&hub.home.journal()).await;
    for landed in landing::Entity::find().filter(landing::Column::IsDone.eq(false)).all(&hub.db).await? {
        if let Err(error) = settle(hub, &landed).await {
            tracing::warn!("lane {}'s landing is neither finished nor undone: {error}", landed.lane_id);
        }
    }
    scratch::clear(hub).await;
    Ok(())
}
