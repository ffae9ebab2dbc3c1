//! Getting a lane's work into its base. The commits are made apart, in a scratch worktree, so that until the base is
//! fast-forwarded nothing of the user's or the agent's has changed.

mod hooks;
mod journal;
mod pull_request;
mod scratch;
mod update;

use std::path::Path;

use sea_orm::{ActiveModelTrait, Set};
use tokio::sync::OwnedMutexGuard;

pub(super) use self::hooks::refuse_changed_drivers;
use self::journal::finish;
pub(super) use self::journal::recover;
pub use self::pull_request::open_pull_request;
use self::scratch::Scratch;
pub(super) use self::update::conclude_if_resolved;
pub use self::update::{abandon_merge, update};
use super::changes;
use super::changes::work::Work;
use super::db::{landing, lane};
use super::git::{Git, Reach, Snapshot};
use super::{Hub, autopilot, board, gates, lanes, race};
use crate::model::{
    Error, Land, LandingState, LaneId, LaneKind, LaneStatus, MAX_MESSAGE_BYTES, MessageState, Names, Result, Strategy,
    Time, UnknownName, given,
};

/// The lane, for an action that changes its files or commits. Those run one at a time, and never under a working agent.
pub(super) async fn claim(hub: &Hub, id: LaneId) -> Result<(Work, OwnedMutexGuard<()>)> {
    let alone = hub.work_locks.hold(id).await;
    let work = Work::of(hub, id).await?;
    let is_busy = board::lane(hub, id).is_some_and(|lane| {
        lane.subagents > 0
            || lane.queue.iter().any(|message| message.state == MessageState::Sending)
            || matches!(lane.status, LaneStatus::Starting | LaneStatus::Working | LaneStatus::NeedsYou)
    });
    if is_busy {
        return Err(Error::AgentIsWorking);
    }
    if ["rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD"]
        .iter()
        .any(|name| work.workdir.git_dir.join(name).exists())
    {
        return Err(Error::GitIsBusy { path: work.row.cwd });
    }
    Ok((work, alone))
}

/// The lane, if it is as the user saw it and they have agreed to whatever of its own would run.
async fn claim_to_land(hub: &Hub, id: LaneId, request: &Land) -> Result<(Work, OwnedMutexGuard<()>)> {
    let (work, alone) = claim(hub, id).await?;
    if let Some(seen) = given(&request.version) {
        changes::refuse_if_moved(hub, &work, seen).await?;
    }
    if !request.confirm_hooks {
        refuse_changed_drivers(hub, &work).await?;
    }
    Ok((work, alone))
}

fn message(work: &Work, request: &Land) -> Result<String> {
    let message = given(&request.message).unwrap_or(lanes::split_title(&work.row.title).0).replace("\r\n", "\n");
    if message.contains('\0') || message.len() > MAX_MESSAGE_BYTES { Err(Error::BadCommitMessage) } else { Ok(message) }
}

/// Lands a worktree lane, or commits a `repo` lane's changes, and returns the commit.
pub async fn land(hub: &Hub, id: LaneId, request: Land) -> Result<String> {
    let strategy = given(&request.strategy)
        .map(str::parse)
        .transpose()
        .map_err(|UnknownName { value, choices }| Error::BadStrategy { value, choices })?;
    let row = lane::active(&hub.db, id).await?;
    board::amend(hub, id, |lane| lane.landing = Some(LandingState::Queued));
    // The lock is handed on in the order that it was asked for, which makes it the repository's queue.
    let turn = hub.landing_queues.hold(row.repo.clone()).await;
    board::amend(hub, id, |lane| lane.landing = Some(LandingState::Landing));
    let landed = async {
        let (work, _alone) = claim_to_land(hub, id, &request).await?;
        let landed = match work.row.kind {
            LaneKind::Repo => commit_past_gates(hub, &work, &request).await,
            LaneKind::Worktree => land_worktree(hub, &work, &request, strategy.unwrap_or_default()).await,
        };
        let _ = changes::look(hub, &work).await;
        landed
    };
    let landed = landed.await;
    board::amend(hub, id, |lane| lane.landing = None);
    drop(turn);
    if landed.is_ok() {
        let _ = autopilot::note_landing(hub, id).await;
        if request.end_race {
            race::end(hub, &row).await;
        }
    }
    landed
}

async fn commit_past_gates(hub: &Hub, work: &Work, request: &Land) -> Result<String> {
    let (snapshot, _) = work.workdir.snapshot(Reach::Everything).await?;
    has_pending(work, &snapshot).await?.then_some(()).ok_or(Error::NothingToLand)?;
    let clearance = gates::landing::clear(hub, work, &snapshot, &snapshot.tree, request).await?;
    let commit = commit_in_place(hub, work, request).await?.ok_or(Error::NothingToLand)?;
    clearance.record(hub, work, &commit).await.map(|()| commit)
}

/// Commits all that is pending where it is, with the user's hooks. If they refuse, the index is as it was.
async fn commit_in_place(hub: &Hub, work: &Work, request: &Land) -> Result<Option<String>> {
    let (message, (snapshot, index)) = (message(work, request)?, work.workdir.snapshot(Reach::Everything).await?);
    update::refuse_unresolved(work).await?;
    let origin = work.origin(work.base(hub, &snapshot.commit).await?.as_ref(), &snapshot.commit).await?;
    let files = work.git.changed_files(&origin, &snapshot.tree).await?;
    hooks::refuse_if_changed(hub, work, &files, &snapshot.ignored, request).await?;
    commit_snapshot(work, &snapshot, index.git.clone().for_the_user(hub).await, &message).await
}

