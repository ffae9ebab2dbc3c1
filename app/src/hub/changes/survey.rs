//! Keeping each lane's changes known. A lane is looked at again only when its files or its base have changed.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, Semaphore};

use super::forecast::{self, Trials};
use super::watch::{Signals, Watches};
use super::work::{Base, Work};
use crate::hub::git::{Reach, Snapshot};
use crate::hub::locks::{Locks, guard};
use crate::hub::{Hub, blocking, board};
use crate::model::{ChangeSummary, ChangedFile, Error, Event, LaneId, LaneStatus, Result};

/// An agent writes several files at a time.
const PAUSE: Duration = Duration::from_millis(250);
/// For a lane that the system has no watches left for, while its agent works.
const UNWATCHED_INTERVAL: Duration = Duration::from_secs(2);

pub struct Survey {
    pub snapshot: Snapshot,
    pub base: Option<Base>,
    pub origin: String,
    pub is_behind: bool,
    pub files: Vec<ChangedFile>,
}

pub struct Surveys {
    pub(super) known: Mutex<HashMap<LaneId, (String, Arc<Survey>)>>,
    pub(super) trials: Trials,
    pub(super) forecasting: Locks<String>,
    followed: Mutex<HashMap<LaneId, Arc<Signals>>>,
    looking: Locks<LaneId>,
    /// Background looks leave the processors to the agents.
    turns: Semaphore,
    watches: Watches,
    is_following_all: AtomicBool,
}

impl Default for Surveys {
    fn default() -> Self {
        Self {
            known: Mutex::default(),
            trials: Trials::default(),
            forecasting: Locks::default(),
            followed: Mutex::default(),
            looking: Locks::default(),
            turns: Semaphore::new(1),
            watches: Watches::default(),
            is_following_all: AtomicBool::new(false),
        }
    }
}

impl Survey {
    pub(super) fn summary(&self) -> ChangeSummary {
        ChangeSummary {
            files: self.files.len(),
            added: self.files.iter().map(|file| u64::from(file.added)).sum(),
            removed: self.files.iter().map(|file| u64::from(file.removed)).sum(),
            behind: self.is_behind,
            merging: self.snapshot.parents.len() > 1,
            version: format!("{:.12}{:.12}{}", self.snapshot.commit, self.origin, self.snapshot.skipped.len()),
            ..ChangeSummary::default()
        }
    }
}

/// Takes a snapshot now. If that shows something new, the forecast and the pages follow.
pub async fn look(hub: &Hub, work: &Work) -> Result<Arc<Survey>> {
    let _one_at_a_time = hub.surveys.looking.hold(work.row.id).await;
    // This snapshot answers whatever the watches have told of so far.
    let signals = guard(&hub.surveys.followed).get(&work.row.id).cloned();
    signals.inspect(|signals| signals.files.store(false, Ordering::Relaxed));
    let survey = async { measure(hub, work, work.workdir.snapshot(Reach::Capped).await?.0).await }.await;
    survey.inspect_err(|_| look_soon(hub, work.row.id))
}

async fn measure(hub: &Hub, work: &Work, snapshot: Snapshot) -> Result<Arc<Survey>> {
    let (id, base) = (work.row.id, work.base(hub, &snapshot.commit).await?);
    let known = guard(&hub.surveys.known).get(&id).map(|(_, survey)| survey.clone());
    let same = known.filter(|known| known.snapshot.commit == snapshot.commit && known.base == base);
    let (origin, files, is_behind) = match &same {
        Some(same) => (same.origin.clone(), same.files.clone(), same.is_behind),
        None => {
            let origin = work.origin(base.as_ref(), &snapshot.commit).await?;
            let files = work.workdir.objects().changed_files(&origin, &snapshot.tree).await?;
            // After a squash the base has a commit that the lane lacks, but nothing new in it.
            let is_behind = match base.as_ref().filter(|base| base.tip != origin) {
                Some(base) => work.git.differ(&base.tip, &origin).await?,
                None => false,
            };
            (origin, files, is_behind)
        }
    };
    let survey = Arc::new(Survey { snapshot, base, origin, is_behind, files });
    guard(&hub.surveys.known).insert(id, (work.row.repo.clone(), survey.clone()));
    if same.is_none_or(|same| same.snapshot.skipped != survey.snapshot.skipped) {
        forecast::soon(hub, work.row.repo.clone());
    }
    Ok(survey)
}

/// From the first open page on, every lane is followed. Until then nobody would see it.
pub fn follow_all(hub: &Hub) {
    if hub.surveys.is_following_all.swap(true, Ordering::Relaxed) {
        return;
    }
    let hub = hub.clone();
    tokio::spawn(async move {
        loop {
            let (lanes, mut events) = board::subscribe(&hub);
            lanes.iter().for_each(|lane| _ = follow(&hub, lane.id));
            while let Ok(event) = events.recv().await {
                match event {
                    Event::Lane(lane) if lane.status != LaneStatus::Missing => _ = follow(&hub, lane.id),
                    Event::Lane(lane) => forget(&hub, lane.id),
                    _ => {}
                }
            }
        }
    });
}

