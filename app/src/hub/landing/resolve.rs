//! Ending a merge in a lane: choosing a side of a conflict, committing the result, or abandoning it all.

use std::fs;
use std::path::PathBuf;

use super::committer::Committer;
use super::{capture_to_commit, claim, withdraw_requests_if_no_merge};
use crate::hub::changes::conflicts::{OwnMerge, RECORD};
use crate::hub::changes::fork::UPDATE_TRAILER;
use crate::hub::changes::work::Work;
use crate::hub::changes::{self, Survey, checkpoints};
use crate::hub::git::{Capture, Content, Transition, Unmerged};
use crate::hub::home::AtPath;
use crate::hub::{Hub, operations, process};
use crate::model::{
    CheckpointKind, ChooseSide, Error, LaneId, LargeFiles, Names, OperationKind, Result, Side, UnknownName, Updated,
};

/// `base` is the commit that is merged, if the merge is an update of AgentHub's.
pub fn merge_message(work: &Work, base: Option<&String>) -> String {
    let branch = work.row.branch.as_deref().unwrap_or("the lane");
    match base {
        Some(commit) => {
            let name = work.row.base_branch.as_deref().unwrap_or("the base");
            format!("Merge {name} into {branch}\n\n{UPDATE_TRAILER}: {commit}\n")
        }
        None => format!("Merge into {branch}\n"),
    }
}

/// Has git see a merge of this commit as under way, or none.
pub fn set_merge_files(transition: &mut Transition, work: &Work, merging: Option<&String>, own: Option<&OwnMerge>) {
    transition.set_git_file("MERGE_HEAD", merging.map(|commit| format!("{commit}\n")));
    transition.set_git_file("MERGE_MODE", merging.map(|_| "no-ff".into()));
    transition.set_git_file("MERGE_MSG", merging.map(|_| merge_message(work, own.map(|merge| &merge.theirs))));
}

pub fn end_merge(transition: &mut Transition) {
    for name in ["MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", RECORD] {
        transition.set_git_file(name, None);
    }
}

/// Commits the merge that is under way in the lane, if there is one. It refuses while a conflict is unresolved.
pub async fn conclude(hub: &Hub, work: &Work) -> Result<()> {
    let survey = changes::look(hub, work).await?;
    refuse_unresolved(&survey)?;
    if survey.snapshot.merge_head().is_none() {
        let record = work.merge_record();
        return if record.exists() { fs::remove_file(&record).at(record) } else { Ok(()) };
    }
    let (survey, Capture { snapshot, index, .. }) = capture_to_commit(hub, work, LargeFiles::Leave).await?;
    let message = merge_message(work, survey.conflicts.own_merge.as_ref().map(|merge| &merge.theirs));
    let commit = Committer::new(hub, work).await?.without_hooks(&snapshot.tree, &snapshot.parents, &message).await?;

    let mut transition = Transition::new(&work.workdir, snapshot.branch.clone())?;
    transition.replace_index(&index)?;
    transition.move_ref("HEAD", &snapshot.parents[0], &commit);
    end_merge(&mut transition);
    transition.apply("AgentHub: update").await?;
    withdraw_requests_if_no_merge(hub, work).await;
    Ok(())
}

pub fn refuse_unresolved(survey: &Survey) -> Result<()> {
    let paths = survey.conflicts.paths();
    if paths.is_empty() { Ok(()) } else { Err(Error::Unresolved { paths: Names(paths) }) }
}

/// After a turn. A merge that the agent or the user began is theirs to commit.
pub async fn conclude_if_resolved(hub: &Hub, id: LaneId) {
    if !Work::of(hub, id).await.is_ok_and(|work| work.merge_record().exists()) {
        return;
    }
    let concluding = async {
        let (work, _alone) = claim(hub, id).await?;
        let is_own = changes::look(hub, &work).await?.conflicts.own_merge.is_some();
        if is_own { conclude(hub, &work).await } else { Ok(()) }
    };
    match operations::run(hub, id, OperationKind::Update, concluding).await {
        // The next turn may have begun already, and then its end will do.
        Ok(()) | Err(Error::Unresolved { .. } | Error::AgentIsWorking) => {}
        // It shows as a merge that is still under way, and is told when the user lands.
        Err(error) => tracing::warn!("lane {id}'s merge isn't committed: {error}"),
    }
    changes::look_soon(hub, id);
}

/// Resolves one conflict, and returns those that are left. After the last, AgentHub's own merge is committed.
pub async fn choose_side(hub: &Hub, id: LaneId, request: ChooseSide) -> Result<Updated> {
    let choosing = async {
        let (work, _alone) = claim(hub, id).await?;
        let side =
            request.side.trim().parse().map_err(|UnknownName { value, choices }| Error::BadSide { value, choices })?;
        let (survey, capture) = changes::look_to_change(hub, &work).await?;
        super::hooks::refuse_changed_drivers(hub, &work, &survey).await?;
        let conflict = survey.conflicts.unresolved.iter().find(|conflict| conflict.path == request.path);
        let conflict = conflict.ok_or_else(|| Error::NoSuchConflict { path: request.path.clone() })?;
        refuse_unnameable(std::slice::from_ref(conflict))?;
        take_side(hub, &work, &survey, &capture, conflict, side).await?;

        let conflicts = changes::look(hub, &work).await?.conflicts.clone();
        if conflicts.unresolved.contains(conflict) {
            return Err(Error::MarkersLeft { path: request.path.clone() });
        }
        if conflicts.unresolved.is_empty() && conflicts.own_merge.is_some() {
            conclude(hub, &work).await?;
            changes::look_or_log(hub, &work).await;
        }
        Ok(Updated { conflicts: conflicts.paths() })
    };
    operations::run(hub, id, OperationKind::Update, choosing).await
}

