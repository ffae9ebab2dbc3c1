//! Telling an agent to continue, once, when its usage limit has reset.

use std::time::Duration;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set, TransactionTrait};

use super::db::lane;
use super::{Hub, board, messages, usage};
use crate::model::{ContinueLater, Error, Lane, LaneId, LaneStatus, Result, Scope, Time, Tool};

const MAX_MINUTES: u32 = 50_000;
/// The two clocks may differ a little.
const MARGIN_MILLIS: i64 = 30_000;
/// A timer doesn't run while the machine sleeps, so the clock is read this often.
const LOOK_MILLIS: u64 = 30_000;
const MESSAGE: &str = "The usage limit should have reset. Please continue where you left off.";

/// When the last of the tool's used-up allowances resets, if it has said.
pub async fn reset_time(hub: &Hub, tool: Tool) -> Result<Option<Time>> {
    let limits = usage::look(hub, Scope::default(), |view| view.limits()).await?;
    let used_up = limits.into_iter().filter(|limit| limit.tool == tool && limit.used_percent >= 100.0);
    Ok(used_up.filter_map(|limit| limit.resets_at).max().map(|at| Time(at.0 + MARGIN_MILLIS)))
}

pub async fn schedule(hub: &Hub, id: LaneId, request: ContinueLater) -> Result<Lane> {
    let lane = board::lane(hub, id).ok_or(Error::NoSuchLane { id })?;
    if lane.status != LaneStatus::Limited {
        return Err(Error::NotLimited);
    }
    let at = match request.minutes {
        Some(minutes) => (minutes <= MAX_MINUTES).then(|| Time(Time::now().0 + i64::from(minutes) * 60_000)),
        None => reset_time(hub, lane.tool).await?,
    };
    let at = at.ok_or(Error::BadDelay)?;
    lane::ActiveModel { continue_at: Set(Some(at)), ..lane::change(id) }.update(&hub.db).await?;
    let lane = board::publish(hub, id).await?;
    tokio::spawn(wait(hub.clone(), id, at));
    Ok(lane)
}

pub async fn cancel(hub: &Hub, id: LaneId) -> Result<Lane> {
    match board::lane(hub, id).ok_or(Error::NoSuchLane { id })? {
        lane if lane.continue_at.is_none() => Ok(lane),
        _ => {
            lane::ActiveModel { continue_at: Set(None), ..lane::change(id) }.update(&hub.db).await?;
            board::publish(hub, id).await
        }
    }
}

pub(super) fn resume(hub: &Hub) {
    for lane in board::subscribe(hub).0 {
        lane.continue_at.inspect(|at| _ = tokio::spawn(wait(hub.clone(), lane.id, *at)));
    }
}

async fn wait(hub: Hub, id: LaneId, at: Time) {
    while let Some(lane) = board::lane(&hub, id).filter(|lane| lane.continue_at == Some(at)) {
        match u64::try_from(at.0 - Time::now().0) {
            Ok(left) => tokio::time::sleep(Duration::from_millis(left.clamp(1, LOOK_MILLIS))).await,
            // After a restart, a live agent's status takes a moment to be known.
            Err(_) if lane.status == LaneStatus::Starting => tokio::time::sleep(Duration::from_secs(1)).await,
            Err(_) => {
                return tell(&hub, &lane, at)
                    .await
                    .unwrap_or_else(|error| tracing::warn!("lane {id} didn't continue: {error}"));
            }
        }
    }
}

/// Messages that the limit held back go instead, if there are any.
async fn tell(hub: &Hub, lane: &Lane, at: Time) -> Result<()> {
    let (transaction, cleared) =
        (hub.db.begin().await?, lane::ActiveModel { continue_at: Set(None), ..Default::default() });
    let own = lane::Entity::update_many().filter(lane::Column::Id.eq(lane.id)).filter(lane::Column::ContinueAt.eq(at));
    if own.set(cleared).exec(&transaction).await?.rows_affected == 0 {
        return Ok(());
    }
    if lane.queue.is_empty() {
        messages::enqueue(&transaction, lane.id, MESSAGE).await?;
    }
    transaction.commit().await?;
    messages::hand_over(hub, lane.id).await
}
