//! Which of the tool's sessions a run is in. It is always the one that the pane itself reported, never the newest file.

use sea_orm::{ActiveModelTrait, ColumnTrait, ConnectionTrait, QueryFilter, Set};

use crate::hub::config::Config;
use crate::hub::db::{lane, run};
use crate::hub::environment::{self, Variables};
use crate::hub::tools::Transcript;
use crate::hub::{Hub, blocking, board};
use crate::model::{LaneId, Result, Tool};

/// Stores the session that a live run reported, and returns its whole id if that is known yet.
pub(super) async fn follow(hub: &Hub, run: &run::Model, reported: String) -> Result<Option<String>> {
    let (tool, env) = (run.tool, tool_env(hub, run.tool));
    let Some(id) = blocking(move || tool.session_id(&env, &reported)).await? else { return Ok(None) };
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
pub(super) async fn resumable(hub: &Hub, run: &run::Model, reported: Option<String>) -> Result<Option<String>> {
    let (tool, env, recorded) = (run.tool, tool_env(hub, run.tool), run.session_id.clone());
    blocking(move || {
        let reported = reported.and_then(|reported| tool.session_id(&env, &reported));
        reported.into_iter().chain(recorded).find(|id| tool.transcript(&env, id) != Transcript::Absent)
    })
    .await
}

/// A lane's session is that of its newest run that has one.
pub(super) async fn sync_lane(db: &impl ConnectionTrait, id: LaneId) -> Result<()> {
    let newest = run::of_lane(id).filter(run::Column::SessionId.is_not_null()).one(db).await?;
    lane::ActiveModel { session_id: Set(newest.and_then(|run| run.session_id)), ..lane::change(id) }.update(db).await?;
    Ok(())
}

/// Enough of the tool's environment to find its files, without waiting for the login shell.
fn tool_env(hub: &Hub, tool: Tool) -> Variables {
    let mut env = environment::own();
    env.extend(Config::load(&hub.home).unwrap_or_default().tool(tool).env);
    env
}
