//! Where a repository's lanes collide, with their bases and with each other, and an order to land them in.
//!
//! Each lane is first merged with its base, and those results with each other. So a lane is never blamed for what it
//! merely has from a newer base.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::survey::{Survey, look_soon};
use crate::hub::git::Git;
use crate::hub::locks::guard;
use crate::hub::{Hub, board};
use crate::model::{ChangeSummary, Conflict, LaneId, Result};

const PATHS_IN_SUMMARY: usize = 20;

/// A merge's commit and its conflicts, by its two sides.
type Results = HashMap<(String, String), (String, Vec<String>)>;

/// Each repository's last merges, so that a pair of unchanged lanes costs nothing.
#[derive(Default)]
pub struct Trials(Mutex<HashMap<String, Results>>);

#[derive(Default)]
pub struct Forecast {
    conflicts: BTreeMap<LaneId, Vec<Conflict>>,
    order: Vec<LaneId>,
}

impl Forecast {
    pub fn for_lane(&self, id: LaneId) -> (Vec<Conflict>, Vec<LaneId>) {
        (self.conflicts.get(&id).cloned().unwrap_or_default(), self.order.clone())
    }
}

struct Merger {
    repo: String,
    /// Made for the first merge that isn't known already.
    git: Option<Git>,
    earlier: Results,
    kept: Results,
}

impl Merger {
    async fn merge(&mut self, ours: &str, theirs: &str, parent: Option<&str>) -> Result<(String, Vec<String>)> {
        let key = (ours.to_owned(), theirs.to_owned());
        let result = match self.earlier.get(&key) {
            Some(known) => known.clone(),
            None => {
                let git = match &self.git {
                    Some(git) => git,
                    None => self.git.insert(Git::at(&self.repo).without_merge_drivers().await?),
                };
                let trial = git.try_merge(ours, theirs).await?;
                match parent {
                    Some(parent) => (git.private_commit(&trial.tree, &[parent.into()]).await?, trial.conflicts),
                    None => (String::new(), trial.conflicts),
                }
            }
        };
        self.kept.insert(key, result.clone());
        Ok(result)
    }
}

/// A lane's work on top of its base.
struct Candidate<'a> {
    id: LaneId,
    commit: String,
    paths: BTreeSet<&'a Path>,
    directories: BTreeSet<&'a Path>,
}

impl Candidate<'_> {
    /// Only a file that both have changed, or that is a directory to the other, can conflict.
    fn meets(&self, other: &Self) -> bool {
        !(self.paths.is_disjoint(&other.paths)
            && self.paths.is_disjoint(&other.directories)
            && other.paths.is_disjoint(&self.directories))
    }
}

/// Only one lane of a race, or of a hand-off, is going to land.
fn are_alternatives(hub: &Hub, earlier: LaneId, later: LaneId) -> bool {
    let Some((earlier, later)) = board::lane(hub, earlier).zip(board::lane(hub, later)) else { return false };
    later.handed_from == Some(earlier.id) || (later.race_id.is_some() && later.race_id == earlier.race_id)
}

pub fn soon(hub: &Hub, repo: String) {
    let hub = hub.clone();
    tokio::spawn(async move { of_repo(&hub, &repo).await });
}

