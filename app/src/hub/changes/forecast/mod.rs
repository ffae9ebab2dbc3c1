//! Where a repository's lanes collide, with their bases and with each other, and an order to land them in.
//!
//! It is worked out in rounds, in the background, from the lanes' last surveys. Changes that come during a round are
//! all answered by the next.

mod footprint;
mod lines;
mod order;
mod trials;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub(super) use self::footprint::Footprint;
use self::trials::{Candidate, Results, Trials};
use super::look_soon;
use super::survey::Survey;
use crate::hub::home::text;
use crate::hub::locks::guard;
use crate::hub::{Hub, board};
use crate::model::{ChangeSummary, Conflict, LaneId};

const PATHS_IN_SUMMARY: usize = 20;
/// A round that takes longer shows what it has, and starts again from the newest surveys.
const LONGEST_ROUND: Duration = Duration::from_secs(2);
/// After a round comes a pause of this many times its length, up to [`LONGEST_PAUSE`].
const PAUSE_FACTOR: u32 = 25;
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// By repository.
#[derive(Default)]
pub struct Forecasts(Mutex<HashMap<String, Entry>>);

#[derive(Default)]
struct Entry {
    last: Arc<Forecast>,
    /// Locked for the length of a round.
    results: Arc<tokio::sync::Mutex<Results>>,
    /// A survey is newer than the last round's.
    is_stale: bool,
    is_in_round: bool,
    has_task: bool,
}

#[derive(Default)]
pub struct Forecast {
    conflicts: BTreeMap<LaneId, Vec<Conflict>>,
    pub order: Vec<LaneId>,
    /// The lanes that have changed each path.
    lanes_by_path: HashMap<String, Vec<LaneId>>,
}

impl Forecast {
    pub fn conflicts_of(&self, id: LaneId) -> Vec<Conflict> {
        self.conflicts.get(&id).cloned().unwrap_or_default()
    }

    pub(super) fn fill_in(&self, id: LaneId, summary: &mut ChangeSummary) {
        // A lane that has just landed has no conflicts, whatever the last round found.
        summary.conflicts = if summary.files == 0 { Vec::new() } else { self.conflicts_of(id) };
        summary.conflicts.iter_mut().for_each(|conflict| conflict.paths.truncate(PATHS_IN_SUMMARY));
        summary.order = if summary.conflicts.is_empty() { Vec::new() } else { self.order.clone() };
    }

    fn between(&self, one: LaneId, other: Option<LaneId>) -> Vec<String> {
        let found = self.conflicts.get(&one).into_iter().flatten().find(|conflict| conflict.lane_id == other);
        found.map(|conflict| conflict.paths.clone()).unwrap_or_default()
    }

    fn note(&mut self, id: LaneId, with: Option<LaneId>, paths: Vec<String>) {
        let conflicts = self.conflicts.entry(id).or_default();
        conflicts.extend((!paths.is_empty()).then_some(Conflict { lane_id: with, paths }));
    }
}

fn with_entry<T>(hub: &Hub, repo: &str, change: impl FnOnce(&mut Entry) -> T) -> T {
    change(guard(&hub.surveys.forecasts.0).entry(repo.into()).or_default())
}

pub fn last(hub: &Hub, repo: &str) -> Arc<Forecast> {
    with_entry(hub, repo, |entry| entry.last.clone())
}

/// Whether the last forecast has taken in every survey.
pub fn is_current(hub: &Hub, repo: &str) -> bool {
    with_entry(hub, repo, |entry| !entry.is_stale && !entry.is_in_round)
}

/// Whether another lane has changed one of these files of a lane.
pub fn is_contested(hub: &Hub, id: LaneId, files: &[PathBuf]) -> bool {
    let Some(survey) = hub.surveys.last(id) else { return false };
    let forecast = last(hub, &survey.repo);
    let paths = files.iter().flat_map(|file| file.strip_prefix(&survey.workdir.top));
    paths.filter_map(|path| forecast.lanes_by_path.get(&text(path))).flatten().any(|other| *other != id)
}

pub fn soon(hub: &Hub, repo: &str) {
    let has_task = with_entry(hub, repo, |entry| {
        entry.is_stale = true;
        std::mem::replace(&mut entry.has_task, true)
    });
    if !has_task {
        tokio::spawn(keep_current(hub.clone(), repo.into()));
    }
}

async fn keep_current(hub: Hub, repo: String) {
    let goes_on = |entry: &mut Entry| {
        entry.has_task = entry.is_stale;
        entry.has_task
    };
    while with_entry(&hub, &repo, goes_on) {
        let began = Instant::now();
        round(&hub, &repo, Some(began + LONGEST_ROUND)).await;
        tokio::time::sleep(LONGEST_PAUSE.min(began.elapsed() * PAUSE_FACTOR)).await;
    }
}

/// Works the whole forecast out, however long that takes.
pub async fn complete(hub: &Hub, repo: &str) {
    round(hub, repo, None).await;
}

