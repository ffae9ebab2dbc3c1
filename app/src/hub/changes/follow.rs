//! Keeping each lane's changes known. A lane is looked at again only when its files or its base have changed.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::forecast;
use super::pace::{Pace, Turn};
use super::survey::{measure, show_problem, tidy_if_due};
use super::watch::{Signals, Watches};
use super::work::Work;
use crate::hub::locks::guard;
use crate::hub::{Hub, blocking, board};
use crate::model::{Error, Event, LaneId, LaneStatus, Result};

/// An agent writes several files at a time.
const PAUSE: Duration = Duration::from_millis(250);
/// For a lane that the system has no watches left for.
const UNWATCHED_INTERVAL: Duration = Duration::from_secs(2);
/// After a look that failed, if nothing changes meanwhile.
const RETRY_INTERVAL: Duration = Duration::from_secs(10);
/// Of one processor, for looks in the background.
const ORDINARY_SHARE: f64 = 0.13;
const URGENT_SHARE: f64 = 0.06;

pub(super) struct Followers {
    signals: Mutex<HashMap<LaneId, Arc<Signals>>>,
    ordinary: Pace,
    /// For a lane that has edited a file which another has changed too, since that may be a new conflict.
    urgent: Pace,
    watches: Watches,
    is_following_all: AtomicBool,
}

impl Default for Followers {
    fn default() -> Self {
        Self {
            signals: Mutex::default(),
            ordinary: Pace::new(ORDINARY_SHARE),
            urgent: Pace::new(URGENT_SHARE),
            watches: Watches::default(),
            is_following_all: AtomicBool::new(false),
        }
    }
}

fn signals_of(hub: &Hub, id: LaneId) -> Option<Arc<Signals>> {
    guard(&hub.surveys.followers.signals).get(&id).cloned()
}

/// From the first open page on, every lane is followed. Until then nobody would see it.
pub fn follow_all(hub: &Hub) {
    if hub.surveys.followers.is_following_all.swap(true, Ordering::Relaxed) {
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
        let signals = Arc::new(Signals::raised());
        tokio::spawn(keep_known(hub.clone(), id, signals.clone()));
        signals
    };
    guard(&hub.surveys.followers.signals).entry(id).or_insert_with(start).clone()
}

/// Follows the other lanes of a repository too, and says whether all that is known of them is up to date.
pub(super) fn follow_repository(hub: &Hub, work: &Work) -> bool {
    let mut is_known = true;
    for id in board::lanes_in(hub, &work.row.repo) {
        let signals = follow(hub, id);
        is_known &= id == work.row.id || signals.is_quiet();
    }
    is_known
}

/// For a change that no watch may tell of.
pub fn look_soon(hub: &Hub, id: LaneId) {
    if let Some(signals) = signals_of(hub, id) {
        signals.files.store(true, Ordering::Relaxed);
        signals.refs.store(true, Ordering::Relaxed);
        signals.wake.notify_one();
    }
}

pub(super) fn note_look(hub: &Hub, id: LaneId) {
    if let Some(signals) = signals_of(hub, id) {
        signals.take_files();
    }
}

/// After a look at one lane, looks at those others of its repository whose last survey may be out of date.
pub(super) async fn catch_up(hub: &Hub, work: &Work) {
    let base_of = |id: LaneId| {
        let survey = hub.surveys.last(id)?;
        Some(survey.base.as_ref().map(|base| (base.branch.name.clone(), base.tip().clone())))
    };
    let current_base = base_of(work.row.id);
    for id in board::lanes_in(hub, &work.row.repo).into_iter().filter(|id| *id != work.row.id) {
        let signals = follow(hub, id);
        let is_known = signals.is_quiet() && !hub.surveys.followers.watches.is_short(id) && base_of(id) == current_base;
        // A lane that can't be read has no part in the forecast, and says why itself.
        if !is_known && board::lane(hub, id).is_some_and(|lane| lane.changes_problem.is_none()) {
            signals.refs.store(true, Ordering::Relaxed);
            refresh(hub, id, &signals).await.unwrap_or_else(|error| show_problem(hub, id, &error));
        }
    }
}

pub fn forget(hub: &Hub, id: LaneId) {
    guard(&hub.surveys.followers.signals).remove(&id).inspect(|signals| signals.wake.notify_one());
    let last = guard(&hub.surveys.known).remove(&id);
    if let Some(survey) = last {
        board::amend(hub, id, |lane| lane.changes = None);
        forecast::soon(hub, &survey.repo);
    }
}

