//! The page's copy of the lanes, kept live by the server's events.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::address::encoded;
use super::{alerts, bridge, calls};
use crate::model::{Boot, Costs, Error, Event, Lane, LaneId, Report, Settings, Time, Tool};

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// The HTML is there, and the WASM has yet to take it over.
    Loading,
    Live,
    Lost,
    SignedOut,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    pub lanes: RwSignal<BTreeMap<LaneId, Lane>>,
    /// The server's clock, ticking each second.
    pub now: RwSignal<Time>,
    pub link: RwSignal<Link>,
    /// Grows whenever the trash may have changed.
    pub trash_version: RwSignal<u32>,
    /// The same, for sessions and usage.
    pub usage_version: RwSignal<u32>,
    /// The same, for the work of the lane that is shown, or of any lane if none is.
    pub work_version: RwSignal<u32>,
    pub costs: RwSignal<Costs>,
    /// How many lanes have a request or an unread turn.
    pub waiting: Memo<usize>,
    /// False while the tab is in the background.
    pub is_visible: RwSignal<bool>,
    /// The lane whose page this is.
    pub shown: RwSignal<Option<LaneId>>,
    user_home: StoredValue<String>,
    editor: StoredValue<String>,
}

pub fn workspace() -> Workspace {
    expect_context()
}

impl Workspace {
    pub fn provide(boot: Boot) {
        let lanes = RwSignal::new(by_id(boot.lanes));
        let workspace = Self {
            lanes,
            waiting: Memo::new(move |_| lanes.read().values().filter(|lane| lane.wants_attention()).count()),
            is_visible: RwSignal::new(false),
            shown: RwSignal::new(None),
            now: RwSignal::new(boot.now),
            link: RwSignal::new(Link::Loading),
            trash_version: RwSignal::new(0),
            usage_version: RwSignal::new(0),
            work_version: RwSignal::new(0),
            costs: RwSignal::default(),
            user_home: StoredValue::new(boot.user_home),
            editor: StoredValue::new(boot.editor),
        };
        provide_context(workspace);
        Effect::new(move || {
            let skew = boot.now.0 - Time::now().0;
            set_interval(move || workspace.now.set(Time(Time::now().0 + skew)), Duration::from_secs(1));
            let note_visibility = move || workspace.is_visible.set(!document().hidden());
            window_event_listener_untyped("visibilitychange", move |_| note_visibility());
            note_visibility();
            workspace.link.set(Link::Live);
            workspace.listen();
        });
    }

    fn listen(self) {
        let socket = Rc::new(OnceCell::<bridge::Socket>::new());
        let on_message =
            bridge::callback(move |text| serde_json::from_str(&text).into_iter().for_each(|event| self.apply(event)));
        let own = socket.clone();
        let on_state = bridge::callback(move |state| {
            if state == "open" {
                if self.link.get_untracked() == Link::Lost {
                    self.trash_version.update(|version| *version += 1);
                    self.work_version.update(|version| *version += 1);
                }
                self.usage_version.update(|version| *version += 1);
                return self.link.set(Link::Live);
            }
            self.link.set(Link::Lost);
            // A browser isn't told why a WebSocket was refused.
            let socket = own.clone();
            spawn_local(async move {
                if calls::ping().await == Err(Error::Unauthorized.into()) {
                    socket.get().inspect(|socket| socket.close());
                    self.link.set(Link::SignedOut);
                }
            });
        });
        socket.get_or_init(|| bridge::Socket::new("/api/events", on_message, on_state));
        Effect::new(move || {
            // Each new connection has to be told.
            self.link.track();
            let watching = Report::Watching(self.shown.get().filter(|_| self.is_visible.get()));
            socket.get().inspect(|socket| socket.send(&serde_json::to_string(&watching).unwrap_or_default()));
        });
    }

    fn apply(self, event: Event) {
        match event {
            Event::Lanes(lanes) => self.lanes.set(by_id(lanes)),
            Event::Lane(lane) => {
                if self.lanes.read_untracked().get(&lane.id).is_none_or(|before| !before.has_same_work(&lane)) {
                    self.note_work(lane.id);
                }
                self.lanes.update(|lanes| drop(lanes.insert(lane.id, *lane)));
            }
            Event::Removed(id) => self.lanes.update(|lanes| drop(lanes.remove(&id))),
            Event::Alert(alert) => alerts::sound(alert),
            Event::UsageChanged => self.usage_version.update(|version| *version += 1),
            Event::WorkChanged(id) => self.note_work(id),
            Event::TrashChanged => self.trash_version.update(|version| *version += 1),
        }
    }

    fn note_work(self, id: LaneId) {
        if self.shown.get_untracked().is_none_or(|shown| shown == id) {
            self.work_version.update(|version| *version += 1);
        }
    }

    /// Adds a lane that a reply brought before its event did. If the event came first, it is the newer.
    pub fn introduce(self, lane: Lane) {
        self.lanes.update(|lanes| _ = lanes.entry(lane.id).or_insert(lane));
    }

    /// One lane, live. Once removed it keeps its last value, for the moment that its views outlast it.
    pub fn follow(self, id: LaneId) -> Option<Memo<Lane>> {
        let first = self.lanes.read_untracked().get(&id)?.clone();
        Some(Memo::new(move |last| self.lanes.read().get(&id).or(last).unwrap_or(&first).clone()))
    }

    /// The settings last used in this lane, or else with this tool, without the dangerous ones.
    pub fn remembered(self, tool: Tool, lane: Option<LaneId>) -> Settings {
        let lanes = self.lanes.read_untracked();
        let runs = lanes
            .values()
            .filter(|other| other.tool == tool)
            .filter_map(|other| Some((other.id, other.last_run.as_ref()?)));
        let latest = runs.max_by_key(|(id, run)| (Some(*id) == lane, run.id));
        let mut settings = latest.map(|(_, run)| run.settings.without_dangerous()).unwrap_or_default();
        if tool == Tool::Codex {
            settings.sandbox.get_or_insert_default();
            settings.approval.get_or_insert_default();
        }
        settings
    }

    /// A path with `~` for the user's home.
    pub fn short_path(self, path: &str) -> String {
        match path.strip_prefix(&*self.user_home.read_value()) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}"),
            _ => path.into(),
        }
    }

    pub fn editor_url(self, path: &str) -> String {
        self.editor.read_value().replace("{path}", &encoded(path))
    }
}

fn by_id(lanes: Vec<Lane>) -> BTreeMap<LaneId, Lane> {
    let mut map = BTreeMap::new();
    map.extend(lanes.into_iter().map(|lane| (lane.id, lane)));
    map
}
