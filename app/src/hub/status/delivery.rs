//! Typing a queued message: only into an idle agent's empty input box, once, and then watching that it was taken.

use std::time::Duration;

use super::desk::{self, Order};
use super::observer::{Observer, Wait};
use crate::hub::screen::Snapshot;
use crate::hub::tools::input::{Input, count_images, for_pasting, holds_only};
use crate::hub::{Hub, board, home, images, messages};
use crate::model::{LaneId, LaneStatus, Message, Result};

/// Enough for a megabyte on a busy machine.
const PASTE_PATIENCE: Duration = Duration::from_secs(20);
/// An Enter that follows a paste too closely can be taken for part of it, so the second and third come later.
const ENTER_PATIENCE: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(10)];

/// `is_asked` if the user has just sent or retried a message.
pub async fn deliver_now(hub: &Hub, lane: LaneId, is_asked: bool) {
    desk::order(hub, lane, Order::Deliver { is_asked }).await;
}

impl Observer {
    fn is_at_rest(&self) -> bool {
        self.is_connected() && self.status().is_some_and(LaneStatus::is_between_turns) && !self.awaits_result()
    }

    /// Whether a message is next in line and the agent idle. After a failed turn the queue waits for the user, since
    /// a lasting error or a usage limit would use up every message in it.
    pub(super) fn has_mail(&self) -> bool {
        self.is_at_rest() && self.status() == Some(LaneStatus::Idle) && board::has_queued(&self.hub, self.run.lane_id)
    }

    async fn input(&self) -> Result<Input> {
        Ok(Input::of(&self.hub.tmux.snapshot(&self.pane).await?))
    }

    pub(super) async fn deliver(&mut self, is_asked: bool) -> Result<()> {
        let is_due =
            self.has_mail() || (is_asked && self.is_at_rest() && board::has_queued(&self.hub, self.run.lane_id));
        let (is_at_rest, began) = (self.is_at_rest(), self.turns().0);
        let (row, pasted) = match self.pasted.take_if(|_| is_at_rest) {
            Some(row) => {
                let shown = self.hub.tmux.snapshot(&self.pane).await.ok().filter(|shown| holds_only(shown, &row.text));
                (row, shown.as_ref().map(Input::of).filter(|input| *input != Input::Empty))
            }
            // A pane that can't be read is closing, which its launcher is about to report.
            None if !is_due || self.input().await != Ok(Input::Empty) => return Ok(()),
            None => {
                let (hub, lane) = (self.hub.clone(), self.run.lane_id);
                // A turn must not begin while its files are being restored or landed.
                let Some(_work) = hub.work_locks.try_hold(lane) else { return Ok(()) };
                if board::lane(&hub, lane)
                    .and_then(|lane| lane.queue.into_iter().next())
                    .is_some_and(|next| !next.text.starts_with('/'))
                {
                    self.open_turn().await;
                }
                // The checkpoint took a moment, in which the user may have begun to type.
                if self.input().await != Ok(Input::Empty) {
                    return Ok(());
                }
                let Some(row) = messages::take_next(&hub, lane).await? else { return Ok(()) };
                let pasted = self.paste_all(&row.clone().into()).await.ok().flatten();
                (row, pasted)
            }
        };
        let Some(pasted) = pasted else { return messages::settle(&self.hub, &row, false).await };
        // Enter would approve a dialog that has opened meanwhile.
        if self.refresh().await.is_err() || !self.is_at_rest() || self.turns().0 != began {
            self.pasted = Some(row);
            return Ok(());
        }
        let was_taken = self.enter(&row.clone().into(), pasted).await;
        messages::settle(&self.hub, &row, was_taken == Ok(true)).await
    }

    /// Pastes, and waits for the box to show it. Nothing is pasted once the agent has begun something else.
    async fn paste(&mut self, text: &str, is_shown: impl Fn(&Snapshot) -> bool) -> Result<Option<Input>> {
        if !self.is_at_rest() {
            return Ok(None);
        }
        self.hub.tmux.paste(&self.pane, text).await?;
        let mut wait = Wait::up_to(PASTE_PATIENCE);
        loop {
            let snapshot = self.hub.tmux.snapshot(&self.pane).await?;
            let input = Input::of(&snapshot);
            if input != Input::Empty && is_shown(&snapshot) {
                return Ok(Some(input));
            }
            if !self.wait(&mut wait).await? {
                return Ok(None);
            }
        }
    }

    /// An image is attached only if its path is a paste of its own.
    async fn paste_all(&mut self, Message { text, images, .. }: &Message) -> Result<Option<Input>> {
        let mut pasted = None;
        for (earlier, name) in images.iter().enumerate() {
            let path = home::text(&images::path(&self.hub, name)?);
            pasted = self.paste(&path, |shown| count_images(shown) > earlier && holds_only(shown, "")).await?;
            if pasted.is_none() {
                return Ok(None);
            }
        }
        if text.is_empty() {
            return Ok(pasted);
        }
        let is_shown = |shown: &Snapshot| Some(Input::of(shown)) != pasted && holds_only(shown, text);
        self.paste(&for_pasting(text), is_shown).await
    }

    async fn enter(&mut self, message: &Message, pasted: Input) -> Result<bool> {
        let ((began, ended), text) = (self.turns(), &message.text);
        let command = text.split_whitespace().next().filter(|word| word.starts_with('/') && message.images.is_empty());

        for (attempt, patience) in ENTER_PATIENCE.into_iter().enumerate() {
            // Another Enter must not send what the user has typed since.
            if attempt == 0 || (self.is_at_rest() && self.turns().0 == began && self.input().await? == pasted) {
                self.hub.tmux.press(&self.pane, &["Enter".into()]).await?;
            }
            let mut wait = Wait::up_to(patience);
            while self.wait(&mut wait).await? {
                // The turn must be seen as well as announced, or the next message would be typed into it.
                if self.status() == Some(LaneStatus::Working) || self.turns().1 > ended {
                    return Ok(true);
                }
                // Most slash commands begin no turn: they just leave the box.
                if let Some(command) = command.filter(|_| self.turns().0 == began)
                    && !matches!(self.input().await?, Input::Other(line) if line.contains(command) || Input::Other(line.clone()) == pasted)
                {
                    return Ok(true);
                }
            }
        }
        Ok(self.turns().0 > began)
    }
}
