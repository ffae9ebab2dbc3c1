//! What a landing, a commit or a pull request takes, what it leaves behind, and whether anything stands in its way.
//! What the user is shown and what is committed both come from here.

use std::path::Path;
use std::slice::from_ref;
use std::sync::Arc;

use super::resolve::refuse_unresolved;
use super::{hooks, submodules};
use crate::hub::Hub;
use crate::hub::changes::origin::Base;
use crate::hub::changes::work::Work;
use crate::hub::changes::{self, Survey};
use crate::hub::git::{Capture, Git, PrivatePaths, Snapshot, covering};
use crate::model::{
    ChangedFile, Error, FileStatus, Land, LandingPlan, LaneId, LargeFiles, Names, Push, Result, Staying, StayingReason,
    UnknownName, given,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Onto the base or, for a `repo` lane, as a commit where it is.
    Land,
    PullRequest,
}

pub struct Plan {
    /// The lane as the user, the gates and the reviewer see it.
    pub survey: Arc<Survey>,
    /// The same files as they are committed.
    pub capture: Capture,
    /// The tree that the base gets.
    pub result: String,
    /// The large files, if the user has yet to say whether they go.
    undecided: Vec<String>,
}

/// What comes of putting a lane's files on its base.
struct Outcome {
    tree: String,
    /// How that differs from what the base has.
    files: Vec<ChangedFile>,
    conflicts: Vec<String>,
}

impl Outcome {
    async fn of(work: &Work, git: &Git, survey: &Survey, tree: &str, way: Way) -> Result<Self> {
        let (onto, result, conflicts) = match survey.base.as_ref().filter(|_| way == Way::Land && survey.is_behind) {
            Some(base) => {
                let merged = git.merge_since(&base.origin, base.tip(), tree).await?;
                (base.tip(), merged.tree.clone(), merged.conflicting_paths())
            }
            None => (&survey.origin, tree.to_owned(), Vec::new()),
        };
        let is_as_surveyed = *onto == survey.origin && result == survey.snapshot.tree;
        let files = match is_as_surveyed || !conflicts.is_empty() {
            true => survey.files.clone(),
            false => work.workdir.objects().changed_files(onto, &result).await?,
        };
        Ok(Self { tree: result, files, conflicts })
    }

    async fn refuse_if_unfit(&self, work: &Work, survey: &Survey, way: Way) -> Result<()> {
        refuse_unresolved(survey)?;
        let added = survey.files.iter().filter(|file| matches!(file.status, FileStatus::Added | FileStatus::Renamed));
        refuse_private(work, added.map(|file| file.path.clone()).collect())?;
        let Some(base) = &survey.base else { return Ok(()) };
        if way == Way::Land {
            refuse_if_base_is_unfit(work, base).await?;
        }
        if !self.conflicts.is_empty() {
            return Err(Error::Conflict { paths: Names(self.conflicts.clone()) });
        }
        submodules::refuse_unshared_commits(work, &self.files, way).await
    }
}

impl Plan {
    /// For one who has claimed the lane. It fails unless the lane is as the user saw it, and can land.
    pub async fn to_carry_out(hub: &Hub, work: &Work, request: &Land, way: Way) -> Result<Self> {
        let choice = given(&request.large_files).map(str::parse).transpose();
        let choice = choice.map_err(|UnknownName { value, choices }| Error::BadLargeFiles { value, choices })?;
        let (survey, looked) = changes::look_to_change(hub, work).await?;
        if let Some(seen) = given(&request.version) {
            changes::refuse_if_moved(work, &survey, seen).await?;
        }
        let undecided = if choice.is_none() { survey.snapshot.large_files() } else { Vec::new() };
        if !request.confirm_hooks {
            hooks::refuse_changed_drivers(hub, work, &survey).await?;
        }
        let capture = work.workdir.recapture_to_commit(looked, choice.unwrap_or(LargeFiles::Leave)).await?;
        let outcome = Outcome::of(work, &work.git, &survey, &capture.snapshot.tree, way).await?;
        outcome.refuse_if_unfit(work, &survey, way).await?;
        // In a `repo` lane, a merge is worth committing even if it changes no file.
        let concludes_merge = survey.base.is_none() && survey.snapshot.merge_head().is_some();
        if outcome.files.is_empty() && undecided.is_empty() && !concludes_merge {
            return Err(Error::NothingToLand);
        }
        Ok(Self { survey, capture, result: outcome.tree, undecided })
    }

    /// Asked last, so that the user doesn't decide for a landing that something else refuses.
    pub fn refuse_if_undecided(&self) -> Result<()> {
        if self.undecided.is_empty() {
            Ok(())
        } else {
            Err(Error::LargeFilesUndecided { paths: Names(self.undecided.clone()) })
        }
    }

    pub fn head(&self) -> Result<&String> {
        self.capture.snapshot.head().ok_or(Error::NothingToLand)
    }
}

