//! Following each live run until it ends, and recording how it did.

use std::time::Duration;

use sea_orm::{ActiveModelTrait, Set, TransactionTrait};

use super::session;
use crate::hub::db::run;
use crate::hub::launcher::Cause;
use crate::hub::tmux::Session;
use crate::hub::{Hub, board};
use crate::model::{Result, RunStatus, Time};

/// How often to look again when a session has no launcher to connect to, or the ending couldn't be stored.
const RETRY: Duration = Duration::from_secs(1);

/// Adopts the runs that outlived the last server, and closes those that didn't, before any request is answered.
pub async fn reconcile(hub: &Hub) -> Result<()> {
    for run in run::live().all(&hub.db).await? {
        if is_alive(hub, &run).await.unwrap_or(false) {
            spawn(hub, &run);
        } else {
            finish(hub, &run, RunStatus::Lost).await?;
        }
    }
    Ok(())
}

pub(super) async fn is_alive(hub: &Hub, run: &run::Model) -> Result<bool> {
    let pane = hub.home.run_pane(run.id);
    if pane.is_listening().await {
        return Ok(true);
    }
    // Without a socket, the launcher is yet to make it, or the session was made by hand.
    Ok(!pane.socket().exists() && hub.tmux.exists(Session::Agent(run.lane_id)).await?)
}

pub(super) fn spawn(hub: &Hub, run: &run::Model) {
    // The task lives as long as the run, and needs no copy of a long prompt.
    let (hub, run) = (hub.clone(), run::Model { prompt: None, ..run.clone() });
    tokio::spawn(async move {
        loop {
            match follow(&hub, &run).await {
                Ok(RunStatus::Running) => {}
                Ok(_) => return,
                Err(error) => tracing::warn!("run {}: {error}", run.id),
            }
            tokio::time::sleep(RETRY).await;
        }
    });
}

/// Takes the launcher's reports until its connection closes, and says whether the run goes on.
async fn follow(hub: &Hub, run: &run::Model) -> Result<RunStatus> {
    if let Some(mut launcher) = hub.home.run_pane(run.id).watch().await {
        let mut known = run.session_id.clone().unwrap_or_default();
        while let Some(observed) = launcher.next().await {
            let Some(reported) = observed.session.filter(|reported| !known.starts_with(reported)) else { continue };
            known = session::follow(hub, run, reported).await?.unwrap_or(known);
        }
    }
    let _lane = hub.lane_locks.hold(run.lane_id).await;
    match run::live_in(&hub.db, run.lane_id).await?.filter(|live| live.id == run.id) {
        Some(run) if is_alive(hub, &run).await? => return Ok(RunStatus::Running),
        Some(run) => finish(hub, &run, RunStatus::Lost).await?,
        None => {}
    }
    Ok(RunStatus::Exited)
}

/// Records the end of a run whose launcher is gone. `unrecorded` is its status if that left no exit record.
/// The caller holds the lane's lock.
pub(super) async fn finish(hub: &Hub, run: &run::Model, unrecorded: RunStatus) -> Result<()> {
    // The session goes first, so that a lane with no live run never has one.
    hub.tmux.kill(Session::Agent(run.lane_id)).await;
    let pane = hub.home.run_pane(run.id);
    let mut change = run::change(run.id);
    let mut reported = None;
    if let Some(ending) = pane.ending() {
        change.status = Set(match ending.cause {
            Cause::Exited => RunStatus::Exited,
            Cause::Stopped => RunStatus::Stopped,
            Cause::Signalled => RunStatus::Lost,
        });
        (change.exit_code, change.ended_at) = (Set(ending.code), Set(Some(ending.at)));
        change.last_screen = Set(ending.screen);
        reported = ending.observed.session;
    } else {
        change.status = Set(unrecorded);
        change.ended_at = Set((unrecorded == RunStatus::Stopped).then(Time::now));
    }
    change.session_id = Set(session::resumable(hub, run, reported).await?);

    let transaction = hub.db.begin().await?;
    change.update(&transaction).await?;
    session::sync_lane(&transaction, run.lane_id).await?;
    transaction.commit().await?;
    pane.discard();
    board::publish(hub, run.lane_id).await.map(drop)
}
