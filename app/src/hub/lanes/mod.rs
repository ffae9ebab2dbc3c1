//! Lanes: adding, changing and removing them.

mod adopt;
mod creation;
mod directories;
mod fields;
mod naming;
pub mod paths;
mod ports;
pub(super) mod prepare;
mod removal;
pub mod trash;
mod worktree;

use std::path::Path;

use sea_orm::{ActiveModelTrait, Set};

pub use self::adopt::ensure;
pub(super) use self::directories::delete_directory;
pub use self::naming::{same_text, split_title};
pub(super) use self::ports::add_ports;
pub use self::removal::{plan_removal, remove};
pub use self::worktree::{create_worktree, preview_worktree, subdirectory_of};
use super::db::lane::{self, State};
use super::{Hub, board, changes, gates, git, pipelines};
use crate::model::{EditLane, Error, Lane, LaneId, PathFault, Result, given};

pub async fn edit(hub: &Hub, id: LaneId, request: EditLane) -> Result<Lane> {
    // Every field is checked before any is changed.
    let title = fields::title(&request.title)?;
    if let Some(name) = given(&request.pipeline) {
        pipelines::find(&lane::active(&hub.db, id).await?.repo, name)?;
    }
    if let Some(base) = given(&request.base) {
        changes::change_base(hub, id, base).await?;
    }
    if let Some(name) = given(&request.pipeline) {
        // This looks at the lane's files, which can take too long to hold the lane's lock for.
        gates::dropped::note_before_switch(hub, id, name).await?;
    }
    let _lane = hub.lane_locks.hold(id).await;
    let row = lane::active(&hub.db, id).await?;
    let mut change = match given(&request.pipeline) {
        Some(name) => pipelines::switched(&row, pipelines::find(&row.repo, name)?),
        None => lane::change(id),
    };
    change.title = Set(title.unwrap_or(row.title));
    change.update(&hub.db).await?;
    board::publish(hub, id).await
}

pub(super) fn require_directory(lane: &lane::Model) -> Result<()> {
    let missing = || Error::BadCwd { fault: PathFault::Missing, path: lane.cwd.clone() };
    Path::new(&lane.cwd).is_dir().then_some(()).ok_or_else(missing)
}

/// Waits for whatever the last server had git doing to a lane.
pub(super) async fn outwait_git(row: &lane::Model) -> Result<()> {
    git::outwait_strays(&row.repo, &row.cwd, row.git_dir.as_deref()).await
}

/// Undoes the creations, and finishes the removals, that the last server was cut off in.
pub(super) async fn recover(hub: &Hub) -> Result<()> {
    for row in lane::in_state(State::Creating).all(&hub.db).await? {
        git::end_strays(row.cwd.as_ref()).await?;
        outwait_git(&row).await?;
        creation::undo(hub, row.id).await?;
    }
    for row in lane::in_state(State::Removing).all(&hub.db).await? {
        outwait_git(&row).await?;
        if let Err(error) = trash::put(hub, &row).await {
            tracing::warn!("lane {} stays, because its removal failed: {error}", row.id);
        }
    }
    Ok(())
}