/// A lane that has never been looked at doesn't wait for the pace, so that a page fills in at once.
async fn wait_for_turn<'a>(hub: &'a Hub, id: LaneId, signals: &Signals) -> Turn<'a> {
    let followers = &hub.surveys.followers;
    if board::lane(hub, id).is_none_or(|lane| lane.changes.is_none() && lane.changes_problem.is_none()) {
        return followers.ordinary.free_turn().await;
    }
    let urgent = async {
        while !forecast::is_contested(hub, id, &signals.touched()) {
            signals.wake.notified().await;
        }
        followers.urgent.turn().await
    };
    tokio::select! {
        turn = followers.ordinary.turn() => turn,
        turn = urgent => turn,
    }
}

async fn keep_known(hub: Hub, id: LaneId, signals: Arc<Signals>) {
    let is_followed = || signals_of(&hub, id).is_some_and(|current| Arc::ptr_eq(&current, &signals));
    while is_followed() {
        let turn = wait_for_turn(&hub, id, &signals).await;
        let began = Instant::now();
        let outcome = turn.spend_on(pin!(refresh(&hub, id, &signals))).await;
        let took = began.elapsed();
        let patience = match &outcome {
            Err(Error::NoSuchLane { .. }) => return stop_following(hub, id, signals).await,
            Err(Error::NotInGit { .. } | Error::BeingCreated { .. } | Error::BadCwd { .. }) => Duration::MAX,
            Err(error) => {
                tracing::warn!("lane {id} can't be looked at: {error}");
                show_problem(&hub, id, error);
                RETRY_INTERVAL
            }
            Ok(()) if hub.surveys.followers.watches.is_short(id) => UNWATCHED_INTERVAL,
            Ok(()) => Duration::MAX,
        };
        if is_followed() {
            let _ = tokio::time::timeout(patience, signals.wake.notified()).await;
        }
        // A lane that never stops changing gets at most a third of the time.
        tokio::time::sleep(PAUSE.max(took * 2).min(RETRY_INTERVAL)).await;
    }
    release_watches(hub, id, signals).await;
}

async fn stop_following(hub: Hub, id: LaneId, signals: Arc<Signals>) {
    forget(&hub, id);
    release_watches(hub, id, signals).await;
}

async fn release_watches(hub: Hub, id: LaneId, signals: Arc<Signals>) {
    let _ = blocking(move || hub.surveys.followers.watches.release(id, &signals)).await;
}

async fn refresh(hub: &Hub, id: LaneId, signals: &Arc<Signals>) -> Result<()> {
    let _one_at_a_time = hub.surveys.looking.hold(id).await;
    if hub.surveys.is_paused(id) {
        return Ok(());
    }
    signals.is_looking.store(true, Ordering::Relaxed);
    let outcome = look_at_what_changed(hub, id, signals).await;
    signals.is_looking.store(false, Ordering::Relaxed);
    if outcome.is_err() {
        signals.files.store(true, Ordering::Relaxed);
        signals.refs.store(true, Ordering::Relaxed);
    }
    outcome
}

async fn look_at_what_changed(hub: &Hub, id: LaneId, signals: &Arc<Signals>) -> Result<()> {
    let work = Work::of(hub, id).await?;
    let is_unwatched = hub.surveys.followers.watches.is_short(id);
    let have_files_changed = signals.take_files() || is_unwatched;
    let have_refs_changed = signals.refs.swap(false, Ordering::Relaxed) || is_unwatched;
    tidy_if_due(hub, &work).await?;
    let last = hub.surveys.last(id);

    let mut snapshot = match last.as_ref().filter(|_| !have_files_changed) {
        Some(last) => last.snapshot.clone(),
        None => work.capture(hub).await?.snapshot,
    };
    let mut branch = match last.as_ref().filter(|last| !have_refs_changed && last.snapshot.parents == snapshot.parents)
    {
        Some(last) => last.base.as_ref().map(|base| base.branch.clone()),
        None => work.base_branch(hub).await?,
    };
    let base_name = branch.as_ref().map(|branch| branch.name.clone());
    let mut must_cover = signals.directories.swap(false, Ordering::Relaxed)
        | signals.ignore(&snapshot.ignored)
        | signals.follow_branches([snapshot.branch.clone(), base_name]);
    while std::mem::take(&mut must_cover) {
        let shared = hub.clone();
        let own = signals.clone();
        let workdir = work.workdir.clone();
        // Files may have appeared in a directory before it was watched.
        if blocking(move || shared.surveys.followers.watches.cover(id, &workdir, &own)).await? {
            snapshot = work.capture(hub).await?.snapshot;
            branch = work.base_branch(hub).await?;
            // One of those directories may turn out to be ignored.
            must_cover = signals.ignore(&snapshot.ignored);
        }
    }
    measure(hub, &work, snapshot, branch).await.map(drop)
}
