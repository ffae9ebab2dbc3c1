//! Runs: starting, following, ending and listing them.

mod history;
pub(super) mod session;
mod start;
mod watch;

pub use self::history::{get, history, live};
pub use self::start::start;
pub(super) use self::watch::reconcile;
use super::db::{lane, run};
use super::tmux::Session;
use super::{Hub, board};
use crate::model::{Lane, LaneId, Result, RunStatus};

/// Ends the lane's agent and all that it started. Stopping a stopped lane does nothing.
pub async fn stop(hub: &Hub, id: LaneId) -> Result<Lane> {
    // The agent is stopped even when nothing can be stored, as on a full disk.
    let stood_down = stand_down(hub, id).await;
    let _lane = hub.lane_locks.hold(id).await;
    stop_held(hub, id).await.and(stood_down)?;
    board::publish(hub, id).await
}

/// Ends all that would set the lane's agent to work by itself.
pub(super) async fn stand_down(hub: &Hub, id: LaneId) -> Result<()> {
    super::autopilot::disengage(hub, id).await?;
    super::later::cancel(hub, id).await.map(drop)
}

/// [`stop`], for a caller that holds the lane's lock.
pub(super) async fn stop_held(hub: &Hub, id: LaneId) -> Result<()> {
    let Some(run) = run::live_in(&hub.db, id).await? else { return Ok(()) };
    hub.home.run_pane(run.id).stop(hub, Session::Agent(id)).await;
    watch::finish(hub, &run, RunStatus::Stopped).await
}

/// Presses Esc, which ends the current turn in both tools.
pub async fn interrupt(hub: &Hub, id: LaneId) -> Result<Lane> {
    let _lane = hub.lane_locks.hold(id).await;
    lane::active(&hub.db, id).await?;
    if let Some(run) = run::live_in(&hub.db, id).await? {
        hub.tmux.press(&hub.home.run_pane(run.id).target(id), &["Escape".into()]).await?;
    }
    board::publish(hub, id).await
}
