//! What follows from a look at a live run, besides its status: notifications, time spent waiting, and the lane's stage.

use sea_orm::{ActiveModelTrait, Set};

use super::observer::Observer;
use crate::hub::db::{activity, run};
use crate::hub::pipelines::{self, DropBox};
use crate::hub::{alerts, autopilot};
use crate::model::{AlertKind, LaneStatus, Result, Time};

impl Observer {
    /// An event is stored before it is told, so that a restart doesn't tell it again.
    pub(super) async fn alert(&mut self) -> Result<()> {
        let (turn_end, ended) = (self.observed.turn_end.as_ref(), i64::from(self.observed.turns_ended));
        // A turn that leaves subagents at work is over only when they are.
        let is_over = turn_end.is_some() && self.subagents() == 0 && ended > self.run.alerted_turns;
        let (mut turns, mut request) = (self.run.alerted_turns, self.run.alerted_request.clone());
        let kind = match self.status() {
            Some(LaneStatus::NeedsYou) if request.replace(self.episode()) != request => AlertKind::NeedsYou,
            Some(LaneStatus::Idle) if is_over => AlertKind::Finished,
            Some(LaneStatus::Failed | LaneStatus::Limited) if is_over => AlertKind::Failed,
            _ => return Ok(()),
        };
        if kind != AlertKind::NeedsYou {
            turns = ended;
        }
        let change = run::ActiveModel {
            alerted_turns: Set(turns),
            alerted_request: Set(request.clone()),
            ..run::change(self.run.id)
        };
        change.update(&self.hub.db).await?;
        (self.run.alerted_turns, self.run.alerted_request) = (turns, request);
        // Autopilot tells the user when it is done with the turn.
        if kind != AlertKind::Finished || !autopilot::is_in_charge(&self.hub, self.run.lane_id) {
            alerts::raise(&self.hub, self.run.lane_id, kind);
        }
        Ok(())
    }

    /// Call this when the agent has stopped waiting for the user, if it was.
    pub(super) async fn record_wait(&self) -> Result<()> {
        if let Some(waiting) = self.live.as_ref().filter(|live| live.status == LaneStatus::NeedsYou) {
            activity::note_wait(&self.hub.db, self.run.lane_id, waiting.since, Time::now()).await?;
        }
        Ok(())
    }

    pub(super) async fn follow_stage(&mut self) -> Result<()> {
        let (hub, lane) = (&self.hub, self.run.lane_id);
        if DropBox::of(hub.home.run_pane(self.run.id)).has_mail() {
            let _lane = hub.lane_locks.hold(lane).await;
            pipelines::collect_dropped(hub, lane, self.run.id).await?;
        }
        // A resumed session's file also holds the work of earlier runs.
        let latest = self.observed.work.or(self.notes.work).filter(|(_, at)| *at >= self.run.started_at);
        if let Some((work, at)) = latest.filter(|_| latest != self.work) {
            pipelines::detect(hub, lane, work, at).await?;
            self.work = latest;
        }
        Ok(())
    }
}
