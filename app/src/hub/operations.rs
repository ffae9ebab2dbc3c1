//! What AgentHub itself is doing in a lane. The lane shows it, and the user can cancel it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio_util::sync::CancellationToken;

use super::locks::guard;
use super::{Hub, board, process};
use crate::model::{LaneId, Operation, OperationKind, OperationStep, Result, Time};

/// Each lane's operations, the oldest first. The later ones wait for the lane's locks.
#[derive(Default)]
pub struct Operations {
    lanes: Mutex<HashMap<LaneId, Vec<Entry>>>,
    last_number: AtomicU64,
}

struct Entry {
    number: u64,
    shown: Operation,
    cancellation: CancellationToken,
    ended: CancellationToken,
}

/// The operation that a task is in.
#[derive(Clone)]
struct Current {
    hub: Hub,
    lane: LaneId,
    number: u64,
}

tokio::task_local! {
    static CURRENT: Current;
}

impl Current {
    fn change_list(&self, change: impl FnOnce(&mut Vec<Entry>)) {
        let mut lanes = guard(&self.hub.operations.lanes);
        let entries = lanes.entry(self.lane).or_default();
        change(entries);
        let shown = entries.first().map(|entry| entry.shown);
        if shown.is_none() {
            lanes.remove(&self.lane);
        }
        board::amend(&self.hub, self.lane, |lane| lane.operation = shown);
    }
}

/// Takes an operation off the list, however it ends.
struct Listing(Current);

impl Drop for Listing {
    fn drop(&mut self) {
        self.0.change_list(|entries| {
            entries.extract_if(.., |entry| entry.number == self.0.number).for_each(|entry| entry.ended.cancel());
        });
    }
}

/// If the user cancels, the programs that `work` runs are ended, and it has to clean up after itself.
pub(super) async fn run<T>(
    hub: &Hub,
    lane: LaneId,
    kind: OperationKind,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let number = hub.operations.last_number.fetch_add(1, Ordering::Relaxed);
    let current = Current { hub: hub.clone(), lane, number };
    let cancellation = CancellationToken::new();
    let entry = Entry {
        number,
        shown: Operation { kind, step: OperationStep::Preparing, since: Time::now() },
        cancellation: cancellation.clone(),
        ended: CancellationToken::new(),
    };
    current.change_list(|entries| entries.push(entry));
    let _listing = Listing(current.clone());
    CURRENT.scope(current, process::cancellable(cancellation, Box::pin(work))).await
}

/// Says what this task's operation does next.
pub(super) fn step(step: OperationStep) {
    let Ok(current) = CURRENT.try_with(Current::clone) else { return };
    current.change_list(|entries| {
        for entry in entries.iter_mut().filter(|entry| entry.number == current.number) {
            entry.shown = Operation { step, since: Time::now(), ..entry.shown };
        }
    });
}

pub(super) fn is_under_way(hub: &Hub, lane: LaneId) -> bool {
    guard(&hub.operations.lanes).contains_key(&lane)
}

/// Cancels all of a lane's operations, and waits until they have ended. One that is past its last step finishes.
pub async fn cancel(hub: &Hub, lane: LaneId) {
    let mut ends = Vec::new();
    for entry in guard(&hub.operations.lanes).get(&lane).into_iter().flatten() {
        entry.cancellation.cancel();
        ends.push(entry.ended.clone());
    }
    for end in ends {
        end.cancelled().await;
    }
}
