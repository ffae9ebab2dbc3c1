//! Removing a lane: what would be lost, the checks, and the order of the steps.

use std::path::{Path, PathBuf};

use super::trash::{self, Parts};
use crate::hub::changes::work::Work;
use crate::hub::db::lane::{self, State};
use crate::hub::git::Git;
use crate::hub::home::text;
use crate::hub::{Hub, blocking, board, changes, console, gates, operations, os, runs};
use crate::model::{
    Error, LaneId, LaneKind, RemovalPlan, RemoveLane, Removed, Result, Unsaved, UnsavedKind, UnsavedWork,
};

pub async fn plan_removal(hub: &Hub, id: LaneId) -> Result<RemovalPlan> {
    let row = match lane::active(&hub.db, id).await {
        Err(Error::BeingCreated { .. }) => return Ok(RemovalPlan::default()),
        row => row?,
    };
    let mut plan = contents(&row).await;
    if let Some((branch, tip)) = own_branch(&row).await {
        let unlanded = match async { Work::of(hub, id).await?.unlanded_commits(hub, &tip).await }.await {
            Ok(count) => count,
            // Without the worktree, all that can be told is what the base's history lacks.
            Err(_) => {
                let base: Vec<_> = row.base_branch.into_iter().chain(row.base_commit).collect();
                Git::at(&row.repo).log(&[], "%H", &[tip], &base).await.map_or(0, |commits| commits.len())
            }
        };
        plan.unmerged_commits = unlanded as u32;
        plan.branch = Some(branch);
    }
    Ok(plan)
}

/// A refusal comes before the agent is stopped, and so never disturbs it. Whatever the agent writes between
/// the check and its end is kept too, since a worktree always goes to the trash whole.
pub async fn remove(hub: &Hub, id: LaneId, options: RemoveLane) -> Result<Removed> {
    let was_being_created = board::lane(hub, id).is_some_and(|lane| lane.is_being_created());
    // A stuck hook or push would hold the lane's locks for good.
    operations::cancel(hub, id).await;
    let _work = hub.work_locks.hold(id).await;
    let _lane = hub.lane_locks.hold(id).await;
    let row = match lane::active(&hub.db, id).await {
        // Cancelling has undone the lane.
        Err(Error::NoSuchLane { .. }) if was_being_created => {
            return Ok(Removed { id, trash: None, leftovers: Vec::new() });
        }
        row => row?,
    };
    if row.kind == LaneKind::Repo {
        end_panes(hub, id).await?;
        lane::set_state(&hub.db, id, State::Removed).await?;
        board::withdraw(hub, id).await;
        changes::forget(hub, id);
        changes::checkpoints::discard_all(hub, &row).await?;
        return Ok(Removed { id, trash: None, leftovers: Vec::new() });
    }

    // Looking can run a slow filter, which must not hold up the repository's other lanes.
    let unsaved = if options.force { Vec::new() } else { contents(&row).await.unsaved };
    let _repo = hub.named_locks.hold(row.repo.clone()).await;
    refuse_if_it_holds_a_lane(hub, &row)?;
    if options.delete_branch {
        refuse_if_branch_in_use(&row).await?;
    }
    if !unsaved.is_empty() {
        return Err(Error::Unsaved { work: UnsavedWork(unsaved) });
    }
    end_panes(hub, id).await?;
    let cwd = PathBuf::from(&row.cwd);
    let leftovers = blocking(move || os::working_in(&cwd)).await?;
    lane::set_state(&hub.db, id, State::Removing).await?;
    let trashed = trash::put(hub, &row).await?;
    board::withdraw(hub, id).await;
    changes::forget(hub, id);
    if options.delete_branch {
        delete_branch(&row).await?;
    }
    Ok(Removed { id, trash: trashed.as_deref().map(text), leftovers })
}

async fn end_panes(hub: &Hub, id: LaneId) -> Result<()> {
    tokio::join!(runs::stop_held(hub, id), console::stop_shell(hub, id)).0?;
    runs::stand_down(hub, id).await?;
    gates::stop(hub, id).await;
    Ok(())
}

async fn contents(row: &lane::Model) -> RemovalPlan {
    let mut plan = RemovalPlan::default();
    if Parts::of(row).files.is_some()
        && let Err(error) = Git::at(&row.cwd).find_unsaved(&mut plan).await
    {
        plan.unsaved.push(Unsaved { kind: UnsavedKind::Unchecked, name: error.to_string() });
    }
    plan
}

/// The branch that was made for a worktree lane, and its tip.
async fn own_branch(row: &lane::Model) -> Option<(String, String)> {
    let branch = row.branch.clone().filter(|_| row.kind == LaneKind::Worktree)?;
    let tip = Git::at(&row.repo).branch_tip(&branch).await.ok()??;
    Some((branch, tip))
}

/// An adopted directory is never moved, not even as part of another lane's; nor is another lane's repository.
fn refuse_if_it_holds_a_lane(hub: &Hub, row: &lane::Model) -> Result<()> {
    let mut others = board::subscribe(hub).0.into_iter().filter(|other| other.id != row.id);
    match others.find(|other| [&other.cwd, &other.repo].iter().any(|path| Path::new(path).starts_with(&row.cwd))) {
        Some(inner) if Parts::of(row).files.is_some() => Err(Error::HoldsLane { title: inner.title }),
        _ => Ok(()),
    }
}

async fn refuse_if_branch_in_use(row: &lane::Model) -> Result<()> {
    let Some((branch, _)) = own_branch(row).await else { return Ok(()) };
    let holders = Git::at(&row.repo).worktrees_on(&branch).await?;
    holders.into_iter().find(|path| *path != row.cwd).map_or(Ok(()), |path| Err(Error::BranchInUse { branch, path }))
}

/// The rescue ref outlasts the trash, so that deleting a branch can always be undone.
async fn delete_branch(row: &lane::Model) -> Result<()> {
    let Some((branch, tip)) = own_branch(row).await else { return Ok(()) };
    let git = Git::at(&row.repo);
    git.set_ref(&format!("refs/agenthub/rescue/{}-{}", row.slug, &tip[..12]), &tip).await?;
    git.delete_branch(&branch, &tip).await
}
