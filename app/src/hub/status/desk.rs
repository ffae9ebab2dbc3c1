//! Where a lane's observer takes orders. It carries out one at a time, so nothing else is typed in between.

use std::collections::HashMap;
use std::sync::Mutex;

use tokio::sync::{mpsc, oneshot};

use crate::hub::Hub;
use crate::hub::locks::guard;
use crate::model::{LaneId, Result};

pub(super) enum Order {
    Answer { request_id: String, choice: String },
    Deliver { is_asked: bool },
}

type Ticket = (Order, oneshot::Sender<Result<()>>);

#[derive(Default)]
pub struct Desks(Mutex<HashMap<LaneId, mpsc::Sender<Ticket>>>);

impl Desks {
    pub(super) fn open(&self, lane: LaneId) -> mpsc::Receiver<Ticket> {
        let (sender, receiver) = mpsc::channel(8);
        let mut desks = guard(&self.0);
        desks.retain(|_, desk| !desk.is_closed());
        desks.insert(lane, sender);
        receiver
    }
}

/// The order's outcome, or `None` if the lane has no agent to take it.
pub(super) async fn order(hub: &Hub, lane: LaneId, order: Order) -> Option<Result<()>> {
    let desk = guard(&hub.desks.0).get(&lane).cloned()?;
    let (reply, outcome) = oneshot::channel();
    desk.send((order, reply)).await.ok()?;
    outcome.await.ok()
}
