//! Answering a dialog. An answer names its request, and the screen is read again just before a key is sent.

use std::time::Duration;

use super::desk::{self, Order};
use super::observer::{Observer, Wait};
use crate::hub::db::lane;
use crate::hub::tools::dialog::{Dialog, Reading, squeezed};
use crate::hub::tools::signals::Call;
use crate::hub::{Hub, access, board};
use crate::model::{ALLOW, ActionKind, DENY, Error, Lane, LaneId, Request, Result, Time, Tool};

/// Claude ignores keys for a moment after a dialog opens, so that typing ahead can't answer it.
const SETTLE_MILLIS: i64 = 600;
const CLOSE_PATIENCE: Duration = Duration::from_secs(10);

/// A request, with the dialog that its keys depend on.
pub(super) struct Offer {
    pub request: Request,
    dialog: Option<Dialog>,
    /// Of all its options, offered or not.
    labels: Vec<String>,
}

impl Offer {
    /// `episode` tells this wait from an earlier one on the same question.
    pub fn new(tool: Tool, episode: &str, dialog: Option<Dialog>, calls: &[Call], is_startup: bool) -> Self {
        let reading = dialog.as_ref().map(|dialog| tool.read_dialog(dialog, calls, is_startup));
        let Reading { mut call, is_whole } = reading.unwrap_or_else(|| Reading::of_text(&[], false));
        let options = dialog.as_ref().map_or(&[][..], |dialog| &dialog.options);
        let mut labels: Vec<_> = options.iter().map(|option| option.replace('\n', " ")).collect();
        if call.kind == ActionKind::Question {
            let described = options.iter().filter_map(|option| option.split_once('\n'));
            let lines: Vec<_> =
                described.map(|(label, more)| format!("{label}: {}", more.replace('\n', " "))).collect();
            call.detail = (!lines.is_empty()).then(|| lines.join("\n"));
            labels = options.iter().filter_map(|option| option.lines().next()).map(String::from).collect();
        }
        // An option that is named like a choice of our own must stay a choice of its own.
        labels
            .iter_mut()
            .filter(|label| [ALLOW, DENY].contains(&label.as_str()))
            .for_each(|label| *label = format!("“{label}”"));
        let wording = squeezed(&format!("{}{}", call.summary, call.detail.as_deref().unwrap_or_default()));
        let is_permission = !matches!(call.kind, ActionKind::Question | ActionKind::Dialog);
        let request = Request {
            id: access::hash(&format!("{episode} {wording}"))[..16].into(),
            can_allow: is_whole && is_permission && labels.first().is_some_and(|first| first.starts_with("Yes")),
            // On a first-start dialog, Esc quits.
            can_deny: dialog.is_some() && !is_startup,
            options: labels.iter().filter(|label| is_whole && !label.starts_with("Type something")).cloned().collect(),
            kind: call.kind,
            summary: call.summary,
            detail: call.detail,
        };
        Self { request, dialog, labels }
    }

    fn keys_for(&self, choice: &str) -> Option<Vec<String>> {
        let dialog = self.dialog.as_ref()?;
        match choice {
            _ if self.request.options.iter().any(|option| option == choice) => self
                .labels
                .iter()
                .position(|option| option == choice)
                .map(|option| dialog.keys_for(option, self.request.kind)),
            ALLOW if self.request.can_allow => Some(dialog.keys_for(0, self.request.kind)),
            DENY if self.request.can_deny => Some(vec!["Escape".into()]),
            _ => None,
        }
    }
}

pub async fn answer(hub: &Hub, id: LaneId, request_id: String, choice: String) -> Result<Lane> {
    lane::active(&hub.db, id).await?;
    desk::order(hub, id, Order::Answer { request_id, choice }).await.ok_or(Error::StaleRequest)??;
    board::publish(hub, id).await
}

impl Observer {
    fn offer_of(&self, request_id: &str) -> Option<&Offer> {
        self.offer.as_ref().filter(|offer| offer.request.id == request_id && self.is_connected())
    }

    pub(super) async fn answer(&mut self, request_id: &str, choice: &str) -> Result<()> {
        let age = self.live.as_ref().map_or(0, |live| Time::now().0 - live.since.0);
        let mut settling = Wait::up_to(Duration::from_millis((SETTLE_MILLIS - age).clamp(0, SETTLE_MILLIS) as u64));
        while self.wait(&mut settling).await? {}
        self.refresh().await?;
        let offer = self.offer_of(request_id).ok_or(Error::StaleRequest)?;
        let keys = offer.keys_for(choice).ok_or_else(|| Error::BadChoice { value: choice.into() })?;
        self.hub.tmux.press(&self.pane, &keys).await?;

        // The next order waits until this dialog has gone, so that a double click sends one key.
        let mut closing = Wait::up_to(CLOSE_PATIENCE);
        while self.wait(&mut closing).await? && self.offer_of(request_id).is_some() {}
        self.offer_of(request_id).map_or(Ok(()), |_| Err(Error::AnswerUnconfirmed))
    }
}
