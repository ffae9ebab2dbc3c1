//! What happens at the start and the end of each turn. It is done beside the observer, in order.

use tokio::task::JoinHandle;

use super::observer::Observer;
use crate::hub::changes::checkpoints;
use crate::hub::db::checkpoint;
use crate::hub::{Hub, autopilot, landing, later};
use crate::model::{CheckpointKind, LaneId, LaneStatus, Phase, Result};

#[derive(Default)]
pub(super) struct Turn {
    /// None until the last checkpoint has been looked up.
    is_open: Option<bool>,
    has_begun: bool,
    turns_ended: i64,
    taking: Option<JoinHandle<()>>,
}

impl Turn {
    pub fn after(turns_ended: i64) -> Self {
        Self { turns_ended, ..Self::default() }
    }
}

/// The checkpoint comes last, so that a restart which cuts this off does it all again.
pub async fn note_turn(hub: &Hub, lane: LaneId, kind: CheckpointKind, ended_well: bool) {
    let phase = match kind {
        CheckpointKind::TurnStart => later::cancel(hub, lane).await.map(|_| Phase::Following),
        _ => Ok(if ended_well { Phase::Due } else { Phase::Waiting }),
    };
    if let Err(error) = async { autopilot::note_turn(hub, lane, phase?).await }.await {
        tracing::warn!("lane {lane}'s turn went unnoted: {error}");
    }
    checkpoints::mark_turn(hub, lane, kind).await;
}

impl Observer {
    pub(super) async fn follow_turn(&mut self) -> Result<()> {
        if self.turn.is_open.is_none() {
            // A start prompt's checkpoint is taken before the launch, and a restart may come in mid-turn.
            let last = checkpoint::newest_first(self.run.lane_id).one(&self.hub.db).await?;
            self.turn.is_open =
                Some(last.is_some_and(|last| {
                    last.kind == CheckpointKind::TurnStart && last.created_at >= self.run.started_at
                }));
            self.turn.has_begun = self.observed.turns_begun > 0;
        }
        let is_at_rest = self.status().is_some_and(LaneStatus::is_between_turns) && self.subagents() == 0;
        if self.status() == Some(LaneStatus::Working)
            || (self.status() == Some(LaneStatus::NeedsYou) && self.turns().0 > self.turns().1)
        {
            self.turn.has_begun = true;
            if self.turn.is_open == Some(false) && self.status() == Some(LaneStatus::Working) {
                self.mark(CheckpointKind::TurnStart);
            }
        } else if is_at_rest
            && ((self.turn.has_begun && self.turn.is_open == Some(true))
                || self.run.turns_ended > self.turn.turns_ended)
        {
            self.mark(CheckpointKind::TurnEnd);
        }
        Ok(())
    }

    /// Before a message is typed, so that the agent's first edit can't get ahead of the checkpoint.
    pub(super) async fn open_turn(&mut self) {
        self.mark(CheckpointKind::TurnStart);
        self.turn.has_begun = false;
        if let Some(taking) = self.turn.taking.take() {
            let _ = taking.await;
        }
    }

    /// For a run that has ended.
    pub(super) fn close_turn(&mut self) {
        if self.turn.is_open == Some(true) {
            self.mark(CheckpointKind::TurnEnd);
        }
    }

    fn mark(&mut self, kind: CheckpointKind) {
        let (hub, lane, earlier) = (self.hub.clone(), self.run.lane_id, self.turn.taking.take());
        let ended_well = kind == CheckpointKind::TurnEnd
            && self.status() == Some(LaneStatus::Idle)
            && self.observed.turn_end.is_some();
        (self.turn.is_open, self.turn.turns_ended) = (Some(kind == CheckpointKind::TurnStart), self.run.turns_ended);
        self.turn.taking = Some(tokio::spawn(async move {
            if let Some(earlier) = earlier {
                let _ = earlier.await;
            }
            note_turn(&hub, lane, kind, ended_well).await;
            if ended_well {
                tokio::spawn(async move { landing::conclude_if_resolved(&hub, lane).await });
            }
        }));
    }
}
