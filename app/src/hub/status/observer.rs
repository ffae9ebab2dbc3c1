//! Keeping one live run's status true. It wakes for the launcher's reports and for changes to the tool's own file.
//! The screen is read, on a timer, only while the agent is starting up, waiting for the user, or owed a message.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::Live;
use super::answer::Offer;
use super::desk::Order;
use super::turns::Turn;
use crate::hub::db::{message, run};
use crate::hub::launcher::Connection;
use crate::hub::pipelines::{DropBox, Work};
use crate::hub::tools::fits_argument;
use crate::hub::tools::signals::{Notes, Observed, Phase};
use crate::hub::{Hub, messages};
use crate::model::{Activity, LaneStatus, Result, Time};

/// How long an agent may stay silent, after its launch or a first-start dialog, before its signals count as unknown.
pub(super) const STARTUP_MILLIS: i64 = 15_000;
/// A signal comes a moment before its dialog is drawn, so the first looks are quick.
pub(super) const FIRST_LOOK: Duration = Duration::from_millis(20);
const SLOWEST_LOOK: Duration = Duration::from_secs(1);

pub struct Observer {
    pub(super) hub: Hub,
    pub(super) run: run::Model,
    /// Whether it was launched with a prompt, which it begins on by itself.
    pub(super) had_prompt: bool,
    /// The agent's pane, for tmux.
    pub(super) pane: String,
    is_drop_box_watched: bool,
    /// The last work that the stage was detected from.
    pub(super) work: Option<(Work, Time)>,
    launcher: Option<Connection>,
    pub(super) observed: Observed,
    pub(super) file: Option<StatusFile>,
    pub(super) file_changed: Arc<Notify>,
    pub(super) notes: Notes,
    pub(super) last_message: Option<String>,
    /// When the agent was first seen idle with no word yet of how its turn ended.
    pub(super) idle_early_at: Option<Instant>,
    /// A call that was open when the agent last went idle, and so was denied, with its turn.
    pub(super) denied: Option<(u32, Activity)>,
    /// A message that is in the input box, because a turn began between its paste and its Enter.
    pub(super) pasted: Option<message::Model>,
    pub(super) young_until: Time,
    pub(super) next_look: Duration,
    pub(super) offer: Option<Offer>,
    pub(super) live: Option<Live>,
    pub(super) turn: Turn,
}

/// A bounded wait for something on the screen.
pub(super) struct Wait {
    deadline: Instant,
    pause: Duration,
}

impl Wait {
    pub fn up_to(patience: Duration) -> Self {
        Self { deadline: Instant::now() + patience, pause: FIRST_LOOK }
    }
}

pub(super) struct StatusFile {
    pub(super) path: PathBuf,
    /// The session that it was looked up for.
    pub(super) session: Option<String>,
    pub(super) is_watched: bool,
    /// Its length when it was read, if it is one that only grows.
    pub(super) read_length: Option<u64>,
}

impl Observer {
    pub fn new(hub: &Hub, run: &run::Model) -> Self {
        Self {
            hub: hub.clone(),
            // This lives as long as the run, and needs no copy of a long prompt.
            run: run::Model { prompt: None, ..run.clone() },
            had_prompt: run.prompt.as_deref().is_some_and(fits_argument),
            pane: String::new(),
            is_drop_box_watched: false,
            work: None,
            launcher: None,
            observed: Observed::default(),
            file: None,
            file_changed: Arc::default(),
            notes: Notes::default(),
            last_message: None,
            idle_early_at: None,
            denied: None,
            pasted: None,
            young_until: Time(run.started_at.0 + STARTUP_MILLIS),
            next_look: FIRST_LOOK,
            offer: None,
            live: None,
            turn: Turn::after(run.turns_ended),
        }
    }

    /// Connects to the launcher, and publishes what it knows.
    pub async fn connect(&mut self) -> Result<()> {
        let pane = self.hub.home.run_pane(self.run.id);
        self.launcher = pane.watch().await;
        self.pane = pane.target(self.run.lane_id);
        if !self.is_drop_box_watched {
            let drop_box = DropBox::of(pane);
            self.is_drop_box_watched =
                !drop_box.directory().is_dir() || self.hub.files.watch(&drop_box.file(), &self.file_changed);
        }
        self.listen(Some(SLOWEST_LOOK)).await;
        self.refresh().await
    }

    pub fn is_connected(&self) -> bool {
        self.launcher.is_some()
    }