fn follow(hub: &Hub, id: LaneId) -> Arc<Signals> {
    let start = || {
        let signals = Arc::new(Signals {
            files: true.into(),
            directories: true.into(),
            wake: Notify::new(),
            ignored: Mutex::default(),
        });
        tokio::spawn(keep_known(hub.clone(), id, signals.clone()));
        signals
    };
    guard(&hub.surveys.followed).entry(id).or_insert_with(start).clone()
}

/// For a change that no watch may tell of.
pub fn look_soon(hub: &Hub, id: LaneId) {
    if let Some(signals) = guard(&hub.surveys.followed).get(&id) {
        signals.files.store(true, Ordering::Relaxed);
        signals.wake.notify_one();
    }
}

/// After a look at one lane, looks at those others of its repository whose last survey may be out of date.
pub(super) async fn catch_up(hub: &Hub, work: &Work, fresh: &Survey) {
    let (lanes, tip) = (board::subscribe(hub).0, |survey: &Survey| survey.base.as_ref().map(|base| base.tip.clone()));
    for lane in lanes.into_iter().filter(|lane| lane.repo == work.row.repo && lane.status != LaneStatus::Missing) {
        let signals = follow(hub, lane.id);
        if lane.id == work.row.id {
            continue;
        }
        let looking = hub.surveys.looking.hold(lane.id).await;
        let has_same_base = lane.base_branch == work.row.base_branch
            && guard(&hub.surveys.known).get(&lane.id).is_some_and(|(_, known)| tip(known) == tip(fresh));
        let is_quiet = ![&signals.files, &signals.directories].iter().any(|flag| flag.load(Ordering::Relaxed))
            && !hub.surveys.watches.is_short(lane.id);
        drop(looking);
        if !(has_same_base && is_quiet) {
            // A lane that can't be read has no part in the forecast, and says why when it is asked itself.
            let _ = refresh(hub, lane.id, &signals).await;
        }
    }
}

pub fn forget(hub: &Hub, id: LaneId) {
    guard(&hub.surveys.followed).remove(&id).inspect(|signals| signals.wake.notify_one());
    if let Some((repo, _)) = guard(&hub.surveys.known).remove(&id) {
        board::amend(hub, id, |lane| lane.changes = None);
        forecast::soon(hub, repo);
    }
}

async fn keep_known(hub: Hub, id: LaneId, signals: Arc<Signals>) {
    let is_followed = || guard(&hub.surveys.followed).get(&id).is_some_and(|current| Arc::ptr_eq(current, &signals));
    while is_followed() {
        let turn = hub.surveys.turns.acquire().await;
        let began = Instant::now();
        let outcome = refresh(&hub, id, &signals).await;
        drop(turn);
        let took = began.elapsed();
        match outcome {
            Err(Error::NoSuchLane { .. }) => forget(&hub, id),
            Err(error @ Error::ProgramFailed { .. }) => tracing::warn!("lane {id}: {error}"),
            _ => {}
        }
        let is_working = || board::lane(&hub, id).is_some_and(|lane| lane.status == LaneStatus::Working);
        if hub.surveys.watches.is_short(id) {
            while tokio::time::timeout(UNWATCHED_INTERVAL, signals.wake.notified()).await.is_err() && !is_working() {}
        } else {
            signals.wake.notified().await;
        }
        // A lane that never stops changing gets at most a third of the time.
        tokio::time::sleep(PAUSE.max(took * 2)).await;
    }
    let _ = blocking(move || hub.surveys.watches.release(id, &signals)).await;
}

async fn refresh(hub: &Hub, id: LaneId, signals: &Arc<Signals>) -> Result<()> {
    let _one_at_a_time = hub.surveys.looking.hold(id).await;
    let work = Work::of(hub, id).await?;
    let known = guard(&hub.surveys.known).get(&id).map(|(_, survey)| survey.snapshot.clone());
    let is_stale = signals.files.swap(false, Ordering::Relaxed) || hub.surveys.watches.is_short(id);
    let take = async || {
        work.workdir.snapshot(Reach::Capped).await.inspect_err(|_| signals.files.store(true, Ordering::Relaxed))
    };
    let mut snapshot = match known.filter(|_| !is_stale) {
        Some(known) => known,
        None => take().await?.0,
    };
    let mut must_cover = signals.directories.swap(false, Ordering::Relaxed) | signals.ignore(&snapshot.ignored);
    while std::mem::take(&mut must_cover) {
        let (shared, own, row, workdir) = (hub.clone(), signals.clone(), work.row.clone(), work.workdir.clone());
        // Files may have appeared in a directory before it was watched.
        if blocking(move || shared.surveys.watches.cover(&row, &workdir, &own)).await? {
            snapshot = take().await?.0;
            // One of those directories may turn out to be ignored.
            must_cover = signals.ignore(&snapshot.ignored);
        }
    }
    measure(hub, &work, snapshot).await.map(drop)
}
