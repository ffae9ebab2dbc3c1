//! Checkpoints of a lane's files, and going back to one.

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};

use super::look_soon;
use super::work::{Work, private_refs};
use crate::hub::db::{checkpoint, comment, evidence, lane, viewed};
use crate::hub::git::{Git, Index, Reach, Snapshot};
use crate::hub::{Hub, board, landing};
use crate::model::{Checkpoint, CheckpointId, CheckpointKind, Error, Event, LaneId, Result, Time};

const MAX_KEPT: usize = 100;
const MAX_BYTES: i64 = 500_000_000;
/// These stay whatever their size.
const ALWAYS_KEPT: usize = 6;

impl From<checkpoint::Model> for Checkpoint {
    fn from(row: checkpoint::Model) -> Self {
        Self {
            id: row.id,
            kind: row.kind,
            commit: row.commit_id,
            skipped: row.skipped as u32,
            created_at: row.created_at,
        }
    }
}

/// The newest first.
pub async fn list(hub: &Hub, id: LaneId) -> Result<Vec<Checkpoint>> {
    lane::active(&hub.db, id).await?;
    Ok(checkpoint::newest_first(id).all(&hub.db).await?.into_iter().map(Checkpoint::from).collect())
}

pub(super) async fn find(hub: &Hub, lane: LaneId, id: CheckpointId) -> Result<checkpoint::Model> {
    checkpoint::newest_first(lane)
        .filter(checkpoint::Column::Id.eq(id))
        .one(&hub.db)
        .await?
        .ok_or(Error::NoSuchCheckpoint)
}

/// At the start or the end of a turn. A lane outside git has none, and a failure never holds the agent up.
pub(in crate::hub) async fn mark_turn(hub: &Hub, id: LaneId, kind: CheckpointKind) {
    let Ok(work) = Work::of(hub, id).await else { return };
    let _in_order = hub.named_locks.hold(work.private_ref("")).await;
    let taken = async { store(hub, &work, kind, &work.workdir.snapshot(Reach::Capped).await?.0).await }.await;
    if let Err(error) = taken {
        tracing::warn!("lane {id} got no checkpoint: {error}");
    }
    look_soon(hub, id);
}

/// Before the lane's files are changed to `target`'s: saves them, with everything that the change would overwrite.
pub(in crate::hub) async fn back_up(
    hub: &Hub,
    work: &Work,
    kind: CheckpointKind,
    target: &str,
) -> Result<(Checkpoint, Snapshot, Index)> {
    let _in_order = hub.named_locks.hold(work.private_ref("")).await;
    let (mut snapshot, index) = work.workdir.snapshot(Reach::Capped).await?;
    work.workdir.widen(&mut snapshot, &index, target).await?;
    Ok((store(hub, work, kind, &snapshot).await?, snapshot, index))
}

/// A ref is named after its commit, and is made before its row and deleted after it: a listed checkpoint is always there.
async fn store(hub: &Hub, work: &Work, kind: CheckpointKind, snapshot: &Snapshot) -> Result<Checkpoint> {
    let mut kept = checkpoint::newest_first(work.row.id).all(&hub.db).await?;
    let is_new = kept.iter().all(|other| other.commit_id != snapshot.commit);
    work.git.set_ref(&work.private_ref(&snapshot.commit), &snapshot.commit).await?;
    let row = checkpoint::ActiveModel {
        lane_id: Set(work.row.id),
        kind: Set(kind),
        commit_id: Set(snapshot.commit.clone()),
        bytes: Set(if is_new { snapshot.bytes as i64 } else { 0 }),
        skipped: Set(snapshot.skipped.len() as i64),
        created_at: Set(Time::now()),
        ..Default::default()
    };
    let row = row.insert(&hub.db).await?;
    kept.insert(0, row.clone());
    // Only a turn makes room, so that a restore never drops the checkpoint that it is going to.
    while kind == CheckpointKind::TurnEnd
        && kept.len() > ALWAYS_KEPT
        && (kept.len() > MAX_KEPT || kept.iter().map(|one| one.bytes).sum::<i64>() > MAX_BYTES)
        && let Some(oldest) = kept.pop()
    {
        checkpoint::Entity::delete_by_id(oldest.id).exec(&hub.db).await?;
        if kept.iter().all(|other| other.commit_id != oldest.commit_id) {
            work.git.delete_ref(&work.private_ref(&oldest.commit_id)).await?;
        }
    }
    board::announce(hub, Event::WorkChanged(work.row.id));
    Ok(row.into())
}

/// Makes the lane's files the checkpoint's. Its commits and its index are left alone, unless these files would then
/// revert work that came from the base later. Returns the checkpoint that undoes this.
pub async fn restore(hub: &Hub, lane: LaneId, id: CheckpointId) -> Result<Checkpoint> {
    let (work, _alone) = landing::claim(hub, lane).await?;
    let target = find(hub, lane, id).await?.commit_id;
    let (undo, snapshot, index) = back_up(hub, &work, CheckpointKind::BeforeRestore, &target).await?;
    index.switch_files(&snapshot.tree, &target).await?;
    // Committed as the result of a merge that began later, these files would revert all that it brought in.
    if let Some(merging) = work.workdir.merge_head()
        && !work.git.is_ancestor(&merging, &target).await?
    {
        work.git.reset_index().await?;
    }
    if let Some((base, head)) = work.base(hub, &target).await?.zip(snapshot.parents.first())
        && work.git.next_on_mainline(&base.tip, &target).await? != work.git.next_on_mainline(&base.tip, head).await?
        && let Some(then) = work.git.commit(&format!("{target}^")).await?
    {
        // Its commits outlast the checkpoint that leads back to them.
        work.git.set_ref(&work.private_ref(format!("left-{head}")), head).await?;
        work.git.move_ref("HEAD", head, &then).await?;
        work.git.reset_index().await?;
    }
    look_soon(hub, lane);
    Ok(undo)
}

/// For a lane that is gone for good, with what was noted about its files.
pub(in crate::hub) async fn discard_all(hub: &Hub, row: &lane::Model) -> Result<()> {
    checkpoint::Entity::delete_many().filter(checkpoint::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    evidence::Entity::delete_many().filter(evidence::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    comment::Entity::delete_many().filter(comment::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    viewed::Entity::delete_many().filter(viewed::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    // The repository may be gone, or never have been one.
    let _ = Git::at(&row.repo).delete_refs_under(&private_refs(row)).await;
    Ok(())
}
