//! Merging the base into a lane. Its agent resolves any conflicts, and AgentHub commits, since a sandboxed agent can't.

use std::slice::from_ref;

use super::committer::Committer;
use super::plan::refuse_if_behind_its_remote;
use super::{capture_to_commit, claim, in_place, resolve};
use crate::hub::changes::conflicts::{OwnConflict, OwnMerge, RECORD};
use crate::hub::changes::origin::Base;
use crate::hub::changes::work::Work;
use crate::hub::changes::{self, checkpoints};
use crate::hub::git::{Capture, Difference, Merged, Transition, Unmerged};
use crate::hub::home::text;
use crate::hub::{Hub, board, lanes, messages, operations, process};
use crate::model::{
    CheckpointKind, Error, LaneId, LargeFiles, MessageId, Names, OperationKind, OperationStep, Result, Updated,
};

/// How the request to the agent begins.
const REQUEST: &str = "I have begun merging";

/// With `resolve`, conflicts are left in the files and the agent is asked to resolve them. Without it, they refuse the
/// update and nothing changes.
pub async fn update(hub: &Hub, id: LaneId, resolve: bool) -> Result<Updated> {
    let updating = async {
        let (work, _alone) = claim(hub, id).await?;
        let conflicts = match resolve::conclude(hub, &work).await {
            Ok(()) => merge(hub, &work, resolve).await?,
            Err(Error::Unresolved { paths }) if resolve => paths.0,
            Err(error) => return Err(error),
        };
        process::uncancellable(changes::look_or_log(hub, &work)).await;
        Ok(conflicts)
    };
    let conflicts = operations::run(hub, id, OperationKind::Update, updating).await?;
    if !conflicts.is_empty() {
        ask_agent(hub, id, &conflicts).await?;
    }
    Ok(Updated { conflicts })
}

/// Returns the paths that conflict.
async fn merge(hub: &Hub, work: &Work, may_conflict: bool) -> Result<Vec<String>> {
    let (survey, capture) = capture_to_commit(hub, work, LargeFiles::Leave).await?;
    let base = survey.base.as_ref().ok_or(Error::NotAWorktree)?;
    let head = capture.snapshot.head().ok_or(Error::NotAWorktree)?;
    let has_tip = work.git.is_ancestor(base.tip(), head).await?;
    match refuse_if_behind_its_remote(work, base).await {
        Err(Error::BaseIsBehind { .. }) if has_tip => return Ok(Vec::new()),
        checked => checked?,
    }
    if has_tip && !survey.is_behind {
        return Ok(Vec::new());
    }
    let merged = work.git.merge_since(&base.origin, &capture.snapshot.tree, base.tip()).await?;
    if !merged.conflicts.is_empty() && !may_conflict {
        return Err(Error::Conflict { paths: Names(merged.conflicting_paths()) });
    }
    resolve::refuse_unnameable(&merged.conflicts)?;

    operations::step(OperationStep::Files);
    let mut transition = Transition::new(&work.workdir, capture.snapshot.branch.clone())?;
    let differences = transition.switch(&capture.index, &capture.snapshot.tree, &merged.tree).await?;
    let paths = merged.conflicting_paths();
    let conflicting = differences.iter().filter(|one| one.has_new_file() && paths.contains(&text(&one.path)));
    transition.insist_on(&capture.index, conflicting.map(|one| one.path.clone()).collect()).await?;
    transition.find_outgoing().await?;
    checkpoints::back_up(hub, work, CheckpointKind::BeforeMerge, &survey.snapshot, &transition).await?;
    let new_head = prepare_history(hub, work, &mut transition, &capture, base, &merged).await?;
    transition.replace_index(&capture.index)?;
    transition.move_ref("HEAD", head, &new_head);
    transition.apply("AgentHub: update").await?;

    if differences.iter().any(Difference::is_of_submodule) {
        operations::step(OperationStep::Submodules);
        if let Err(error) = lanes::prepare::submodules_of(hub, &work.row.repo, &work.workdir.top).await {
            tracing::warn!("lane {}'s submodules stay as they were: {error}", work.row.id);
        }
    }
    Ok(paths)
}

