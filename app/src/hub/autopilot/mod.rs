//! Autopilot: after each turn it works through the lane's gates, and sends the agent what failed. All that it knows is
//! in its row, so after a restart it goes on from there.

mod decide;
mod flight;

use std::collections::HashMap;
use std::sync::Mutex;

use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, Set, TransactionTrait};
use tokio::task::JoinHandle;

use super::changes::work::Work;
use super::db::{autopilot, lane, message};
use super::locks::guard;
use super::{Hub, board, changes, indexer, status, trust, usage};
use crate::model::{Call, DEFAULT_COST_LIMIT, Engage, Error, Lane, LaneId, MessageId, MessageState, Phase, Result};

const MAX_COST_LIMIT: f64 = 1000.0;

#[derive(Default)]
pub(super) struct Flights(Mutex<HashMap<LaneId, JoinHandle<()>>>);

fn take_off(hub: &Hub, id: LaneId) {
    guard(&hub.flights.0).insert(id, tokio::spawn(flight::fly(hub.clone(), id)));
}

pub(super) fn resume(hub: &Hub) {
    board::subscribe(hub).0.iter().filter(|lane| lane.autopilot.is_some()).for_each(|lane| take_off(hub, lane.id));
}

/// Tokens that have no price count as nothing, and are bounded by the retries alone.
async fn spent(hub: &Hub, id: LaneId) -> Result<f64> {
    indexer::counted(hub).await?;
    Ok(usage::of_lane(hub, id).await?.cost_usd.unwrap_or(0.0))
}

pub(super) async fn refuse_if_unfit(hub: &Hub, row: &lane::Model) -> Result<()> {
    match trust::governing(hub, row).await? {
        governing if governing.rules.is_empty() => Err(Error::NoGates),
        governing if !governing.is_trusted => Err(Error::NotTrusted),
        _ => Ok(()),
    }
}

/// Switches it on with its limits renewed. It begins at once if the agent is at rest.
pub async fn engage(hub: &Hub, id: LaneId, request: Engage) -> Result<Lane> {
    let cost_limit =
        Some(request.cost_limit.unwrap_or(DEFAULT_COST_LIMIT)).filter(|limit| *limit > 0.0 && *limit <= MAX_COST_LIMIT);
    let cost_limit = cost_limit.ok_or(Error::BadCostLimit)?;
    refuse_if_unfit(hub, &Work::of(hub, id).await?.row).await?;
    let row = autopilot::Model {
        lane_id: id,
        phase: Phase::Due,
        call: None,
        stage: None,
        problem: None,
        cost_limit,
        cost_before: spent(hub, id).await?,
        retries: "{}".into(),
        sent_version: None,
        message_id: None,
    };
    let _alone = hub.named_locks.hold(format!("autopilot {id}")).await;
    ground(hub, id).await?;
    autopilot::Entity::insert(row.into_active_model()).exec_without_returning(&hub.db).await?;
    let lane = board::publish(hub, id).await;
    take_off(hub, id);
    lane
}

/// Ends its gate too, and takes its message back if that is still queued.
pub async fn disengage(hub: &Hub, id: LaneId) -> Result<Lane> {
    let _alone = hub.named_locks.hold(format!("autopilot {id}")).await;
    ground(hub, id).await?;
    board::publish(hub, id).await
}

async fn ground(hub: &Hub, id: LaneId) -> Result<()> {
    let flight = guard(&hub.flights.0).remove(&id);
    if let Some(flight) = flight {
        flight.abort();
        let _ = flight.await;
    }
    let Some(row) = autopilot::Entity::find_by_id(id).one(&hub.db).await? else { return Ok(()) };
    let transaction = hub.db.begin().await?;
    autopilot::Entity::delete_by_id(id).exec(&transaction).await?;
    // It has mostly been delivered by now.
    let own = message::Entity::delete_many().filter(message::Column::Id.is_in(row.message_id));
    let taken_back = own.filter(message::Column::State.ne(MessageState::Sending)).exec(&transaction).await?;
    transaction.commit().await?;
    // The flight may have been cut off in a look.
    changes::look_soon(hub, id);
    if taken_back.rows_affected > 0 {
        board::publish(hub, id).await?;
        // The next message may go now. The observer can't be waited for: it may need a lock that the caller holds.
        let hub = hub.clone();
        tokio::spawn(async move { status::deliver_now(&hub, id, false).await });
    }
    Ok(())
}

/// Whether it will have something to say about the turn that is going on, or has just ended.
pub(super) fn is_in_charge(hub: &Hub, id: LaneId) -> bool {
    board::lane(hub, id).is_some_and(|lane| lane.autopilot.is_some() && !lane.call().is_some_and(Call::is_final))
}

/// A turn that failed or was interrupted leaves it `Waiting`: the user has the next word.
pub(super) async fn note_turn(hub: &Hub, id: LaneId, phase: Phase) -> Result<()> {
    if is_in_charge(hub, id) {
        let change = autopilot::ActiveModel { phase: Set(phase), call: Set(None), ..Default::default() };
        autopilot::update(id, change).exec(&hub.db).await?;
        board::publish(hub, id).await?;
    }
    Ok(())
}

/// The user has cancelled a message. If it was autopilot's, the turn that it waits for won't come.
pub(super) async fn note_cancel(hub: &Hub, id: LaneId, message: MessageId) -> Result<()> {
    stop_following(id).filter(autopilot::Column::MessageId.eq(message)).exec(&hub.db).await?;
    Ok(())
}

fn stop_following(id: LaneId) -> sea_orm::UpdateMany<autopilot::Entity> {
    let change = autopilot::ActiveModel { phase: Set(Phase::Waiting), ..Default::default() };
    autopilot::update(id, change).filter(autopilot::Column::Phase.eq(Phase::Following))
}

pub(super) async fn note_approval(hub: &Hub, id: LaneId) -> Result<()> {
    let change = autopilot::ActiveModel { phase: Set(Phase::Due), call: Set(None), ..Default::default() };
    autopilot::update(id, change).filter(autopilot::Column::Call.eq(Call::Approval)).exec(&hub.db).await?;
    board::publish(hub, id).await.map(drop)
}

/// "Ready to land" is no longer news.
pub(super) async fn note_landing(hub: &Hub, id: LaneId) -> Result<()> {
    let calls = autopilot::Column::Call.is_in([Call::Ready, Call::Approval]);
    let change = autopilot::ActiveModel { call: Set(None), stage: Set(None), ..Default::default() };
    autopilot::update(id, change).filter(calls).exec(&hub.db).await?;
    board::publish(hub, id).await.map(drop)
}
