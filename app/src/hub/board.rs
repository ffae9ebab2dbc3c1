//! The lanes as callers see them, held in memory. A change is stored first, then published here to every page.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use tokio::sync::broadcast;

use super::config::Config;
use super::db::{autopilot, lane, message, run};
use super::git::Git;
use super::locks::guard;
use super::pipelines::DropBox;
use super::status::Live;
use super::{Hub, blocking, git, home, operations, pipelines, process};
use crate::model::{
    Boot, Error, Event, Lane, LaneId, LaneKind, LaneStatus, Language, LastRun, Message, MessageState, Operation,
    OperationKind, OperationStep, Result, RunId, Time,
};

/// How often an open page has the disk looked at, for deleted directories, switched branches and new pipelines.
pub const DISK_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Board {
    entries: Mutex<BTreeMap<LaneId, Entry>>,
    events: broadcast::Sender<Event>,
    /// Held from reading the database to broadcasting, so that an older state never overtakes a newer one.
    publishing: tokio::sync::Mutex<()>,
    disk_read_at: Mutex<Instant>,
}

impl Default for Board {
    fn default() -> Self {
        Self {
            entries: Mutex::default(),
            events: broadcast::Sender::new(128),
            publishing: tokio::sync::Mutex::default(),
            disk_read_at: Mutex::new(Instant::now()),
        }
    }
}

struct Entry {
    lane: Lane,
    place: Place,
    live: Option<Live>,
    settings_stamp: Option<Stamp>,
}

/// When a file was last changed, and its length.
type Stamp = (SystemTime, u64);

/// Where to look for the parts of a lane that change behind AgentHub's back.
#[derive(Clone)]
struct Place {
    cwd: PathBuf,
    git_dir: PathBuf,
    /// What [`git::reftable_stamp`] was when git was last asked for the branch.
    reftable_stamp: Option<String>,
    settings: PathBuf,
}

struct OnDisk {
    exists: bool,
    /// None if the files don't tell.
    branch: Option<Option<String>>,
    reftable_stamp: Option<String>,
    settings_stamp: Option<Stamp>,
}

impl Place {
    fn read(&self) -> OnDisk {
        let branch = git::checked_out_branch(&self.git_dir);
        let reftable_stamp = if branch.is_none() { git::reftable_stamp(&self.git_dir) } else { None };
        let settings_stamp = self.settings.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        OnDisk { exists: self.cwd.is_dir(), branch, reftable_stamp, settings_stamp }
    }
}

impl Entry {
    fn live_run(&self) -> Option<RunId> {
        self.lane.last_run.as_ref().filter(|_| self.lane.is_live()).map(|run| run.id)
    }

    fn is_in(&self, run: RunId) -> bool {
        self.live_run() == Some(run)
    }

    fn stage_names(&self) -> Vec<String> {
        self.lane.stages.iter().map(|stage| stage.name.clone()).collect()
    }

    fn set_live(&mut self, live: Option<Live>) {
        self.live = live.filter(|live| self.is_in(live.run));
        let Some(live) = self.live.clone() else { return };
        let lane = &mut self.lane;
        lane.status = LaneStatus::of(lane.last_run.as_ref(), Some(live.status), lane.status != LaneStatus::Missing);
        (lane.status_since, lane.background, lane.subagents) = (Some(live.since), live.background, live.subagents);
        (lane.activity, lane.request, lane.setting_up) = (live.activity, live.request, live.is_in_setup);
    }

    /// With reftables no file names the branch. git is asked for it, but only when the refs have changed.
    async fn learn_reftable_branch(&mut self, hub: &Hub) {
        let Some(stamp) = git::reftable_stamp(&self.place.git_dir) else { return };
        if let Some(before) = guard(&hub.board.entries).get(&self.lane.id) {
            self.lane.branch = before.lane.branch.clone();
            self.place.reftable_stamp = before.place.reftable_stamp.clone();
        }
        if self.place.reftable_stamp.as_ref() == Some(&stamp) {
            return;
        }
        self.place.reftable_stamp = Some(stamp);
        match process::uncancellable(Git::at(&self.place.git_dir).current_branch()).await {
            Ok(branch) => self.lane.branch = branch,
            Err(error) => tracing::warn!("lane {}: its branch is unknown: {error}", self.lane.id),
        }
    }

