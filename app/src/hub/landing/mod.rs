//! Getting a lane's work into its base. What will go is worked out once, as a plan. The commits are made apart from any
//! branch, and then the base moves in one step that happens wholly or not at all.

mod advance;
mod commits;
mod committer;
mod hooks;
mod in_place;
mod journal;
mod plan;
mod pull_request;
mod resolve;
mod rewrites;
mod scratch;
mod submodules;
mod update;

use sea_orm::{ActiveModelTrait, Set};
use tokio::sync::OwnedMutexGuard;

use self::committer::Committer;
pub(super) use self::hooks::{capture_to_commit, keep_changed_filters_off};
pub(super) use self::journal::recover;
pub(super) use self::plan::leftovers_in_words;
pub use self::plan::show_plan;
use self::plan::{Plan, Way};
pub use self::pull_request::open_pull_request;
pub use self::resolve::{abandon_merge, choose_side};
pub(super) use self::resolve::{conclude_if_resolved, set_merge_files};
use self::scratch::Scratch;
pub use self::update::update;
pub(super) use self::update::withdraw_requests_if_no_merge;
use super::changes::origin::Base;
use super::changes::work::Work;
use super::db::{landing, lane};
use super::gates::landing::Clearance;
use super::{Hub, autopilot, board, changes, gates, lanes, operations, process, race};
use crate::model::{
    Error, Land, LandingState, LaneId, LaneStatus, MAX_MESSAGE_BYTES, MessageState, OperationKind, OperationStep,
    Result, Strategy, Time, UnknownName, given,
};

/// The lane, for an action that changes its files or commits. Those run one at a time, and never under a working agent.
pub(super) async fn claim(hub: &Hub, id: LaneId) -> Result<(Work, OwnedMutexGuard<()>)> {
    let alone = process::unless_cancelled(hub.work_locks.hold(id)).await?;
    let work = Work::of(hub, id).await?;
    let is_busy = board::lane(hub, id).is_some_and(|lane| {
        lane.subagents > 0
            || lane.queue.iter().any(|message| message.state == MessageState::Sending)
            || matches!(lane.status, LaneStatus::Starting | LaneStatus::Working | LaneStatus::NeedsYou)
    });
    if is_busy {
        return Err(Error::AgentIsWorking);
    }
    let unfinished = ["rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD"];
    if unfinished.iter().any(|name| work.workdir.git_dir.join(name).exists()) {
        return Err(Error::GitIsBusy { path: work.row.cwd });
    }
    Ok((work, alone))
}

fn message(work: &Work, request: &Land) -> Result<String> {
    let message = given(&request.message).unwrap_or(lanes::split_title(&work.row.title).0).replace("\r\n", "\n");
    if message.contains('\0') || message.len() > MAX_MESSAGE_BYTES { Err(Error::BadCommitMessage) } else { Ok(message) }
}

/// Lands a worktree lane, or commits a `repo` lane's changes, and returns the commit.
pub async fn land(hub: &Hub, id: LaneId, request: Land) -> Result<String> {
    let strategy = given(&request.strategy).map(str::parse).transpose();
    let strategy = strategy.map_err(|UnknownName { value, choices }| Error::BadStrategy { value, choices })?;
    let row = lane::active(&hub.db, id).await?;
    let in_turn = async {
        operations::step(OperationStep::Queued);
        board::amend(hub, id, |lane| lane.landing = lane.landing.or(Some(LandingState::Queued)));
        // The lock is handed on in the order that it was asked for, which makes it the repository's queue.
        let _turn = process::unless_cancelled(hub.landing_queues.hold(row.repo.clone())).await?;
        operations::step(OperationStep::Preparing);
        board::amend(hub, id, |lane| lane.landing = Some(LandingState::Landing));
        let (work, _alone) = claim(hub, id).await?;
        let commit = Box::pin(land_claimed(hub, &work, &request, strategy.unwrap_or_default())).await?;
        process::uncancellable(changes::look_or_log(hub, &work)).await;
        Ok(commit)
    };
    let landed = operations::run(hub, id, OperationKind::Land, in_turn).await;
    board::amend(hub, id, |lane| lane.landing = None);
    let commit = landed?;
    if let Err(error) = autopilot::note_landing(hub, id).await {
        tracing::warn!("lane {id}'s autopilot hasn't heard of its landing: {error}");
    }
    if request.end_race {
        race::end(hub, &row).await;
    }
    Ok(commit)
}

async fn land_claimed(hub: &Hub, work: &Work, request: &Land, strategy: Strategy) -> Result<String> {
    let message = message(work, request)?;
    let plan = Plan::to_carry_out(hub, work, request, Way::Land).await?;
    let is_merged = plan.result != plan.capture.snapshot.tree;
    let clearance = gates::landing::clear(hub, work, &plan.survey.snapshot, is_merged, request).await?;
    let committer = Committer::new(hub, work).await?;
    hooks::refuse_if_changed(work, &committer.settings, &plan, request).await?;
    plan.refuse_if_undecided()?;

    let Some(base) = &plan.survey.base else {
        let commit = in_place::commit(hub, work, &plan, &message).await?;
        return clearance.record(hub, work, &commit).await.map(|()| commit);
    };
    if clearance.has_checks() || committer.has_hooks() {
        // The user needn't wait for those to hear that their own edits are in the way.
        advance::rehearse(work, &base.branch, &plan.result).await?;
    }
    check_merged_result(hub, work, base, &plan, &clearance).await?;
    let made = commits::make(&committer, &plan, base, strategy, &message).await?;

    clearance.record(hub, work, &made.on_base).await?;
    let row = landing::ActiveModel {
        lane_id: Set(work.row.id),
        base_before: Set(base.tip().clone()),
        base_after: Set(made.on_base.clone()),
        lane_before: Set(plan.head()?.clone()),
        lane_after: Set(made.in_lane),
        is_done: Set(false),
        created_at: Set(Time::now()),
        ..Default::default()
    };
    let row = row.insert(&hub.db).await?;
    let advanced = advance::advance(work, &base.branch, &made.on_base).await;
    let finishing = async {
        // What went wrong may have come after the base had moved.
        match advanced {
            Err(error) if !journal::is_on_base(&work.row, &base.branch.name, &row).await? => {
                journal::abandon(hub, &row).await.and(Err(error))
            }
            _ => journal::complete(hub, &row, Some(&plan.capture.index)).await,
        }
    };
    process::uncancellable(finishing).await?;
    Ok(made.on_base)
}

async fn check_merged_result(hub: &Hub, work: &Work, base: &Base, plan: &Plan, clearance: &Clearance) -> Result<()> {
    if !clearance.has_checks() {
        return Ok(());
    }
    operations::step(OperationStep::Files);
    work.workdir.export_tree(&plan.result, std::slice::from_ref(base.tip())).await?;
    let scratch = Scratch::make(hub, work, base.tip()).await?;
    let checking = async {
        let merged = scratch.fill(hub, &plan.result).await?;
        clearance.check(hub, work, &plan.survey.snapshot.ignored, merged).await
    };
    let checked = checking.await;
    scratch.remove().await;
    checked
}
