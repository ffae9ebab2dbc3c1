//! Merging the base into a lane. Its agent resolves any conflicts, and AgentHub commits, since a sandboxed agent can't.

use std::fs;
use std::path::PathBuf;

use super::{claim, commit_snapshot, refuse_changed_drivers};
use crate::hub::changes::work::Work;
use crate::hub::changes::{self, checkpoints};
use crate::hub::git::Reach;
use crate::hub::home::AtPath;
use crate::hub::{Hub, board, lanes, messages};
use crate::model::{CheckpointKind, Error, LaneId, MessageId, Names, Result, Updated};

/// How the request to the agent begins.
const REQUEST: &str = "I have begun merging";

/// In the lane's git directory while a merge of AgentHub's is under way: the commit being merged, and its conflicts.
fn record(work: &Work) -> PathBuf {
    work.workdir.git_dir.join("AGENTHUB_MERGE")
}

fn own_conflicts(work: &Work) -> Option<Vec<String>> {
    let (merging, conflicts): (String, _) = serde_json::from_slice(&fs::read(record(work)).ok()?).ok()?;
    (Some(merging) == work.workdir.merge_head()).then_some(conflicts)
}

/// Commits all that is pending in the lane, with no hook: this commit stays in the lane.
async fn commit_pending(hub: &Hub, work: &Work, message: &str) -> Result<()> {
    let (snapshot, index) = work.workdir.snapshot(Reach::Everything).await?;
    commit_snapshot(work, &snapshot, index.git.clone().for_the_user(hub).await.without_hooks(), message).await.map(drop)
}

/// With `resolve`, conflicts are left in the files and the agent is asked to resolve them. Without it, they refuse the
/// update and nothing changes.
pub async fn update(hub: &Hub, id: LaneId, resolve: bool) -> Result<Updated> {
    let (work, alone) = claim(hub, id).await?;
    refuse_changed_drivers(hub, &work).await?;
    let conflicts = match conclude(hub, &work).await {
        Err(Error::Conflict { paths }) if resolve => paths.0,
        concluded => concluded.and(Ok(Vec::new()))?,
    };
    let conflicts = if conflicts.is_empty() { merge(hub, &work, resolve).await? } else { conflicts };
    changes::look(hub, &work).await?;
    drop(alone);
    if !conflicts.is_empty() {
        ask_agent(hub, &work, &conflicts).await?;
    }
    Ok(Updated { conflicts })
}

async fn merge(hub: &Hub, work: &Work, resolve: bool) -> Result<Vec<String>> {
    let (git, (snapshot, _)) = (&work.git, work.workdir.snapshot(Reach::Everything).await?);
    let base = work.base(hub, &snapshot.commit).await?.ok_or(Error::NotAWorktree)?;
    if git.is_ancestor(&base.tip, &snapshot.commit).await? {
        return Ok(Vec::new());
    }
    let trial = git.try_merge(&snapshot.commit, &base.side).await?;
    if !trial.conflicts.is_empty() && !resolve {
        return Err(Error::Conflict { paths: Names(trial.conflicts) });
    }
    checkpoints::back_up(hub, work, CheckpointKind::BeforeMerge, &trial.tree).await?;
    commit_pending(hub, work, lanes::split_title(&work.row.title).0).await?;
    git.reset_index().await?;
    if git.is_ancestor("HEAD", &base.tip).await? {
        return git.fast_forward(&base.tip).await.map(|()| Vec::new());
    }
    let conflicts = git.begin_merge(&base.side).await?;
    // The history gets the base's real commit as the merge's parent.
    fs::write(work.workdir.git_dir.join("MERGE_HEAD"), format!("{}\n", base.tip)).at(&work.workdir.git_dir)?;
    fs::write(record(work), serde_json::json!([base.tip, conflicts]).to_string()).at(record(work))?;
    if conflicts.is_empty() {
        conclude(hub, work).await?;
    }
    Ok(conflicts)
}

