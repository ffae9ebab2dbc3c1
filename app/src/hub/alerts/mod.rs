//! Telling the user that a lane needs them, has finished or has failed, unless they are looking at it.

pub mod push;

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::locks::guard;
use super::{Hub, board};
use crate::message_args;
use crate::model::{Alert, AlertKind, Event, Lane, LaneId, LaneStatus, Language, Time, shortened};

/// A signal comes a moment before the request or the last message can be read.
const SETTLE: Duration = Duration::from_millis(500);
/// A page answers a ping more often than this. One that doesn't is on a machine that has gone to sleep.
const WATCH_SECONDS: u64 = 60;
const MAX_BODY_CHARS: usize = 300;

type Watched = Mutex<Option<(LaneId, Time)>>;

#[derive(Default)]
pub(super) struct Watchers(Mutex<Vec<Weak<Watched>>>);

/// One page, and the lane that it shows to the user.
pub struct Watcher(Arc<Watched>);

impl Watcher {
    pub fn new(hub: &Hub) -> Self {
        let (watched, mut all) = (Arc::default(), guard(&hub.watchers.0));
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&watched));
        Self(watched)
    }

    pub fn watch(&self, lane: Option<LaneId>) {
        *guard(&self.0) = lane.map(|lane| (lane, Time::now()));
    }

    pub fn is_still_there(&self) {
        guard(&self.0).iter_mut().for_each(|(_, heard_at)| *heard_at = Time::now());
    }
}

fn is_watched(hub: &Hub, id: LaneId) -> bool {
    let is_on_it = |(lane, heard_at)| lane == id && Time::now().seconds_since(heard_at) < WATCH_SECONDS;
    guard(&hub.watchers.0).iter().filter_map(Weak::upgrade).any(|watched| guard(&watched).is_some_and(is_on_it))
}

/// The caller makes sure that this is once for each event.
pub(super) fn raise(hub: &Hub, lane_id: LaneId, kind: AlertKind) {
    if is_watched(hub, lane_id) {
        return;
    }
    let hub = hub.clone();
    tokio::spawn(async move {
        tokio::time::sleep(SETTLE).await;
        let is_news = |lane: &Lane| kind != AlertKind::NeedsYou || lane.request.is_some();
        let Some(lane) = board::lane(&hub, lane_id).filter(|lane| is_news(lane) && !is_watched(&hub, lane_id)) else {
            return;
        };
        board::announce(&hub, Event::Alert(Alert { lane_id, kind }));
        if let Err(error) = push::to_all(&hub, |language| notification(&lane, kind, language)).await {
            tracing::warn!("no notification was pushed: {error}");
        }
    });
}

/// What `frontend/bridge/service-worker.ts` shows.
fn notification(lane: &Lane, kind: AlertKind, language: Language) -> serde_json::Value {
    let exit_code = lane.last_run.as_ref().and_then(|run| run.exit_code);
    let (headline, detail) = match (&lane.request, exit_code) {
        (Some(request), _) if kind == AlertKind::NeedsYou => {
            (language.message("request-kind", &message_args!(kind = request.kind.as_str())), Some(&request.summary))
        }
        _ if let Some(call) = lane.call() => {
            (language.message("autopilot-call", &message_args!(call = call.as_str())), lane.stage.as_ref())
        }
        _ if lane.is_lost() || lane.status == LaneStatus::Limited => {
            (language.message("lane-status", &message_args!(status = lane.status_word())), None)
        }
        (_, Some(code)) if kind == AlertKind::Failed && code != 0 => {
            (language.message("run-failed", &message_args!(code = code)), None)
        }
        _ => (language.message("alert-turn", &message_args!(kind = kind.as_str())), lane.last_message.as_ref()),
    };
    let body =
        detail.filter(|detail| !detail.is_empty()).map_or(headline.clone(), |detail| format!("{headline}\n{detail}"));
    serde_json::json!({
        "lane_id": lane.id,
        "kind": kind,
        "title": shortened(&lane.title, 100),
        "body": shortened(&body, MAX_BODY_CHARS),
    })
}
