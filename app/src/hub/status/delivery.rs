//! Typing a queued message: only into an idle agent's empty input box, once, and then watching that it was taken.

use std::time::Duration;

use super::desk::{self, Order};
use super::observer::{Observer, Wait};
use crate::hub::tools::input::{Input, for_pasting};
use crate::hub::{Hub, board, messages};
use crate::model::{LaneId, LaneStatus, Result};

/// Enough for a megabyte on a busy machine.
const PASTE_PATIENCE: Duration = Duration::from_secs(20);
/// An Enter that follows a paste too closely can be taken for part of it, so the second and third come later.
const ENTER_PATIENCE: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(10)];

pub async fn deliver_now(hub: &Hub, lane: LaneId) {
    desk::order(hub, lane, Order::Deliver).await;
}

impl Observer {
    fn is_at_rest(&self) -> bool {
        self.is_connected() && matches!(self.status(), Some(LaneStatus::Idle | LaneStatus::Failed))
    }

    /// Whether a message is next in line and the agent between turns.
    pub(super) fn has_mail(&self) -> bool {
        self.is_at_rest() && board::has_queued(&self.hub, self.run.lane_id)
    }

    async fn input(&self) -> Result<Input> {
        Ok(Input::of(&self.hub.tmux.snapshot(&self.pane()).await?))
    }

    pub(super) async fn deliver(&mut self) -> Result<()> {
        // A pane that can't be read is closing, which its launcher is about to report.
        if !self.has_mail() || self.input().await != Ok(Input::Empty) {
            return Ok(());
        }
        let Some(message) = messages::take_next(&self.hub, self.run.lane_id).await? else { return Ok(()) };
        let was_taken = self.type_in(&message.text).await;
        messages::settle(&self.hub, &message, was_taken == Ok(true)).await
    }

    async fn type_in(&mut self, text: &str) -> Result<bool> {
        let (began, ended) = self.turns();
        self.hub.tmux.paste(&self.pane(), &for_pasting(text)).await?;
        let mut wait = Wait::up_to(PASTE_PATIENCE);
        let pasted = loop {
            match self.input().await? {
                Input::Empty if self.wait(&mut wait).await? => {}
                Input::Empty => return Ok(false),
                pasted => break pasted,
            }
        };
        let command = text.split_whitespace().next().filter(|word| word.starts_with('/'));

        for (attempt, patience) in ENTER_PATIENCE.into_iter().enumerate() {
            // Enter would approve a dialog that has opened meanwhile, or send what the user has typed since.
            self.refresh().await?;
            if self.is_at_rest() && self.turns().0 == began && (attempt == 0 || self.input().await? == pasted) {
                self.hub.tmux.press(&self.pane(), &["Enter".into()]).await?;
            } else if attempt == 0 {
                return Ok(false);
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
