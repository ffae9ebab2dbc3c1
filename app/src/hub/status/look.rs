//! One look at a live run: reading the tool's file and the screen, and publishing what they and the signals add up to.

use std::time::{Duration, Instant};

use sea_orm::{ActiveModelTrait, Set, TransactionTrait};

use super::Live;
use super::answer::Offer;
use super::machine::{self, Facts};
use super::observer::{FIRST_LOOK, Observer, STARTUP_MILLIS, StatusFile};
use crate::hub::db::{lane, run};
use crate::hub::runs::session;
use crate::hub::tools::dialog::{Dialog, last_words};
use crate::hub::tools::signals::Phase;
use crate::hub::{blocking, board};
use crate::model::{LaneStatus, Result, Time};

const ENDING_PATIENCE: Duration = Duration::from_millis(600);

impl Observer {
    pub(super) async fn refresh(&mut self) -> Result<()> {
        self.read_file().await?;
        self.read_screen().await;
        let phase = self.settled_phase();
        let turn_end = self.observed.turn_end.clone().filter(|_| phase.is_some_and(|(phase, _)| phase == Phase::Idle));
        let status = machine::status(Facts {
            phase: phase.map(|(phase, _)| phase),
            has_dialog: self.offer.is_some(),
            is_young: self.is_starting_up(),
            owes_turn: self.had_prompt,
            turn_failed: turn_end.as_ref().is_some_and(|end| end.failed),
            hit_limit: self.notes.is_limited || turn_end.as_ref().is_some_and(|end| end.limited),
        });
        let unchanged = self.live.as_ref().filter(|live| live.status == status).map(|live| live.since);
        if unchanged.is_none() {
            self.next_look = FIRST_LOOK;
        }
        let hooked = self.observed.activity.clone().map(|activity| (self.observed.turns_begun, activity));
        if status.is_between_turns() {
            self.denied.clone_from(&hooked);
        }
        let activity = hooked.filter(|hooked| Some(hooked) != self.denied.as_ref()).map(|(_, activity)| activity);
        let activity = activity.or_else(|| self.notes.open_calls.first().map(|call| call.activity()));
        let live = Live {
            run: self.run.id,
            status,
            since: phase.map(|(_, since)| since).or(unchanged).unwrap_or_else(Time::now),
            activity: activity.filter(|_| status == LaneStatus::Working),
            is_in_setup: self.observed.is_in_setup,
            background: turn_end
                .as_ref()
                .map_or(0, |end| end.background.saturating_sub(end.subagents) + self.subagents() + self.notes.commands),
            subagents: turn_end.map_or(0, |_| self.subagents()),
            request: self.offer.as_ref().map(|offer| offer.request.clone()),
        };
        self.follow_stage().await?;
        // A turn is stored as unread before it shows as over, so that whoever waits for it gets its last message.
        if self.record_turn().await? {
            board::publish(&self.hub, self.run.lane_id).await?;
        }
        if self.live.as_ref() != Some(&live) {
            if status != LaneStatus::NeedsYou || self.live.as_ref().is_some_and(|before| before.since != live.since) {
                self.record_wait().await?;
            }
            board::set_live(&self.hub, self.run.lane_id, live.clone());
            self.live = Some(live);
        }
        self.follow_turn().await?;
        self.alert().await
    }

    /// Both tools go idle a moment before they say how the turn ended, and after Esc Claude never says. A short wait
    /// keeps a failure from showing as idle, and a finished turn from showing without its last message.
    fn settled_phase(&mut self) -> Option<(Phase, Time)> {
        let (phase, observed) = (self.phase(), &self.observed);
        let lacks_stop_hook = self.notes.phase.is_some() && observed.turns_begun > 0 && observed.turn_end.is_none();
        let is_early =
            phase.is_some_and(|(phase, _)| phase == Phase::Idle) && (lacks_stop_hook || self.notes.is_in_turn);
        let busy = self.live.as_ref().filter(|live| matches!(live.status, LaneStatus::Starting | LaneStatus::Working));
        if let Some(busy) =
            busy.filter(|_| is_early && self.idle_early_at.is_none_or(|at| at.elapsed() < ENDING_PATIENCE))
        {
            if self.idle_early_at.is_none() {
                (self.idle_early_at, self.next_look) = (Some(Instant::now()), FIRST_LOOK);
            }
            return Some((Phase::Working, busy.since));
        }
        self.idle_early_at = None;
        phase
    }