/// One side of a conflict. Where both have renamed a file, the index has it merged already, with markers.
async fn version_in(
    work: &Work,
    commit: Option<&String>,
    path: &str,
    staged: &Option<Content>,
) -> Result<Option<Content>> {
    let (Some(commit), Some(staged)) = (commit, staged) else { return Ok(staged.clone()) };
    let committed = work.git.object_at(commit, path).await?;
    Ok(Some(Content { id: committed.unwrap_or(staged.id.clone()), mode: staged.mode.clone() }))
}

/// Conflicts are stored and chosen by name, which takes a name that is text.
pub fn refuse_unnameable(conflicts: &[Unmerged]) -> Result<()> {
    match conflicts.iter().find(|conflict| conflict.path.contains(char::REPLACEMENT_CHARACTER)) {
        Some(conflict) => Err(Error::ConflictNameIsNoText { path: conflict.path.clone() }),
        None => Ok(()),
    }
}

async fn take_side(
    hub: &Hub,
    work: &Work,
    survey: &Survey,
    capture: &Capture,
    conflict: &Unmerged,
    side: Side,
) -> Result<()> {
    let snapshot = &survey.snapshot;
    let path = PathBuf::from(&conflict.path);
    let mut transition = Transition::new(&work.workdir, snapshot.branch.clone())?;
    let mut index = transition.copy_of_index()?;
    index.git = work.workdir.repository().with_index(&index);
    let commits = match (&survey.conflicts.own_merge, &snapshot.parents[..]) {
        (Some(merge), _) => Some([&merge.ours, &merge.theirs]),
        (None, [ours, theirs]) => Some([ours, theirs]),
        _ => None,
    };
    let chosen = match side {
        _ if conflict.names_no_file() => None,
        Side::Lane => Some(version_in(work, commits.map(|[ours, _]| ours), &conflict.path, &conflict.ours).await?),
        Side::Base => {
            Some(version_in(work, commits.map(|[_, theirs]| theirs), &conflict.path, &conflict.theirs).await?)
        }
        Side::File => {
            index.take(std::slice::from_ref(&path)).await?;
            None
        }
    };
    if let Some(content) = chosen {
        let entry = [(path, content)];
        let tree = work.workdir.tree_with(&snapshot.tree, &entry).await?;
        let index_of_files = work.workdir.duplicate(&capture.index)?;
        transition.switch(&index_of_files, &snapshot.tree, &tree).await?;
        transition.find_outgoing().await?;
        checkpoints::back_up(hub, work, CheckpointKind::BeforeMerge, snapshot, &transition).await?;
        work.workdir.export(&conflict.blobs().collect::<Vec<_>>(), &[]).await?;
        index.set(&entry).await?;
    }
    transition.replace_index(&index)?;
    if let Some(mut record) = work.record_to_keep(&survey.conflicts) {
        for own in record.conflicts.iter_mut().filter(|own| own.sides.path == conflict.path) {
            own.is_chosen = true;
        }
        transition.set_git_file(RECORD, Some(record.json()));
    }
    transition.apply("AgentHub: update").await
}

/// Puts the files back as they were before the merge. What was resolved so far stays in a checkpoint.
pub async fn abandon_merge(hub: &Hub, id: LaneId) -> Result<()> {
    let abandoning = async {
        let (work, _alone) = claim(hub, id).await?;
        let (survey, Capture { snapshot, index, .. }) = changes::look_to_change(hub, &work).await?;
        let before = match (&survey.conflicts.own_merge, &snapshot.parents[..]) {
            (Some(merge), _) => &merge.ours,
            (None, [head, _]) => head,
            _ => return Ok(()),
        };
        let head = &snapshot.parents[0];
        let mut transition = Transition::new(&work.workdir, snapshot.branch.clone())?;
        super::keep_changed_filters_off(hub, &work, &survey, &mut transition).await?;
        transition.switch(&index, &snapshot.tree, before).await?;
        transition.find_outgoing().await?;
        checkpoints::back_up(hub, &work, CheckpointKind::BeforeRestore, &snapshot, &transition).await?;
        // Loading it anew also drops what the index knows of trees that only the lane's store has.
        index.load(before).await?;
        transition.replace_index(&index)?;
        transition.move_ref("HEAD", head, before);
        end_merge(&mut transition);
        changes::private::keeping_ignored_out(
            &work,
            &snapshot,
            before,
            &Default::default(),
            transition.apply("AgentHub: abandon"),
        )
        .await?;

        withdraw_requests_if_no_merge(hub, &work).await;
        process::uncancellable(changes::look_or_log(hub, &work)).await;
        Ok(())
    };
    operations::run(hub, id, OperationKind::Restore, abandoning).await
}
