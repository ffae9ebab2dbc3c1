//! The true status of each live agent, and typing to it when that is safe: answers and messages.

mod answer;
mod delivery;
mod desk;
mod files;
mod look;
mod machine;
mod news;
mod observer;
mod turns;

use std::time::Duration;

use sea_orm::{ActiveModelTrait, Set};

pub use self::answer::answer;
pub(super) use self::delivery::deliver_now;
pub(super) use self::desk::Desks;
pub(super) use self::files::Files;
pub(super) use self::observer::Observer;
pub(super) use self::turns::note_turn;
use super::db::lane;
use super::{Hub, board};
use crate::model::{Activity, Error, Lane, LaneId, LaneStatus, Request, Result, RunId, Time};

/// What the agent of a live run was last seen to do.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Live {
    pub run: RunId,
    pub status: LaneStatus,
    pub since: Time,
    pub activity: Option<Activity>,
    pub is_in_setup: bool,
    pub background: u32,
    pub subagents: u32,
    pub request: Option<Request>,
}

/// Notes that the user has seen the lane's last finished turn.
pub async fn mark_read(hub: &Hub, id: LaneId) -> Result<Lane> {
    if lane::active(&hub.db, id).await?.unread {
        lane::ActiveModel { unread: Set(false), ..lane::change(id) }.update(&hub.db).await?;
    }
    board::publish(hub, id).await
}

/// The lane, once its agent has nothing left to do by itself.
pub async fn wait(hub: &Hub, id: LaneId, seconds: Option<u64>) -> Result<Lane> {
    let settled = async {
        let mut events = board::events(hub);
        loop {
            let lane = board::lane(hub, id).ok_or(Error::NoSuchLane { id })?;
            if lane.is_settled() {
                return Ok(lane);
            }
            let _ = events.recv().await;
        }
    };
    let Some(seconds) = seconds else { return settled.await };
    tokio::time::timeout(Duration::from_secs(seconds), settled).await.map_err(|_| Error::WaitTimedOut { seconds })?
}
