//! Going back to a checkpoint.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::slice::from_ref;

use super::checkpoints::{self, Details, Folder};
use super::conflicts::{OwnMerge, RECORD};
use super::survey::{Survey, look_to_change};
use super::work::Work;
use super::{look, private};
use crate::hub::db::{checkpoint, landing as landings};
use crate::hub::git::files::{files_under, has_file};
use crate::hub::git::{Capture, Difference, Transition, Unmerged, covering};
use crate::hub::home::text;
use crate::hub::{Hub, landing, operations, process};
use crate::model::{
    CheckpointId, CheckpointKind, Error, LaneId, LaneKind, OperationKind, OperationStep, Restore, Restored, Result,
};

/// A checkpoint, as a restore needs it.
struct Target {
    commit: String,
    parents: Vec<String>,
    details: Details,
    /// Where its exact copies are, and their paths.
    copies: PathBuf,
    copied: Vec<PathBuf>,
}

impl Target {
    async fn load(hub: &Hub, work: &Work, id: CheckpointId, now: &Survey) -> Result<Self> {
        let row = checkpoints::find(hub, work.row.id, id).await?;
        let parents = work.git.parents_of(&row.commit_id).await?;
        let folder = row.folder.as_deref().map(|name| Folder::of(work, name));
        let details = match (&folder, &parents[..]) {
            (Some(folder), _) => folder.details()?,
            // One without a folder has only its files, so all that conflicted in its merge is taken for unresolved.
            (None, [ours, theirs]) => {
                let git = work.git.clone().without_merge_drivers(&*work.drivers(hub).await?);
                Details {
                    branch: now.snapshot.branch.clone(),
                    staged: Some(row.commit_id.clone()),
                    unmerged: git.merge(ours, theirs).await?.conflicts,
                    ..Details::default()
                }
            }
            (None, _) => Details { branch: now.snapshot.branch.clone(), ..Details::default() },
        };
        let copies = folder.map(|folder| folder.copies());
        let copied = copies.as_deref().map(files_under).unwrap_or_default();
        Ok(Self { commit: row.commit_id, parents, details, copies: copies.unwrap_or_default(), copied })
    }

    fn is_in_merge(&self) -> bool {
        self.parents.len() > 1 || !self.details.unmerged.is_empty() || self.details.own_merge.is_some()
    }

    /// The paths that it knows nothing about, which stay as they are: those that a restore would
    /// otherwise change, and then the names of all that the user is told of.
    async fn unknown_paths(&self, work: &Work, now: &Survey) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let known: HashSet<_> =
            self.copied.iter().map(PathBuf::as_path).chain(self.details.absent.iter().map(Path::new)).collect();
        let mut kept = Vec::new();
        let mut written = HashSet::new();
        for difference in work.git.differences(&now.snapshot.tree, &self.commit).await? {
            let was_ignored = difference.new.is_none() && covering(&self.details.ignored, &difference.path).is_some();
            let was_skipped = covering(&self.details.skipped, &difference.path).is_some();
            if (was_ignored || was_skipped || difference.is_of_submodule())
                && !known.contains(difference.path.as_path())
            {
                kept.push(difference.path);
            } else {
                written.insert(difference.path);
            }
        }
        let is_untouched = |path: &&String| !known.contains(Path::new(path)) && !written.contains(Path::new(path));
        let too_large_now = now.snapshot.skipped.iter().filter(is_untouched).cloned();
        let named: BTreeSet<_> = kept.iter().map(|path| text(path)).chain(too_large_now).collect();
        Ok((kept, named.into_iter().collect()))
    }
}

fn is_in_merge(now: &Survey) -> bool {
    now.snapshot.merge_head().is_some() || now.snapshot.has_unmerged || now.conflicts.own_merge.is_some()
}

/// In a `repo` lane the commits are the user's own, and a restore would undo their files.
fn has_moved_on(work: &Work, now: &Survey, head_then: Option<&String>, branch_then: &Option<String>) -> bool {
    let has_other_commits = work.row.kind == LaneKind::Repo && head_then != now.snapshot.head();
    has_other_commits || *branch_then != now.snapshot.branch
}

/// The checkpoints that can be restored only with `confirm`.
pub async fn moved_on(hub: &Hub, lane: LaneId) -> Result<HashSet<CheckpointId>> {
    let work = Work::of(hub, lane).await?;
    let now = look(hub, &work).await?;
    let rows = checkpoint::newest_first(lane).all(&hub.db).await?;
    let commits: Vec<_> = rows.iter().map(|row| row.commit_id.clone()).collect();
    let parents = work.git.log(&["--no-walk"], "%H %P", &commits, &[]).await?;
    let mut moved_on = HashSet::new();
    for row in rows {
        let line = parents.iter().find(|line| line.starts_with(&row.commit_id));
        let head = line.and_then(|line| line.split_whitespace().nth(1)).map(String::from);
        let branch = match &row.folder {
            Some(name) => Folder::of(&work, name).details()?.branch,
            None => now.snapshot.branch.clone(),
        };
        moved_on.extend(has_moved_on(&work, &now, head.as_ref(), &branch).then_some(row.id));
    }
    Ok(moved_on)
}

pub async fn files_changed_by(hub: &Hub, lane: LaneId, id: CheckpointId) -> Result<Vec<String>> {
    let work = Work::of(hub, lane).await?;
    let target = checkpoints::find(hub, lane, id).await?.commit_id;
    let differences = work.git.differences(&look(hub, &work).await?.snapshot.tree, &target).await?;
    Ok(differences.iter().map(|difference| text(&difference.path)).collect())
}