/// `git` has the snapshot's index.
async fn commit_snapshot(work: &Work, snapshot: &Snapshot, git: Git, message: &str) -> Result<Option<String>> {
    if !has_pending(work, snapshot).await? {
        return Ok(None);
    }
    let commit = git.commit_index(message).await?;
    work.git.reset_index().await?;
    Ok(Some(commit))
}

async fn has_pending(work: &Work, snapshot: &Snapshot) -> Result<bool> {
    Ok(match &snapshot.parents[..] {
        [] => snapshot.is_pending,
        [head] => snapshot.is_pending && work.git.tree_of(head).await? != snapshot.tree,
        _ => true,
    })
}

async fn land_worktree(hub: &Hub, work: &Work, request: &Land, strategy: Strategy) -> Result<String> {
    let (git, message) = (&work.git, message(work, request)?);
    let no_branch = || Error::BaseIsNoBranch {
        base: work.row.base_branch.clone().or(work.row.base_commit.clone()).unwrap_or_default(),
    };
    let branch = work.row.base_branch.as_deref().ok_or_else(no_branch)?;
    git.branch_tip(branch).await?.ok_or_else(no_branch)?;
    update::conclude(hub, work).await?;

    let (snapshot, _) = work.workdir.snapshot(Reach::Everything).await?;
    let (head, base) = (
        snapshot.parents.first().ok_or(Error::NothingToLand)?,
        work.base(hub, &snapshot.commit).await?.ok_or_else(no_branch)?,
    );
    let trial = git.try_merge(&base.side, &snapshot.commit).await?;
    if !trial.conflicts.is_empty() {
        return Err(Error::Conflict { paths: Names(trial.conflicts) });
    }
    let arriving = git.changed_files(&base.tip, &trial.tree).await?;
    if arriving.is_empty() {
        return Err(Error::NothingToLand);
    }
    let clearance = gates::landing::clear(hub, work, &snapshot, &trial.tree, request).await?;
    hooks::refuse_if_changed(hub, work, &arriving, &[], request).await?;
    let paths: Vec<_> = arriving.iter().flat_map(|file| file.old_path.iter().chain([&file.path])).collect();
    refuse_if_in_the_way(&work.row.repo, branch, &paths).await?;

    if clearance.has_checks() {
        // Not the one that the commits are made in, which no check may touch.
        let scratch = Scratch::make(hub, work, &base.tip).await?;
        let checked =
            async { clearance.check(hub, work, &snapshot.ignored, scratch.fill(&trial.tree).await?).await }.await;
        scratch.remove().await;
        checked?;
    }

    let scratch = Scratch::make(hub, work, &base.tip).await?;
    let made = async {
        // Only a merge brings the lane's own commit into the base, so only then does that pass the hooks too.
        let mut own = match has_pending(work, &snapshot).await? {
            true => scratch.commit(&snapshot.tree, &[head], &message, strategy == Strategy::Merge).await?,
            false => head.clone(),
        };
        let landed = match strategy {
            Strategy::Squash => scratch.commit(&trial.tree, &[&base.tip], &message, true).await?,
            // A hook may have reformatted the lane's commit.
            Strategy::Merge => match git.try_merge(&base.side, &own).await? {
                trial if trial.conflicts.is_empty() => {
                    scratch.commit(&trial.tree, &[&base.tip, &own], &message, true).await?
                }
                trial => return Err(Error::Conflict { paths: Names(trial.conflicts) }),
            },
        };
        // The lane's files stay as they are, and would seem to undo what a hook has done to its commit.
        if git.differ(&own, &snapshot.commit).await? {
            own = scratch.commit(&snapshot.tree, &[head], &message, false).await?;
        }
        git.set_ref(&work.private_ref("landing"), &landed).await?;
        git.set_ref(&work.private_ref(format!("landed-{own}")), &own).await?;
        Ok((own, landed))
    };
    let made = made.await;
    scratch.remove().await;
    let (lane_after, base_after) = made?;
    clearance.record(hub, work, &base_after).await?;

    let journal = landing::ActiveModel {
        lane_id: Set(work.row.id),
        base_before: Set(base.tip),
        base_after: Set(base_after.clone()),
        lane_before: Set(head.clone()),
        lane_after: Set(lane_after),
        is_done: Set(false),
        created_at: Set(Time::now()),
        ..Default::default()
    };
    match finish(hub, &work.row, journal.insert(&hub.db).await?).await {
        // An edit that was made meanwhile is named like any other.
        Err(error) => refuse_if_in_the_way(&work.row.repo, branch, &paths).await.and(Err(error)),
        Ok(()) => Ok(base_after),
    }
}

/// Names the local edits that the landing would overwrite, in whichever checkout has the base.
async fn refuse_if_in_the_way(repo: &str, branch: &str, arriving: &[&String]) -> Result<()> {
    for directory in
        Git::at(repo).worktrees_on(branch).await?.into_iter().filter(|directory| Path::new(directory).is_dir())
    {
        let collides = |edit: &String| {
            arriving.iter().any(|path| match edit.strip_suffix('/') {
                Some(ignored) if path.starts_with(edit.as_str()) => {
                    Path::new(&directory).join(path).symlink_metadata().is_ok() && *path != ignored
                }
                _ => Path::new(path).starts_with(edit) || Path::new(edit).starts_with(path),
            })
        };
        let paths: Vec<_> = Git::at(&directory).local_edits().await?.into_iter().filter(collides).collect();
        if !paths.is_empty() {
            return Err(Error::Dirty { directory, paths: Names(paths) });
        }
    }
    Ok(())
}
