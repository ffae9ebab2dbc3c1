//! Which of the tool's sessions a run is in. It is always the one that the pane itself reported, never the newest file.

use std::path::PathBuf;

use sea_orm::{ActiveModelTrait, ColumnTrait, ConnectionTrait, QueryFilter, Set};

use crate::hub::config::Config;
use crate::hub::db::{activity, lane, run};
use crate::hub::environment;
use crate::hub::tools::Transcript;
use crate::hub::tools::signals::Observed;
use crate::hub::{Hub, blocking, board, indexer};
use crate::model::{LaneId, Result, Tool};

/// Stores the session that a live run reported, and returns its whole id if that is known yet and is new.
pub async fn follow(hub: &Hub, run: &run::Model, observed: &Observed) -> Result<Option<String>> {
    let found = note_all(hub, run, observed).await?.pop();
    let Some(id) = found.filter(|id| run.session_id.as_ref() != Some(id)) else { return Ok(None) };
    let _lane = hub.lane_locks.hold(run.lane_id).await;
    if run::live_in(&hub.db, run.lane_id).await?.is_some_and(|live| live.id == run.id) {
        run::ActiveModel { session_id: Set(Some(id.clone())), ..run::change(run.id) }.update(&hub.db).await?;
        sync_lane(&hub.db, run.lane_id).await?;
        board::publish(hub, run.lane_id).await?;
    }
    Ok(Some(id))
}

/// The session to keep for a run that has ended. One that never got a prompt can't be resumed, and is forgotten so
/// that it doesn't hide the lane's earlier conversation.
pub(super) async fn resumable(hub: &Hub, run: &run::Model, observed: Observed) -> Result<Option<String>> {
    let (tool, data, recorded) = (run.tool, data_dir(hub, run.tool, &observed), run.session_id.clone());
    let reported = note_all(hub, run, &observed).await?;
    blocking(move || {
        reported.into_iter().rev().chain(recorded).find(|id| tool.transcript(&data, id) != Transcript::Absent)
    })
    .await
}

/// The whole ids of the sessions that the pane has shown, the latest last. What they used in this run is its cost.
async fn note_all(hub: &Hub, run: &run::Model, observed: &Observed) -> Result<Vec<String>> {
    let (tool, data, reported) = (run.tool, data_dir(hub, run.tool, observed), observed.sessions.clone());
    let ids: Vec<_> =
        blocking(move || reported.iter().filter_map(|reported| tool.session_id(&data, reported)).collect()).await?;
    for id in &ids {
        note(hub, run, id).await?;
    }
    Ok(ids)
}

pub(super) async fn note(hub: &Hub, run: &run::Model, session: &str) -> Result<()> {
    if activity::note_session(&hub.db, run.id, session).await? {
        indexer::look_again(hub);
    }
    Ok(())
}

/// A lane's session is that of its newest run that has one.
pub(super) async fn sync_lane(db: &impl ConnectionTrait, id: LaneId) -> Result<()> {
    let newest = run::of_lane(id).filter(run::Column::SessionId.is_not_null()).one(db).await?;
    lane::ActiveModel { session_id: Set(newest.and_then(|run| run.session_id)), ..lane::change(id) }.update(db).await?;
    Ok(())
}

/// Where a run's tool keeps its files. This needs no `PATH`, and so doesn't wait for the login shell.
pub fn data_dir(hub: &Hub, tool: Tool, observed: &Observed) -> PathBuf {
    observed.data_dir.clone().unwrap_or_else(|| {
        let mut env = environment::own();
        env.extend(Config::load(&hub.home).unwrap_or_default().tool(tool).env);
        tool.data_dir(&env)
    })
}