    /// Follows the run until the connection closes.
    pub async fn follow(&mut self) -> Result<()> {
        let mut desk = self.hub.desks.open(self.run.lane_id);
        while self.is_connected() {
            self.deliver(false).await?;
            let timer = (self.must_look() || self.has_mail() || self.pasted.is_some()).then_some(self.next_look);
            self.next_look = (self.next_look * 2).min(SLOWEST_LOOK);
            tokio::select! {
                () = self.listen(timer) => self.refresh().await?,
                Some((order, reply)) = desk.recv() => drop(reply.send(match order {
                    Order::Answer { request_id, choice } => self.answer(&request_id, &choice).await,
                    Order::Deliver { is_asked } => self.deliver(is_asked).await,
                })),
            }
        }
        if let Some(message) = self.pasted.take() {
            messages::settle(&self.hub, &message, false).await?;
        }
        self.close_turn();
        self.record_wait().await
    }

    /// Returns when there may be news, or the time is up.
    async fn listen(&mut self, limit: Option<Duration>) {
        let Some(launcher) = &mut self.launcher else { return };
        tokio::select! {
            biased;
            observed = launcher.next() => match observed {
                Some(observed) => self.observed = observed,
                None => self.launcher = None,
            },
            () = self.file_changed.notified() => {}
            () = tokio::time::sleep(limit.unwrap_or_default()), if limit.is_some() => {}
        }
    }

    /// Takes the next look, unless the wait or the run is over.
    pub(super) async fn wait(&mut self, wait: &mut Wait) -> Result<bool> {
        let left = wait.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() || !self.is_connected() {
            return Ok(false);
        }
        self.listen(Some(wait.pause.min(left))).await;
        wait.pause = (wait.pause * 2).min(SLOWEST_LOOK / 4);
        self.refresh().await?;
        Ok(true)
    }

    pub(super) fn status(&self) -> Option<LaneStatus> {
        self.live.as_ref().map(|live| live.status)
    }

    /// How many turns have begun, and how many have ended.
    pub(super) fn turns(&self) -> (u32, u32) {
        (self.observed.turns_begun, self.observed.turns_ended)
    }

    pub(super) fn phase(&self) -> Option<(Phase, Time)> {
        match (self.notes.phase, self.observed.turn_ended_at) {
            // Claude counts itself busy while a subagent is, although its own turn is over.
            (Some((Phase::Working, _)), Some(ended)) if self.left_subagents() > 0 => Some((Phase::Idle, ended)),
            (noted, _) => noted.or(self.observed.phase),
        }
    }

    fn left_subagents(&self) -> u32 {
        self.observed.turn_end.as_ref().map_or(0, |end| end.subagents)
    }

    /// When its subagent ends, Claude is idle for a moment before the turn that takes the result.
    pub(super) fn awaits_result(&self) -> bool {
        self.left_subagents() > 0
            && matches!(self.notes.phase, Some((Phase::Idle, since)) if Time::now().seconds_since(since) < 2)
    }

    pub(super) fn subagents(&self) -> u32 {
        let are_at_work = self.awaits_result() || !matches!(self.notes.phase, Some((Phase::Idle, _)));
        self.notes.subagents + if are_at_work { self.left_subagents() } else { 0 }
    }

    /// Tells this wait for the user from every other.
    pub(super) fn episode(&self) -> String {
        format!("{} {:?}", self.run.id, self.phase())
    }

    fn must_look(&self) -> bool {
        let status = self.status();
        // Codex makes a session's file a moment after its first turn begins.
        let is_in_turn = status == Some(LaneStatus::Working)
            || (status == Some(LaneStatus::Running) && self.observed.turns_begun > self.observed.turns_ended);
        let awaits_file = is_in_turn && (self.file.is_none() || self.has_unknown_session());
        let lacks_word = awaits_file
            || self.idle_early_at.is_some()
            || self.awaits_result()
            || self.live.as_ref().is_some_and(|live| live.subagents != self.subagents())
            || !self.is_drop_box_watched
            || self.file.as_ref().is_some_and(|file| !file.is_watched);
        lacks_word || self.is_starting_up() || matches!(status, Some(LaneStatus::Starting | LaneStatus::NeedsYou))
    }

    pub(super) fn has_unknown_session(&self) -> bool {
        let known = self.run.session_id.as_deref().unwrap_or_default();
        self.observed.sessions.last().is_some_and(|reported| !known.starts_with(reported))
    }

    pub(super) fn is_starting_up(&self) -> bool {
        let young_until =
            self.young_until.max(self.observed.set_up_at.map_or(Time(0), |at| Time(at.0 + STARTUP_MILLIS)));
        self.observed.is_in_setup || (self.observed.turns_begun == 0 && Time::now() < young_until)
    }
}