    async fn read_file(&mut self) -> Result<()> {
        if self.has_unknown_session()
            && let Some(id) = session::follow(&self.hub, &self.run, &self.observed).await?
        {
            self.run.session_id = Some(id);
        }
        let (tool, session, started) = (self.run.tool, self.run.session_id.clone(), self.run.started_at);
        if self.file.as_ref().is_none_or(|file| file.session != session) {
            let (data, observed, wanted) =
                (session::data_dir(&self.hub, tool, &self.observed), self.observed.clone(), session.clone());
            if let Some(path) = blocking(move || tool.status_file(&data, &observed, wanted.as_deref(), started)).await?
            {
                let is_watched = self.hub.files.watch(&path, &self.file_changed);
                self.file = Some(StatusFile { path, session, is_watched, read_length: None });
            }
        }
        let Some(file) = &mut self.file else { return Ok(()) };
        let (path, length) =
            (file.path.clone(), file.path.metadata().ok().filter(|_| tool.appends_notes()).map(|file| file.len()));
        // A file that is caught half written is read again at its next change.
        if (length.is_none() || length != file.read_length)
            && let Some(notes) = blocking(move || tool.notes(&path, started)).await?
        {
            (self.notes, file.read_length) = (notes, length);
        }
        Ok(())
    }

    async fn read_screen(&mut self) {
        let phase = self.phase();
        let is_blocked = phase.is_some_and(|(phase, _)| matches!(phase, Phase::Blocked | Phase::SettingUp));
        let is_startup = self.observed.turns_begun == 0
            && phase.is_none_or(|(phase, _)| matches!(phase, Phase::Idle | Phase::SettingUp));
        let has_no_state = self.live.is_none() && phase.is_none();
        let looks = is_blocked || (is_startup && (self.is_starting_up() || self.offer.is_some() || has_no_state));
        let screen =
            if looks && !self.observed.is_in_setup { self.hub.tmux.screen(&self.pane).await.ok() } else { None };
        let dialog = screen.as_deref().and_then(Dialog::on);
        if dialog.is_some() && is_startup {
            self.young_until = Time(Time::now().0 + STARTUP_MILLIS);
        }
        let calls = [&self.observed.asks[..], &self.notes.open_calls].concat();
        self.offer = (is_blocked || dialog.is_some())
            .then(|| Offer::new(self.run.tool, &self.episode(), dialog, &calls, is_startup));
        if let Some((offer, screen)) =
            self.offer.as_mut().zip(screen).filter(|(offer, _)| offer.request.summary.is_empty())
        {
            offer.request.summary = last_words(&screen);
        }
    }

    /// Stores a finished turn as unread, once, with its last message. Says whether anything was stored.
    async fn record_turn(&mut self) -> Result<bool> {
        let ended = i64::from(self.observed.turns_ended);
        let message =
            self.observed.turn_end.as_ref().and_then(|end| end.message.clone().or(self.notes.last_message.clone()));
        let is_new = ended > self.run.turns_ended;
        if !is_new && (message.is_none() || message == self.last_message) {
            return Ok(false);
        }
        let mut change = lane::ActiveModel { last_message: Set(message.clone()), ..lane::change(self.run.lane_id) };
        if is_new {
            change.unread = Set(true);
        }
        let transaction = self.hub.db.begin().await?;
        change.update(&transaction).await?;
        run::ActiveModel { turns_ended: Set(ended), ..run::change(self.run.id) }.update(&transaction).await?;
        transaction.commit().await?;
        (self.run.turns_ended, self.last_message) = (ended, message);
        Ok(true)
    }
}
