//! Following each live run until it ends, and recording how it did.

use std::time::Duration;

use sea_orm::{ActiveModelTrait, Set, TransactionTrait};

use super::session;
use crate::hub::db::{lane, run};
use crate::hub::launcher::Cause;
use crate::hub::status::Observer;
use crate::hub::tmux::Session;
use crate::hub::{Hub, alerts, blocking, board, pipelines};
use crate::model::{AlertKind, Error, LaneId, LaneStatus, Result, RunId, RunStatus, Time};

/// How often to look again when a session has no launcher to connect to, or the ending couldn't be stored.
const RETRY: Duration = Duration::from_secs(1);

/// Adopts the runs that outlived the last server, and closes those that didn't, before any request is answered.
pub async fn reconcile(hub: &Hub) -> Result<()> {
    let adopt = async |run: run::Model| {
        if !is_alive(hub, &run).await.unwrap_or(false) {
            return finish(hub, &run, RunStatus::Lost).await;
        }
        let mut observer = Observer::new(hub, &run);
        observer.connect().await?;
        spawn_with(hub, &run, observer);
        Ok(())
    };
    let live = run::live().all(&hub.db).await?;
    // A kill may have come between storing a run's end and deleting its directory.
    for id in hub.home.runs_with_panes().into_iter().filter(|id| live.iter().all(|run| run.id != *id)) {
        let pane = hub.home.run_pane(id);
        if !pane.is_listening().await {
            pane.discard();
        }
    }
    futures::future::try_join_all(live.into_iter().map(adopt)).await.map(drop)
}

pub(super) async fn is_alive(hub: &Hub, run: &run::Model) -> Result<bool> {
    let pane = hub.home.run_pane(run.id);
    if pane.is_listening().await {
        return Ok(true);
    }
    // Without a socket, the launcher is yet to make it, or the session was made by hand.
    Ok(!pane.socket().exists() && hub.tmux.exists(Session::Agent(run.lane_id)).await?)
}

fn spawn_with(hub: &Hub, run: &run::Model, mut observer: Observer) {
    let (hub, lane, id) = (hub.clone(), run.lane_id, run.id);
    tokio::spawn(async move {
        loop {
            match follow(&hub, lane, id, &mut observer).await {
                Ok(RunStatus::Running) => {}
                Ok(_) | Err(Error::NoSuchLane { .. }) => return,
                Err(error) => tracing::warn!("run {id}: {error}"),
            }
            tokio::time::sleep(RETRY).await;
        }
    });
}

pub(super) fn spawn(hub: &Hub, run: &run::Model) {
    spawn_with(hub, run, Observer::new(hub, run));
}

/// Follows the run until its launcher's connection closes, and says whether it goes on.
async fn follow(hub: &Hub, lane: LaneId, id: RunId, observer: &mut Observer) -> Result<RunStatus> {
    if !observer.is_connected() {
        observer.connect().await?;
    }
    observer.follow().await?;
    let _lane = hub.lane_locks.hold(lane).await;
    match run::live_in(&hub.db, lane).await?.filter(|live| live.id == id) {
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
    let pane = hub.home.run_pane(run.id);
    pane.call_off();
    hub.tmux.kill(Session::Agent(run.lane_id)).await;
    pipelines::collect_dropped(hub, run.lane_id, run.id).await?;
    let mut change = run::change(run.id);
    let mut observed = Default::default();
    if let Some(ending) = pane.ending() {
        change.status = Set(match ending.cause {
            Cause::Exited => RunStatus::Exited,
            Cause::Stopped => RunStatus::Stopped,
            Cause::Signalled => RunStatus::Lost,
        });
        (change.exit_code, change.ended_at) = (Set(ending.code), Set(Some(ending.at)));
        change.last_screen = Set(ending.screen);
        observed = ending.observed;
    } else {
        change.status = Set(unrecorded);
        change.ended_at = Set((unrecorded == RunStatus::Stopped).then(Time::now));
    }
    let session = session::resumable(hub, run, observed.clone()).await?;
    // A turn may have ended while no server was there to see it.
    let unseen = observed.turn_end.clone().filter(|_| i64::from(observed.turns_ended) > run.turns_ended);
    let mut last_turn = lane::change(run.lane_id);
    if let Some(end) = &unseen {
        let (tool, data, session, started) =
            (run.tool, session::data_dir(hub, run.tool, &observed), session.clone(), run.started_at);
        let noted = blocking(move || {
            tool.notes(&tool.status_file(&data, &observed, session.as_deref(), started)?, started)?.last_message
        });
        (last_turn.unread, last_turn.last_message) = (Set(true), Set(end.message.clone().or(noted.await?)));
    }
    change.session_id = Set(session);

    let transaction = hub.db.begin().await?;
    change.update(&transaction).await?;
    last_turn.update(&transaction).await?;
    session::sync_lane(&transaction, run.lane_id).await?;
    transaction.commit().await?;
    pane.discard();
    let lane = board::publish(hub, run.lane_id).await?;
    if lane.status == LaneStatus::Failed || lane.is_lost() {
        alerts::raise(hub, lane.id, AlertKind::Failed);
    } else if let Some(end) = unseen.filter(|_| unrecorded != RunStatus::Stopped) {
        alerts::raise(hub, lane.id, if end.failed { AlertKind::Failed } else { AlertKind::Finished });
    }
    Ok(())
}