/// Works the forecast out from the lanes' last surveys, and shows it.
pub async fn of_repo(hub: &Hub, repo: &str) -> Forecast {
    let _one_at_a_time = hub.surveys.forecasting.hold(repo.into()).await;
    // A look that was under way when its lane was removed has left a survey behind.
    let lanes: Vec<_> = guard(&hub.surveys.known).keys().copied().collect();
    for id in lanes.into_iter().filter(|id| board::lane(hub, *id).is_none()) {
        guard(&hub.surveys.known).remove(&id);
    }
    let in_repo = |(id, (own, survey)): (&LaneId, &(String, Arc<Survey>))| (own == repo).then(|| (*id, survey.clone()));
    let surveys: BTreeMap<_, _> = guard(&hub.surveys.known).iter().filter_map(in_repo).collect();
    let earlier = guard(&hub.surveys.trials.0).remove(repo).unwrap_or_default();
    let (mut merger, mut forecast, mut candidates) =
        (Merger { repo: repo.into(), git: None, earlier, kept: Results::new() }, Forecast::default(), Vec::new());
    let mut failed = BTreeSet::new();

    for (id, survey) in surveys.iter().filter(|(_, survey)| !survey.files.is_empty()) {
        let (commit, paths) = match &survey.base {
            Some(base) if base.tip != survey.origin => {
                match merger.merge(&base.side, &survey.snapshot.commit, Some(&base.tip)).await {
                    Ok(merged) => merged,
                    Err(error) => {
                        tracing::warn!("lane {id} has no forecast: {error}");
                        failed.insert(*id);
                        continue;
                    }
                }
            }
            _ => (survey.snapshot.commit.clone(), Vec::new()),
        };
        forecast
            .conflicts
            .insert(*id, (!paths.is_empty()).then_some(Conflict { lane_id: None, paths }).into_iter().collect());
        let paths: BTreeSet<_> =
            survey.files.iter().flat_map(|file| file.old_path.iter().chain([&file.path])).map(Path::new).collect();
        let directories = paths.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        candidates.push(Candidate { id: *id, commit, paths, directories });
    }
    for (index, one) in candidates.iter().enumerate() {
        for other in
            candidates[index + 1..].iter().filter(|other| one.meets(other) && !are_alternatives(hub, one.id, other.id))
        {
            let Ok((_, mut paths)) = merger.merge(&one.commit, &other.commit, None).await else {
                failed.extend([one.id, other.id]);
                continue;
            };
            // Two bases may also conflict with each other, which is neither lane's doing.
            if surveys[&one.id].base.as_ref().map(|base| &base.tip)
                != surveys[&other.id].base.as_ref().map(|base| &base.tip)
            {
                paths.retain(|path| one.paths.contains(Path::new(path)) && other.paths.contains(Path::new(path)));
            }
            for (id, with) in [(one.id, other.id), (other.id, one.id)].into_iter().filter(|_| !paths.is_empty()) {
                forecast.conflicts.entry(id).or_default().push(Conflict { lane_id: Some(with), paths: paths.clone() });
            }
        }
    }
    forecast.order = landing_order(&forecast.conflicts, |id| surveys[id].base.is_some());
    // No ref keeps a snapshot or a trial, so `git gc` may have pruned them. Another look writes them again.
    if failed.is_empty() {
        guard(&hub.surveys.trials.0).insert(repo.into(), merger.kept);
    }
    failed.into_iter().for_each(|id| look_soon(hub, id));

    for (id, survey) in &surveys {
        let (mut conflicts, order) = forecast.for_lane(*id);
        conflicts.iter_mut().for_each(|conflict| conflict.paths.truncate(PATHS_IN_SUMMARY));
        let order = if conflicts.is_empty() { Vec::new() } else { order };
        board::amend(hub, *id, |lane| lane.changes = Some(ChangeSummary { conflicts, order, ..survey.summary() }));
    }
    forecast
}

/// First the lanes that can all land cleanly, each time the one that blocks the fewest others; then the rest.
fn landing_order(conflicts: &BTreeMap<LaneId, Vec<Conflict>>, can_land: impl Fn(&LaneId) -> bool) -> Vec<LaneId> {
    let rivals = |id: &LaneId| conflicts[id].iter().filter_map(|conflict| conflict.lane_id);
    let all: Vec<_> = conflicts.keys().copied().filter(can_land).collect();
    let mut clean: BTreeSet<_> =
        all.iter().copied().filter(|id| conflicts[id].iter().all(|conflict| conflict.lane_id.is_some())).collect();
    let mut order = Vec::new();
    while let Some(next) =
        clean.iter().copied().min_by_key(|id| rivals(id).filter(|rival| clean.contains(rival)).count())
    {
        rivals(&next).chain([next]).for_each(|id| _ = clean.remove(&id));
        order.push(next);
    }
    let rest: Vec<_> = all.into_iter().filter(|id| !order.contains(id)).collect();
    [order, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lane_that_collides_with_several_lands_after_them() {
        let with = |others: &[Option<i64>]| {
            others.iter().map(|id| Conflict { lane_id: id.map(LaneId), paths: Vec::new() }).collect()
        };
        let lanes = [
            (1, with(&[Some(2), Some(3)])),
            (2, with(&[Some(1)])),
            (3, with(&[Some(1)])),
            (4, with(&[None])),
            (5, with(&[])),
        ];
        let conflicts = lanes.into_iter().map(|(id, conflicts)| (LaneId(id), conflicts)).collect();
        assert_eq!(landing_order(&conflicts, |_| true), [5, 2, 3, 1, 4].map(LaneId));
    }
}