/// Makes the lane's files the checkpoint's. Its commits and its index are left alone, unless a merge is involved or
/// these files would then revert work that came from the base later.
pub async fn restore(hub: &Hub, lane: LaneId, id: CheckpointId, request: Restore) -> Result<Restored> {
    let restoring = async {
        let (work, _alone) = landing::claim(hub, lane).await?;
        let (now, capture) = look_to_change(hub, &work).await?;
        let target = Target::load(hub, &work, id, &now).await?;
        if has_moved_on(&work, &now, target.parents.first(), &target.details.branch) && !request.confirm {
            return Err(Error::CheckoutMovedOn);
        }
        operations::step(OperationStep::Files);
        let (kept, left) = target.unknown_paths(&work, &now).await?;
        let mut transition = Transition::new(&work.workdir, now.snapshot.branch.clone())?;
        landing::keep_changed_filters_off(hub, &work, &now, &mut transition).await?;
        prepare_files(&work, &mut transition, &capture, &target, &kept).await?;
        let undo = checkpoints::back_up(hub, &work, CheckpointKind::BeforeRestore, &now.snapshot, &transition).await?;
        prepare_history(hub, &work, &mut transition, &now, &target).await?;

        let applying = transition.apply("AgentHub: restore");
        private::keeping_ignored_out(&work, &now.snapshot, &target.commit, &target.details.ignored, applying).await?;
        landing::withdraw_requests_if_no_merge(hub, &work).await;
        process::uncancellable(super::look_or_log(hub, &work)).await;
        Ok(Restored { undo, left })
    };
    operations::run(hub, lane, OperationKind::Restore, restoring).await
}

async fn prepare_files(
    work: &Work,
    transition: &mut Transition,
    now: &Capture,
    target: &Target,
    kept: &[PathBuf],
) -> Result<()> {
    // git isn't asked for the files that there are copies of. It may no longer have what their filters need.
    let without_copies: Vec<_> = target.copied.iter().map(|path| (path.clone(), None)).collect();
    let tree = work.workdir.tree_with(&target.commit, &without_copies).await?;
    let differences = transition.switch(&now.index, &now.snapshot.tree, &tree).await?;
    let written = differences.into_iter().filter(Difference::has_new_file).map(|difference| difference.path);
    transition.insist_on(&now.index, written.collect()).await?;
    transition.leave(&kept.iter().map(PathBuf::as_path).collect())?;
    transition.copy_in(&target.copies, &target.copied)?;
    for path in target.details.absent.iter().map(Path::new).filter(|path| has_file(&work.workdir.top, path)) {
        transition.delete(path);
    }
    transition.find_outgoing().await
}

/// Whether the lane has another part of the base than it had at the checkpoint, or is at another point of a merge.
async fn moves_branch(hub: &Hub, work: &Work, now: &Survey, target: &Target) -> Result<bool> {
    let Some(base) = now.base.as_ref().filter(|_| target.parents.first() != now.snapshot.head()) else {
        return Ok(false);
    };
    // A branch that has only been renamed, or made from the old one, goes back like that one. Any other is left alone.
    let head_then = target.parents.first().map_or("", String::as_str);
    if target.details.branch != now.snapshot.branch && !work.git.is_ancestor(head_then, &now.snapshot.commit).await? {
        return Ok(false);
    }
    if target.is_in_merge() || is_in_merge(now) {
        return Ok(true);
    }
    let then = work.stand(hub, base.branch.clone(), &target.commit).await?;
    // A landing by merge puts the lane's own commits in the base, but brings nothing of the base's into the lane.
    let landed = landings::done(work.row.id).all(&hub.db).await?;
    let is_landed = |fork: &String| landed.iter().any(|landed| landed.lane_after == *fork);
    if !is_landed(&base.fork) && !is_landed(&then.fork) {
        return Ok(then.fork != base.fork);
    }
    let lacking =
        async |commit: &String| work.git.log(&["--first-parent"], "%H", from_ref(base.tip()), from_ref(commit)).await;
    Ok(lacking(&target.commit).await? != lacking(&now.snapshot.commit).await?)
}

/// Brings back the branch, the index and the state of a merge, as far as the files need them.
async fn prepare_history(
    hub: &Hub,
    work: &Work,
    transition: &mut Transition,
    now: &Survey,
    target: &Target,
) -> Result<()> {
    let Details { own_merge, staged, unmerged, .. } = &target.details;
    let moves_branch = moves_branch(hub, work, now, target).await?;
    let Some((head, head_then)) = now.snapshot.head().zip(target.parents.first()) else { return Ok(()) };
    if !moves_branch && !is_in_merge(now) && !target.is_in_merge() {
        return Ok(());
    }
    let is_back = moves_branch || head == head_then;
    let staged = if is_back { staged.as_ref().unwrap_or(head_then) } else { head };

    let mut needed = [target.parents.clone(), vec![staged.clone()]].concat();
    needed.extend(unmerged.iter().flat_map(Unmerged::blobs));
    work.workdir.export(&needed, from_ref(head)).await?;
    let index = work.workdir.copy_of_index()?;
    index.load(staged).await?;
    index.set_unmerged(unmerged).await?;
    transition.replace_index(&index)?;

    let merging = target.parents.get(1).filter(|_| is_back);
    landing::set_merge_files(transition, work, merging, own_merge.as_ref());
    transition.set_git_file(RECORD, own_merge.as_ref().filter(|_| is_back).map(OwnMerge::json));
    if moves_branch {
        // Its commits outlast the checkpoint that leads back to them.
        work.workdir.repository().set_ref(&work.private_ref(format!("left-{head}")), head).await?;
        transition.move_ref("HEAD", head, head_then);
    } else {
        transition.keep_head_at(head);
    }
    Ok(())
}