    fn new(row: lane::Model, last_run: Option<LastRun>, queue: Vec<Message>, pilot: Option<autopilot::Model>) -> Self {
        let git_dir = row.git_dir.as_ref().map_or_else(|| Path::new(&row.cwd).join(".git"), PathBuf::from);
        let settings = pipelines::settings::path(&row.repo);
        let place = Place { cwd: row.cwd.clone().into(), git_dir, reftable_stamp: None, settings };
        let (disk, stages) = (place.read(), pipelines::stage_times(&row));
        let creation = Operation { kind: OperationKind::Create, step: OperationStep::Preparing, since: row.created_at };
        let lane = Lane {
            pipeline_problem: stages.as_ref().err().map(|error| error.clone().into()),
            stages: stages.unwrap_or_default(),
            stage_detected: row.stage_detected,
            status: LaneStatus::of(last_run.as_ref(), None, disk.exists),
            source_repo: (row.kind == LaneKind::Worktree).then(|| row.repo.clone()),
            branch: disk.branch.unwrap_or(row.branch),
            id: row.id,
            title: row.title,
            cwd: row.cwd,
            subdirectory: row.subdirectory,
            kind: row.kind,
            repo: row.repo,
            base_branch: row.base_branch,
            slug: row.slug,
            tool: row.tool,
            pipeline: row.pipeline,
            stage: row.stage,
            stage_since: row.stage_since,
            session_id: row.session_id,
            status_since: None,
            activity: None,
            setting_up: false,
            background: 0,
            subagents: 0,
            unread: row.unread,
            last_message: row.last_message,
            request: None,
            queue,
            changes: None,
            changes_problem: None,
            operation: (row.state == lane::State::Creating).then_some(creation),
            landing: None,
            gates: Vec::new(),
            autopilot: pilot.map(Into::into),
            race_id: row.race_id,
            handed_from: row.handed_from,
            continue_at: row.continue_at,
            port: row.port,
            warning: row.warning,
            last_run,
            created_at: row.created_at,
        };
        Self { lane, place, live: None, settings_stamp: disk.settings_stamp }
    }
}

pub(super) async fn load(hub: &Hub) -> Result<()> {
    let runs = run::last_of_each_lane().all(&hub.db).await?;
    let mut last_runs: HashMap<_, _> = runs.iter().map(|run| (run.lane_id, run.brief())).collect();
    let rows = lane::in_state(lane::State::Active).all(&hub.db).await?;
    let mut queues = HashMap::<_, Vec<_>>::new();
    for (lane, message) in message::previews(&hub.db, message::in_order()).await? {
        queues.entry(lane).or_default().push(message);
    }
    let mut pilots: HashMap<_, _> =
        autopilot::Entity::find().all(&hub.db).await?.into_iter().map(|row| (row.lane_id, row)).collect();
    for row in rows {
        let (id, queue) = (row.id, queues.remove(&row.id).unwrap_or_default());
        let entry = Entry::new(row, last_runs.remove(&id), queue, pilots.remove(&id));
        guard(&hub.board.entries).insert(id, entry);
    }
    Ok(())
}

/// Reads a lane from the database and the disk, and tells the pages if it has changed.
pub async fn publish(hub: &Hub, id: LaneId) -> Result<Lane> {
    let _in_order = hub.board.publishing.lock().await;
    let row = lane::listed().filter(lane::Column::Id.eq(id)).one(&hub.db).await?;
    // A new lane is shown once it has a worktree, and for as long as that is being filled.
    let is_shown = |row: &lane::Model| {
        row.state == lane::State::Active || (row.git_dir.is_some() && operations::is_under_way(hub, id))
    };
    let row = row.filter(is_shown).ok_or(Error::NoSuchLane { id })?;
    let last_run = run::of_lane(id).one(&hub.db).await?.map(|run| run.brief());
    let queue = message::previews(&hub.db, message::of_lane(id)).await?;
    let pilot = autopilot::Entity::find_by_id(id).one(&hub.db).await?;
    let mut entry = Entry::new(row, last_run, queue.into_iter().map(|(_, message)| message).collect(), pilot);
    entry.learn_reftable_branch(hub).await;
    let stages = entry.stage_names();
    if let Some(run) = entry
        .live_run()
        .filter(|_| guard(&hub.board.entries).get(&id).is_some_and(|before| before.stage_names() != stages))
    {
        DropBox::of(hub.home.run_pane(run)).open(&stages)?;
    }
    let mut entries = guard(&hub.board.entries);
    if let Some(before) = entries.get(&id) {
        entry.set_live(before.live.clone());
        (entry.lane.changes, entry.lane.landing) = (before.lane.changes.clone(), before.lane.landing);
        entry.lane.gates = before.lane.gates.clone();
        entry.lane.changes_problem = before.lane.changes_problem.clone();
        entry.lane.operation = before.lane.operation;
    }
    let lane = entry.lane.clone();
    if entries.insert(id, entry).is_none_or(|before| before.lane != lane) {
        announce(hub, Event::Lane(Box::new(lane.clone())));
    }
    Ok(lane)
}

/// Shows what a run's agent is doing. The observer of a run that has ended may still have a last word, which is dropped.
pub(super) fn set_live(hub: &Hub, id: LaneId, live: Live) {
    let mut entries = guard(&hub.board.entries);
    if let Some(entry) = entries.get_mut(&id).filter(|entry| entry.is_in(live.run)) {
        entry.set_live(Some(live));
        announce(hub, Event::Lane(Box::new(entry.lane.clone())));
    }
}