async fn ask_agent(hub: &Hub, work: &Work, conflicts: &[String]) -> Result<()> {
    let files: Vec<_> = conflicts.iter().map(|path| format!("- {}", path.replace(char::is_control, "?"))).collect();
    let text = format!(
        "{REQUEST} {} into this branch, and these files conflict:\n{}\nResolve each so that the work of both \
         sides is kept, and remove every conflict marker. Don't commit or abort the merge: it is committed for you when \
         your turn ends.",
        base_name(work),
        files.join("\n")
    );
    if queued_requests(hub, work.row.id).is_empty() {
        messages::enqueue(&hub.db, work.row.id, &messages::inert(&text)).await?;
    }
    messages::hand_over(hub, work.row.id).await
}

fn queued_requests(hub: &Hub, id: LaneId) -> Vec<MessageId> {
    let queue = board::lane(hub, id).into_iter().flat_map(|lane| lane.queue);
    queue.filter(|message| message.text.starts_with(REQUEST)).map(|message| message.id).collect()
}

fn base_name(work: &Work) -> &str {
    work.row.base_branch.as_deref().unwrap_or("the base")
}

/// Refuses while a file that conflicted still has its markers.
pub(super) async fn refuse_unresolved(work: &Work) -> Result<()> {
    let mut paths = [work.git.unmerged().await?, own_conflicts(work).unwrap_or_default()].concat();
    paths.sort();
    paths.dedup();
    // Markers are longer than seven after a rename, or if an attribute says so.
    let is_marker = |line: &[u8]| {
        let length = line.iter().take_while(|byte| b"<>".contains(byte) && **byte == line[0]).count();
        length >= 7 && line.get(length) == Some(&b' ')
    };
    let has_markers = |path: &PathBuf| {
        path.is_file() && fs::read(path).is_ok_and(|bytes| bytes.split(|byte| *byte == b'\n').any(is_marker))
    };
    paths.retain(|path| has_markers(&work.workdir.top.join(path)));
    if paths.is_empty() { Ok(()) } else { Err(Error::Conflict { paths: Names(paths) }) }
}

/// Commits the merge that is under way in the lane, if there is one.
pub(super) async fn conclude(hub: &Hub, work: &Work) -> Result<()> {
    refuse_unresolved(work).await?;
    // A deleted or binary file has no markers, and would pass for resolved before the agent has heard of it.
    if let Some(paths) = own_conflicts(work).filter(|_| !queued_requests(hub, work.row.id).is_empty()) {
        return Err(Error::Conflict { paths: Names(paths) });
    }
    if work.workdir.merge_head().is_some() {
        commit_pending(
            hub,
            work,
            &format!("Merge {} into {}", base_name(work), work.row.branch.as_deref().unwrap_or_default()),
        )
        .await?;
        let _ = fs::remove_file(record(work));
    }
    Ok(())
}

/// After a turn. A merge that the agent or the user began is theirs to commit.
pub async fn conclude_if_resolved(hub: &Hub, id: LaneId) {
    // The next turn may have begun already, and then its end will do.
    let Some((work, _alone)) = claim(hub, id).await.ok().filter(|(work, _)| own_conflicts(work).is_some()) else {
        return;
    };
    // A failure shows as a merge that is still under way, and is told when the user lands.
    if refuse_changed_drivers(hub, &work).await.is_ok() {
        let _ = conclude(hub, &work).await;
    }
    changes::look_soon(hub, id);
}

/// Puts the files back as they were before the merge. What was resolved so far stays in a checkpoint.
pub async fn abandon_merge(hub: &Hub, id: LaneId) -> Result<()> {
    let (work, _alone) = claim(hub, id).await?;
    for request in queued_requests(hub, id) {
        messages::cancel(hub, id, request).await?;
    }
    if work.workdir.merge_head().is_some() {
        let (_, snapshot, index) = checkpoints::back_up(hub, &work, CheckpointKind::BeforeRestore, "HEAD").await?;
        index.switch_files(&snapshot.tree, "HEAD").await?;
        work.git.reset_index().await?;
        let _ = fs::remove_file(record(&work));
    }
    changes::look(hub, &work).await.map(drop)
}
