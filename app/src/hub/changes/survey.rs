//! Looking at a lane: a snapshot of its files, and what of them is its own work.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::base::BaseBranch;
use super::conflicts::Conflicts;
use super::follow::{self, Followers};
use super::forecast::{self, Footprint, Forecasts};
use super::origin::Base;
use super::work::Work;
use crate::hub::db::landing;
use crate::hub::git::files::Stamp;
use crate::hub::git::{self, Capture, Drivers, Snapshot, Workdir};
use crate::hub::locks::{Locks, guard};
use crate::hub::{Hub, blocking, board, operations, process};
use crate::model::{ChangeSummary, ChangedFile, Error, LaneId, Result};

/// The store is tidied after looks have written about this much.
const BYTES_BETWEEN_TIDYING: u64 = 32_000_000;
/// A look's trees and its commit.
const BYTES_OF_A_LOOK: u64 = 50_000;
/// A change to the repository's own settings is seen at once, and one to the user's after this long.
const DRIVERS_LIFE: Duration = Duration::from_secs(30);

pub struct Survey {
    pub repo: String,
    pub workdir: Workdir,
    pub snapshot: Snapshot,
    pub base: Option<Base>,
    /// What `files` are measured from.
    pub origin: String,
    pub is_behind: bool,
    pub files: Vec<ChangedFile>,
    pub conflicts: Conflicts,
    pub(super) footprint: Arc<Footprint>,
    /// The id of the newest landing that `base` takes into account.
    last_landing: Option<i64>,
    /// What looks have written to the store since it was last tidied.
    untidy_bytes: u64,
    is_doubted: AtomicBool,
    /// It repeats a survey that was doubted, so yet another wouldn't help.
    follows_doubt: bool,
}

#[derive(Default)]
pub struct Surveys {
    pub(super) known: Mutex<HashMap<LaneId, Arc<Survey>>>,
    pub(super) forecasts: Forecasts,
    pub(super) followers: Followers,
    pub(super) looking: Locks<LaneId>,
    /// The lanes that have the base's files for a moment, while a landing's hooks run.
    paused: Mutex<HashSet<LaneId>>,
    /// By repository: its drivers, the settings file that they were read from, and when.
    drivers: Mutex<HashMap<String, KnownDrivers>>,
}

type KnownDrivers = (Arc<Drivers>, Option<Stamp>, Instant);

impl Surveys {
    pub(super) fn last(&self, id: LaneId) -> Option<Arc<Survey>> {
        guard(&self.known).get(&id).cloned()
    }

    /// Notes that a lane's last survey needs an object that is gone, and says whether that is news. Its next one
    /// counts as new even if it is the same.
    pub(super) fn doubt(&self, id: LaneId) -> bool {
        self.last(id).is_some_and(|last| !last.is_doubted.swap(true, Ordering::Relaxed) && !last.follows_doubt)
    }

    pub(super) fn is_paused(&self, id: LaneId) -> bool {
        guard(&self.paused).contains(&id)
    }
}

impl Survey {
    fn summary(&self) -> ChangeSummary {
        let private = self.snapshot.private.len();
        let unresolved = self.conflicts.unresolved.len();
        ChangeSummary {
            files: self.files.len(),
            skipped: self.snapshot.large_files().len(),
            added: self.files.iter().map(|file| u64::from(file.added)).sum(),
            removed: self.files.iter().map(|file| u64::from(file.removed)).sum(),
            behind: self.is_behind,
            merging: self.snapshot.merge_head().is_some() || unresolved > 0,
            version: format!("{:.12}{:.12}{private}-{unresolved}", self.snapshot.commit, self.origin),
            ..ChangeSummary::default()
        }
    }
}

impl Work {
    pub async fn drivers(&self, hub: &Hub) -> Result<Arc<Drivers>> {
        let stamp = Stamp::of(&git::common_dir(&self.workdir.git_dir).join("config"));
        let is_fresh = |(_, read_from, at): &&KnownDrivers| *read_from == stamp && at.elapsed() < DRIVERS_LIFE;
        if let Some((drivers, ..)) = guard(&hub.surveys.drivers).get(&self.row.repo).filter(is_fresh) {
            return Ok(drivers.clone());
        }
        let drivers = Arc::new(self.git.drivers().await?);
        guard(&hub.surveys.drivers).insert(self.row.repo.clone(), (drivers.clone(), stamp, Instant::now()));
        Ok(drivers)
    }

    pub async fn capture(&self, hub: &Hub) -> Result<Capture> {
        self.workdir.capture(&*self.drivers(hub).await?).await
    }
}

/// Takes a snapshot now. If that shows something new, the forecast and the pages follow.
pub async fn look(hub: &Hub, work: &Work) -> Result<Arc<Survey>> {
    let _one_at_a_time = process::unless_cancelled(hub.surveys.looking.hold(work.row.id)).await?;
    match hub.surveys.last(work.row.id).filter(|_| hub.surveys.is_paused(work.row.id)) {
        Some(last) => Ok(last),
        None => Ok(Box::pin(look_alone(hub, work)).await?.0),
    }
}

/// The same, with the snapshot's index, for one who holds the lane's work lock and is about to change it.
pub async fn look_to_change(hub: &Hub, work: &Work) -> Result<(Arc<Survey>, Capture)> {
    let _one_at_a_time = process::unless_cancelled(hub.surveys.looking.hold(work.row.id)).await?;
    Box::pin(look_alone(hub, work)).await
}