fn surveys_in(hub: &Hub, repo: &str) -> BTreeMap<LaneId, Arc<Survey>> {
    let lanes = board::lanes_in(hub, repo);
    let mut known = guard(&hub.surveys.known);
    // A look that was under way when its lane was removed has left a survey behind.
    known.retain(|id, survey| survey.repo != repo || lanes.binary_search(id).is_ok());
    lanes.into_iter().filter_map(|id| Some((id, known.get(&id)?.clone()))).collect()
}

async fn round(hub: &Hub, repo: &str, deadline: Option<Instant>) {
    let results = with_entry(hub, repo, |entry| entry.results.clone());
    let mut results = results.lock().await;
    let previous = with_entry(hub, repo, |entry| {
        entry.is_stale = false;
        entry.is_in_round = true;
        entry.last.clone()
    });
    let surveys = surveys_in(hub, repo);
    let mut round = Round { hub, trials: Trials::new(&mut results), previous, deadline, is_cut_short: false };
    let forecast = Arc::new(round.forecast(&surveys).await);
    let is_cut_short = round.is_cut_short;
    drop(round);
    if !is_cut_short {
        results.drop_unused();
    }
    with_entry(hub, repo, |entry| {
        entry.last = forecast.clone();
        entry.is_stale |= is_cut_short;
        entry.is_in_round = false;
    });
    for id in surveys.keys() {
        board::amend(hub, *id, |lane| lane.changes.iter_mut().for_each(|summary| forecast.fill_in(*id, summary)));
    }
}

struct Round<'a> {
    hub: &'a Hub,
    trials: Trials<'a>,
    /// Stands in for whatever this round doesn't get to.
    previous: Arc<Forecast>,
    deadline: Option<Instant>,
    is_cut_short: bool,
}

impl Round<'_> {
    async fn forecast(&mut self, surveys: &BTreeMap<LaneId, Arc<Survey>>) -> Forecast {
        let mut forecast = Forecast::default();
        let mut candidates = BTreeMap::new();
        for (id, survey) in surveys.iter().filter(|(_, survey)| !survey.files.is_empty()) {
            match self.trials.candidate(survey).await {
                Ok(candidate) => {
                    forecast.note(*id, None, candidate.base_conflicts.clone());
                    candidates.insert(*id, candidate);
                }
                Err(error) => self.look_again(&[*id], &error),
            }
        }
        for (id, candidate) in &candidates {
            for place in &candidate.footprint.holds {
                forecast.lanes_by_path.entry(place.clone()).or_default().push(*id);
            }
        }
        for (one, other) in self.pairs_that_meet(&candidates, &forecast) {
            let paths = self.conflicts([one, other], &candidates).await;
            forecast.note(one, Some(other), paths.clone());
            forecast.note(other, Some(one), paths);
        }
        forecast.order = order::landing_order(&forecast.conflicts, |id| surveys[id].base.is_some());
        forecast
    }

    fn pairs_that_meet(
        &self,
        candidates: &BTreeMap<LaneId, Candidate>,
        forecast: &Forecast,
    ) -> BTreeSet<(LaneId, LaneId)> {
        let mut pairs = BTreeSet::new();
        for (id, candidate) in candidates {
            let holders = candidate.footprint.needs.iter().filter_map(|place| forecast.lanes_by_path.get(place));
            pairs.extend(holders.flatten().filter(|other| *other != id).map(|other| (*id.min(other), *id.max(other))));
        }
        // Only one lane of a race, or of a hand-off, is going to land.
        let links = |id: &LaneId| board::lane(self.hub, *id).map(|lane| (*id, (lane.race_id, lane.handed_from)));
        let links: HashMap<_, _> = candidates.keys().filter_map(links).collect();
        pairs.retain(|(earlier, later)| match (links.get(earlier), links.get(later)) {
            (Some((race, _)), Some((later_race, from))) => {
                *from != Some(*earlier) && (race.is_none() || race != later_race)
            }
            _ => false,
        });
        pairs
    }

    async fn conflicts(&mut self, ids: [LaneId; 2], candidates: &BTreeMap<LaneId, Candidate>) -> Vec<String> {
        let [one, other] = ids.map(|id| &candidates[&id]);
        let meeting = one.footprint.meets(&other.footprint);
        if let Some(known) = self.trials.known_conflicts(&meeting) {
            return known;
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            self.is_cut_short = true;
        } else {
            match self.trials.conflicts(one, other, &meeting).await {
                Ok(paths) => return paths,
                Err(error) => self.look_again(&ids, &error),
            }
        }
        self.previous.between(ids[0], Some(ids[1]))
    }

    /// A snapshot may need an object that `git gc` has pruned since. Another look writes it again.
    fn look_again(&self, ids: &[LaneId], error: &crate::model::Error) {
        tracing::warn!("lanes {ids:?} have no forecast: {error}");
        for id in ids {
            if self.hub.surveys.doubt(*id) {
                look_soon(self.hub, *id);
            }
        }
    }
}