async fn refuse_if_base_is_unfit(work: &Work, base: &Base) -> Result<()> {
    let name = base.branch.name.clone();
    if base.branch.is_local {
        return refuse_if_behind_its_remote(work, base).await;
    }
    match work.git.commit(&name).await? {
        Some(_) => Err(Error::BaseIsNoBranch { base: name }),
        None => Err(Error::BaseIsGone { base: name }),
    }
}

/// The lane's work builds on commits that it has from the remote, and would be untried on a base that lacks them.
pub async fn refuse_if_behind_its_remote(work: &Work, base: &Base) -> Result<()> {
    let git = &work.git;
    if base.branch.upstreams.is_empty() || git.is_ancestor(&base.fork, base.tip()).await? {
        return Ok(());
    }
    for (remote, commit) in &base.branch.upstreams {
        if git.is_ancestor(&base.fork, commit).await? && !git.is_ancestor(&base.fork, &base.branch.start).await? {
            return Err(Error::BaseIsBehind { base: base.branch.name.clone(), remote: remote.clone() });
        }
    }
    Ok(())
}

fn refuse_private(work: &Work, mut paths: Vec<String>) -> Result<()> {
    let copied = PrivatePaths::load(&work.workdir.store)?.copied;
    paths.retain(|path| covering(&copied, Path::new(path)).is_some());
    paths.dedup();
    if paths.is_empty() { Ok(()) } else { Err(Error::PrivateFilesCommitted { paths: Names(paths) }) }
}

/// Where the lane's own commits go along, a file that one of them has goes too, even if a later one deletes it.
pub async fn refuse_private_in_history(work: &Work, tip: &str, known: &[String]) -> Result<()> {
    refuse_private(work, work.git.paths_added(tip, known).await?)
}

async fn staying(work: &Work, snapshot: &Snapshot) -> Result<Vec<Staying>> {
    let kinds = [
        (StayingReason::Repository, snapshot.nested_repositories()),
        (StayingReason::Private, snapshot.private.iter().cloned().collect()),
        (StayingReason::Submodule, work.git.edited_submodules().await?),
    ];
    Ok(kinds
        .into_iter()
        .flat_map(|(reason, paths)| paths.into_iter().map(move |path| Staying { path, reason }))
        .collect())
}

/// For a reviewer, or an agent that takes the work over: what the diff doesn't show.
pub fn leftovers_in_words(snapshot: &Snapshot) -> String {
    let kinds = [
        ("Too large for the diff; the user chooses whether these land", snapshot.large_files()),
        ("Repositories of their own, which don't land", snapshot.nested_repositories()),
        ("Private files, which are never committed", snapshot.private.iter().cloned().collect()),
    ];
    let present = kinds.into_iter().filter(|(_, paths)| !paths.is_empty());
    present.map(|(kind, paths)| format!("{kind}: {}", Names(paths))).collect::<Vec<_>>().join("\n")
}

/// What the remote would get besides the lane's own work, if the lane has a remote.
async fn push(work: &Work, survey: &Survey) -> Result<Option<Push>> {
    let Some((base, branch)) = survey.base.as_ref().zip(survey.snapshot.branch.as_ref()) else { return Ok(None) };
    let Some(remote) = work.git.push_remote(branch).await? else { return Ok(None) };
    let tips = &survey.snapshot.parents;
    let own = work.git.log(&[], "%h %s", tips, &base.settled).await?;
    let mut other_commits = work.git.log(&[], "%h %s", tips, &[format!("--remotes={remote}")]).await?;
    other_commits.retain(|commit| !own.contains(commit));

    let remote_base = base.branch.upstreams.iter().find(|(name, _)| name.starts_with(&format!("{remote}/")));
    let compared_with = remote_base.map_or(base.tip(), |(_, commit)| commit);
    let files = match work.git.merge_bases(&survey.snapshot.commit, from_ref(compared_with)).await?.first() {
        Some(shared) if *shared != survey.origin => {
            work.workdir.objects().changed_files(shared, &survey.snapshot.tree).await?
        }
        _ => survey.files.clone(),
    };
    Ok(Some(Push { remote, other_commits, files }))
}

/// The plan as it stands, made without running anything of the lane's.
pub async fn show_plan(hub: &Hub, id: LaneId) -> Result<LandingPlan> {
    let work = Work::of(hub, id).await?;
    let survey = changes::look(hub, &work).await?;
    let snapshot = &survey.snapshot;
    let git = work.git.clone().without_merge_drivers(&*work.drivers(hub).await?);
    let outcome = Outcome::of(&work, &git, &survey, &snapshot.tree, Way::Land).await?;
    Ok(LandingPlan {
        problem: outcome.refuse_if_unfit(&work, &survey, Way::Land).await.err().map(Into::into),
        push: push(&work, &survey).await?,
        large: snapshot.large_files(),
        stays: staying(&work, snapshot).await?,
        conflicts: [survey.conflicts.paths(), outcome.conflicts].concat(),
        version: snapshot.commit.clone(),
        files: outcome.files,
    })
}