/// Changes a part of a lane that is kept only in memory.
pub(super) fn amend(hub: &Hub, id: LaneId, change: impl FnOnce(&mut Lane)) {
    if let Some(Entry { lane, .. }) = guard(&hub.board.entries).get_mut(&id) {
        let before = lane.clone();
        change(lane);
        if *lane != before {
            announce(hub, Event::Lane(Box::new(lane.clone())));
        }
    }
}

/// Whether the first of the lane's messages is ready to go.
pub(super) fn has_queued(hub: &Hub, id: LaneId) -> bool {
    guard(&hub.board.entries)
        .get(&id)
        .is_some_and(|entry| entry.lane.queue.first().is_some_and(|first| first.state == MessageState::Queued))
}

pub fn lane(hub: &Hub, id: LaneId) -> Option<Lane> {
    guard(&hub.board.entries).get(&id).map(|entry| entry.lane.clone())
}

/// A repository's lanes whose directories are there, in the order of their ids.
pub(super) fn lanes_in(hub: &Hub, repo: &str) -> Vec<LaneId> {
    let is_in = |lane: &&Lane| lane.repo == repo && lane.status != LaneStatus::Missing;
    guard(&hub.board.entries).values().map(|entry| &entry.lane).filter(is_in).map(|lane| lane.id).collect()
}

pub(super) fn live_runs(hub: &Hub) -> Vec<(RunId, LaneId)> {
    guard(&hub.board.entries).iter().filter_map(|(id, entry)| Some((entry.live_run()?, *id))).collect()
}

pub(super) fn events(hub: &Hub) -> broadcast::Receiver<Event> {
    hub.board.events.subscribe()
}

pub(super) async fn withdraw(hub: &Hub, id: LaneId) {
    let _in_order = hub.board.publishing.lock().await;
    let mut entries = guard(&hub.board.entries);
    entries.remove(&id);
    announce(hub, Event::Removed(id));
}

pub(super) fn announce(hub: &Hub, event: Event) {
    // Sending fails only when no page is open.
    let _ = hub.board.events.send(event);
}

/// Every lane as it is now, and the events that follow from exactly that state.
pub fn subscribe(hub: &Hub) -> (Vec<Lane>, broadcast::Receiver<Event>) {
    let entries = guard(&hub.board.entries);
    (entries.values().map(|entry| entry.lane.clone()).collect(), hub.board.events.subscribe())
}

pub async fn lanes(hub: &Hub) -> Result<Vec<Lane>> {
    read_disk(hub).await?;
    Ok(subscribe(hub).0)
}

/// The boot state as the content of a script element. Without `<`, nothing in it can end that.
pub fn boot_json(boot: &Boot) -> String {
    serde_json::to_string(boot).unwrap_or_default().replace('<', "\\u003c")
}

pub async fn boot(hub: &Hub, language: Language) -> Result<Boot> {
    Ok(Boot {
        lanes: lanes(hub).await?,
        language,
        now: Time::now(),
        user_home: std::env::home_dir().as_deref().map(home::text).ok_or(Error::NoHome)?,
        // A mistake in the file is reported where it matters, at launch; it shouldn't take the page down too.
        editor: Config::load(&hub.home).unwrap_or_default().editor,
    })
}

/// Looks at the disk, unless another page has just had that done.
pub async fn read_disk_if_due(hub: &Hub) -> Result<()> {
    let due = guard(&hub.board.disk_read_at).elapsed() >= DISK_INTERVAL / 2;
    if due { read_disk(hub).await } else { Ok(()) }
}

async fn read_disk(hub: &Hub) -> Result<()> {
    *guard(&hub.board.disk_read_at) = Instant::now();
    let places: Vec<_> = guard(&hub.board.entries).iter().map(|(id, entry)| (*id, entry.place.clone())).collect();
    let found = blocking(move || places.iter().map(|(id, place)| (*id, place.read())).collect::<Vec<_>>()).await?;
    for (id, disk) in found {
        if note_disk(hub, id, disk) {
            // It fails for a lane that has just been removed.
            let _ = publish(hub, id).await;
        }
    }
    Ok(())
}

/// Says whether the lane has to be read again, because the repository's settings or its reftables have changed.
fn note_disk(hub: &Hub, id: LaneId, disk: OnDisk) -> bool {
    let mut entries = guard(&hub.board.entries);
    let Some(Entry { lane, live, settings_stamp, place }) = entries.get_mut(&id) else { return false };
    let status = LaneStatus::of(lane.last_run.as_ref(), live.as_ref().map(|live| live.status), disk.exists);
    let branch = disk.branch.unwrap_or_else(|| lane.branch.clone());
    if status != lane.status || branch != lane.branch {
        lane.status = status;
        lane.branch = branch;
        announce(hub, Event::Lane(Box::new(lane.clone())));
    }
    *settings_stamp != disk.settings_stamp || place.reftable_stamp != disk.reftable_stamp
}