async fn look_alone(hub: &Hub, work: &Work) -> Result<(Arc<Survey>, Capture)> {
    // This snapshot answers whatever the watches have told of so far.
    follow::note_look(hub, work.row.id);
    let looked = async {
        tidy_if_due(hub, work).await?;
        let (capture, branch) = tokio::try_join!(work.capture(hub), work.base_branch(hub))?;
        Ok((measure(hub, work, capture.snapshot.clone(), branch).await?, capture))
    };
    looked.await.inspect_err(|error| {
        show_problem(hub, work.row.id, error);
        follow::look_soon(hub, work.row.id);
    })
}

/// Counts that can't be kept up aren't left standing.
pub(super) fn show_problem(hub: &Hub, id: LaneId, error: &Error) {
    if matches!(
        error,
        Error::TimedOut { .. }
            | Error::UnknownWork { .. }
            | Error::RepositoryGone { .. }
            | Error::ProgramFailed { .. }
            | Error::TooMuchOutput { .. }
    ) {
        board::amend(hub, id, |lane| {
            lane.changes = None;
            lane.changes_problem = Some(error.clone().into());
        });
    }
}

/// It comes just before a snapshot, which writes anew all that is still needed.
pub(super) async fn tidy_if_due(hub: &Hub, work: &Work) -> Result<()> {
    let id = work.row.id;
    let is_due = hub.surveys.last(id).is_none_or(|last| last.untidy_bytes > BYTES_BETWEEN_TIDYING);
    // An operation or a checkpoint has objects there that nothing keeps yet.
    let alone = hub.named_locks.try_hold(work.private_ref("")).filter(|_| !operations::is_under_way(hub, id));
    if !is_due || alone.is_none() {
        return Ok(());
    }
    guard(&hub.surveys.known).remove(&id);
    let store = work.workdir.store.clone();
    blocking(move || store.tidy()).await?
}

async fn stand(hub: &Hub, work: &Work, snapshot: &Snapshot, branch: BaseBranch, conflicts: &Conflicts) -> Result<Base> {
    match snapshot.merge_head().filter(|_| conflicts.own_merge.is_some()) {
        Some(merging) => work.stand_at(hub, branch, &snapshot.commit, vec![merging.clone()]).await,
        None => work.stand(hub, branch, &snapshot.commit).await,
    }
}

/// Works out only what the last survey doesn't have, and shows the result.
pub(super) async fn measure(
    hub: &Hub,
    work: &Work,
    snapshot: Snapshot,
    branch: Option<BaseBranch>,
) -> Result<Arc<Survey>> {
    let id = work.row.id;
    let last = hub.surveys.last(id);
    let conflicts = work.conflicts(&snapshot).await?;
    let last_landing = landing::done(id).one(&hub.db).await?.map(|landed| landed.id);
    let same_history = last.as_ref().filter(|last| {
        last.snapshot.parents == snapshot.parents
            && last.base.as_ref().map(|base| &base.branch) == branch.as_ref()
            && last.last_landing == last_landing
            && last.conflicts.own_merge.is_some() == conflicts.own_merge.is_some()
    });
    let (base, origin, is_behind) = match (same_history, branch) {
        (Some(last), _) => (last.base.clone(), last.origin.clone(), last.is_behind),
        (None, Some(branch)) => {
            let base = stand(hub, work, &snapshot, branch, &conflicts).await?;
            // After a squash the base has a commit that the lane lacks, but nothing new in it.
            let is_behind = *base.tip() != base.origin && work.git.differ(base.tip(), &base.origin).await?;
            (Some(base.clone()), base.origin, is_behind)
        }
        (None, None) => (None, work.head_or_nothing(snapshot.head()).await?, false),
    };
    let same_files = last.as_ref().filter(|last| last.origin == origin && last.snapshot.tree == snapshot.tree);
    let (files, footprint) = match same_files {
        Some(last) => (last.files.clone(), last.footprint.clone()),
        None => {
            let files = work.workdir.objects().changed_files(&origin, &snapshot.tree).await?;
            let footprint = Arc::new(Footprint::of_files(&files));
            (files, footprint)
        }
    };
    let written = if same_files.is_some() { 0 } else { snapshot.bytes + BYTES_OF_A_LOOK };
    let follows_doubt = same_files.is_some_and(|last| last.is_doubted.load(Ordering::Relaxed));
    let is_news = same_files.is_none() || same_history.is_none() || follows_doubt;
    let survey = Arc::new(Survey {
        repo: work.row.repo.clone(),
        workdir: work.workdir.clone(),
        untidy_bytes: last.as_ref().map_or(0, |last| last.untidy_bytes) + written,
        is_doubted: AtomicBool::new(false),
        follows_doubt,
        last_landing,
        snapshot,
        base,
        origin,
        is_behind,
        files,
        conflicts,
        footprint,
    });
    guard(&hub.surveys.known).insert(id, survey.clone());
    show(hub, id, &survey);
    if is_news {
        forecast::soon(hub, &survey.repo);
    }
    Ok(survey)
}

fn show(hub: &Hub, id: LaneId, survey: &Survey) {
    let mut summary = survey.summary();
    board::amend(hub, id, |lane| {
        forecast::last(hub, &survey.repo).fill_in(id, &mut summary);
        lane.changes = Some(summary);
        lane.changes_problem = None;
    });
}

/// While `work` runs, the lane's files aren't its own, and it goes on showing what it did.
pub async fn without_looking<T>(hub: &Hub, id: LaneId, work: impl Future<Output = T>) -> T {
    let looking = hub.surveys.looking.hold(id).await;
    guard(&hub.surveys.paused).insert(id);
    drop(looking);
    let outcome = work.await;
    guard(&hub.surveys.paused).remove(&id);
    follow::look_soon(hub, id);
    outcome
}