/// Commits what is pending, with no hook, and then the merge unless that has conflicts. Returns the lane's next HEAD.
async fn prepare_history(
    hub: &Hub,
    work: &Work,
    transition: &mut Transition,
    capture: &Capture,
    base: &Base,
    merged: &Merged,
) -> Result<String> {
    let snapshot = &capture.snapshot;
    let committer = Committer::new(hub, work).await?;
    let ours = match in_place::has_pending(work, snapshot).await? {
        true => {
            committer.without_hooks(&snapshot.tree, &snapshot.parents, lanes::split_title(&work.row.title).0).await?
        }
        false => snapshot.parents[0].clone(),
    };
    let parents = [ours.clone(), base.tip().clone()];
    if merged.conflicts.is_empty() {
        let is_plainly_behind =
            work.git.is_ancestor(&ours, base.tip()).await? && work.git.tree_of(base.tip()).await? == merged.tree;
        if is_plainly_behind {
            return Ok(base.tip().clone());
        }
        return committer.without_hooks(&merged.tree, &parents, &resolve::merge_message(work, Some(base.tip()))).await;
    }

    let mut needed = vec![work.git.private_commit(&merged.tree, &parents).await?];
    needed.extend(merged.conflicts.iter().flat_map(Unmerged::blobs));
    work.workdir.export(&needed, from_ref(&ours)).await?;
    capture.index.set_unmerged(&merged.conflicts).await?;
    let conflict = |sides: &Unmerged| OwnConflict::new(sides.clone(), &transition.file_after(sides.path.as_ref()));
    let record = OwnMerge {
        ours: ours.clone(),
        theirs: base.tip().clone(),
        labels: merged.labels.to_vec(),
        conflicts: merged.conflicts.iter().map(conflict).collect(),
    };
    resolve::set_merge_files(transition, work, Some(base.tip()), Some(&record));
    transition.set_git_file(RECORD, Some(record.json()));
    Ok(ours)
}

async fn ask_agent(hub: &Hub, id: LaneId, conflicts: &[String]) -> Result<()> {
    let base = board::lane(hub, id).and_then(|lane| lane.base_branch).unwrap_or("the base".into());
    let files: Vec<_> = conflicts.iter().map(|path| format!("- {}", path.replace(char::is_control, "?"))).collect();
    let text = format!(
        "{REQUEST} {base} into this branch, and these files conflict:\n{}\nResolve each so that the work of both \
         sides is kept, and remove every conflict marker. The first side of a conflict is this branch's. Don't commit or \
         abort the merge: it is committed for you when your turn ends. A file that you leave unchanged stays in \
         conflict for the user to decide, so say which side you would keep.",
        files.join("\n")
    );
    if queued_requests(hub, id).is_empty() {
        messages::enqueue(&hub.db, id, &messages::inert(&text)).await?;
    }
    messages::hand_over(hub, id).await
}

fn queued_requests(hub: &Hub, id: LaneId) -> Vec<MessageId> {
    let queue = board::lane(hub, id).into_iter().flat_map(|lane| lane.queue);
    queue.filter(|message| message.text.starts_with(REQUEST)).map(|message| message.id).collect()
}

/// The agent isn't asked to resolve a merge that has ended before it heard of it.
pub async fn withdraw_requests_if_no_merge(hub: &Hub, work: &Work) {
    for request in queued_requests(hub, work.row.id).into_iter().filter(|_| work.workdir.merge_head().is_none()) {
        if let Err(error) = messages::cancel(hub, work.row.id, request).await {
            tracing::warn!("lane {}'s agent is still asked to resolve a merge: {error}", work.row.id);
        }
    }
}
