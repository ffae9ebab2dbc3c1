//! Checkpoints of a lane's files. Each is a snapshot that the lane's store keeps, and a folder for what a commit can't
//! hold: the state of a merge, and exact copies of the files that git wouldn't give back byte for byte.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};
use serde::{Deserialize, Serialize};

use super::conflicts::OwnMerge;
use super::look_soon;
use super::work::{Work, private_refs, store_of};
use crate::hub::db::{checkpoint, comment, dropped_gate, evidence, lane, viewed};
use crate::hub::git::files::{copy_file, has_file};
use crate::hub::git::{Difference, Git, Snapshot, Transition, Unmerged};
use crate::hub::home::{AtPath, create_private_dir, text, write_private};
use crate::hub::{Hub, access, blocking, board, lanes, process};
use crate::model::{Checkpoint, CheckpointId, CheckpointKind, Error, Event, LaneId, Result, Time};

const MAX_KEPT: usize = 100;
const MAX_BYTES: i64 = 500_000_000;
/// These stay whatever their size.
const ALWAYS_KEPT: usize = 6;
/// The modes that git gives a file, under the two common umasks.
const PLAIN_MODES: [u32; 4] = [0o644, 0o755, 0o664, 0o775];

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

/// What a checkpoint knows besides its files.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    pub branch: Option<String>,
    /// Files and directories that were there, and that it doesn't hold because they were ignored or private.
    pub ignored: BTreeSet<String>,
    /// Those that were too large.
    pub skipped: BTreeSet<String>,
    /// Paths that had no file, and that the change after it gave one.
    pub absent: Vec<String>,
    pub own_merge: Option<OwnMerge>,
    /// The index, as a tree and the paths in conflict. It is kept only where a restore may have to bring it back.
    pub staged: Option<String>,
    pub unmerged: Vec<Unmerged>,
}

/// A checkpoint's folder in the lane's store.
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn of(work: &Work, name: &str) -> Self {
        Self(work.workdir.store.root().join("checkpoints").join(name))
    }

    pub fn copies(&self) -> PathBuf {
        self.0.join("files")
    }

    pub fn details(&self) -> Result<Details> {
        let file = self.0.join("details.json");
        serde_json::from_slice(&fs::read(&file).at(file)?).map_err(Error::internal)
    }

    /// Returns the size of the copies. Blocks.
    fn fill(&self, details: &Details, top: &Path, copied: &BTreeSet<PathBuf>) -> Result<u64> {
        create_private_dir(&self.0)?;
        let mut bytes = 0;
        for path in copied.iter().filter(|path| has_file(top, path)) {
            let copy = self.copies().join(path);
            copy_file(&top.join(path), &copy).at(top.join(path))?;
            bytes += copy.symlink_metadata().at(&copy)?.len();
        }
        write_private(&self.0.join("details.json"), &serde_json::to_vec(details).map_err(Error::internal)?)?;
        Ok(bytes)
    }
}

/// The newest first.
pub async fn list(hub: &Hub, id: LaneId) -> Result<Vec<Checkpoint>> {
    lane::active(&hub.db, id).await?;
    Ok(checkpoint::newest_first(id).all(&hub.db).await?.into_iter().map(Checkpoint::from).collect())
}

pub(super) async fn find(hub: &Hub, lane: LaneId, id: CheckpointId) -> Result<checkpoint::Model> {
    let found = checkpoint::newest_first(lane).filter(checkpoint::Column::Id.eq(id)).one(&hub.db).await?;
    found.ok_or(Error::NoSuchCheckpoint)
}

/// At the start or the end of a turn. A lane outside git has none, and a failure never holds the agent up.
pub(in crate::hub) async fn mark_turn(hub: &Hub, id: LaneId, kind: CheckpointKind) {
    let Ok(work) = Work::of(hub, id).await else { return };
    let _in_order = hub.named_locks.hold(work.private_ref("")).await;
    let taking = async {
        let snapshot = match hub.surveys.last(id).filter(|_| hub.surveys.is_paused(id)) {
            Some(before_the_loan) => before_the_loan.snapshot.clone(),
            None => work.capture(hub).await?.snapshot,
        };
        store(hub, &work, kind, &snapshot, None).await?;
        // Only a turn makes room, so that a restore never drops the checkpoint that it is going to.
        if kind == CheckpointKind::TurnEnd { make_room(hub, &work).await } else { Ok(()) }
    };
    if let Err(error) = taking.await {
        tracing::warn!("lane {id} got no checkpoint: {error}");
    }
    look_soon(hub, id);
}

/// Saves the lane as it is, with an exact copy of every file that the transition is about to replace or delete.
pub(in crate::hub) async fn back_up(
    hub: &Hub,
    work: &Work,
    kind: CheckpointKind,
    snapshot: &Snapshot,
    before: &Transition,
) -> Result<Checkpoint> {
    let _in_order = process::unless_cancelled(hub.named_locks.hold(work.private_ref(""))).await?;
    store(hub, work, kind, snapshot, Some(before)).await
}

async fn details_of(work: &Work, snapshot: &Snapshot, before: Option<&Transition>) -> Result<Details> {
    let conflicts = work.conflicts(snapshot).await?;
    let top = &work.workdir.top;
    let ignored = snapshot.ignored.iter().flat_map(|path| path.strip_prefix(top)).map(text);
    let plain = |path: String| path.trim_end_matches('/').to_owned();
    let new_paths = before.into_iter().flat_map(Transition::incoming).filter(|path| !has_file(top, path));
    let mut details = Details {
        branch: snapshot.branch.clone(),
        ignored: ignored.chain(snapshot.private.iter().cloned()).map(plain).collect(),
        skipped: snapshot.skipped.iter().cloned().map(plain).collect(),
        absent: new_paths.map(text).collect(),
        own_merge: work.record_to_keep(&conflicts),
        ..Details::default()
    };
    if before.is_some() || snapshot.has_unmerged || snapshot.merge_head().is_some() {
        let (unmerged, staged) = work.workdir.copy_of_index()?.split_off_conflicts().await?;
        details.unmerged = unmerged;
        details.staged = Some(work.git.private_commit(&staged, &snapshot.parents).await?);
    }
    Ok(details)
}

/// The uncommitted files that a filter or a change of line ends has altered, or that have a mode which git can't store.
async fn inexact_files(hub: &Hub, work: &Work, snapshot: &Snapshot) -> Result<BTreeSet<PathBuf>> {
    let pending = work.git.differences(&work.head_or_nothing(snapshot.head()).await?, &snapshot.tree).await?;
    let blob = |Difference { path, new, .. }| Some((path, new.filter(|content| content.mode.starts_with("100"))?.id));
    let blobs: HashMap<_, _> = pending.into_iter().filter_map(blob).collect();
    // A snapshot doesn't run such a filter, and a restore would run its other half.
    if work.drivers(hub).await?.has_filters_in(&work.workdir.top) {
        return Ok(blobs.into_keys().collect());
    }
    let sizes = work.git.blob_sizes(&blobs.values().map(String::as_str).collect::<Vec<_>>()).await?;
    let is_inexact = |(path, size): &(&PathBuf, u64)| {
        let file = work.workdir.top.join(path).symlink_metadata();
        file.is_ok_and(|file| file.len() != *size || !PLAIN_MODES.contains(&(file.mode() & 0o7777)))
    };
    Ok(blobs.keys().zip(sizes).filter(is_inexact).map(|(path, _)| path.clone()).collect())
}

/// Has the store keep a snapshot under a name. A private ref of that name keeps the commit of the base that it builds
/// on, and everything since is in the store, so no rebase or `git gc` can take anything from it.
pub(super) async fn keep(hub: &Hub, work: &Work, name: &str, snapshot: &str, more: Vec<String>) -> Result<()> {
    if more.is_empty() && work.workdir.store.keeps(name) {
        return Ok(());
    }
    let known = hub.surveys.last(work.row.id).and_then(|survey| Some(survey.base.as_ref()?.fork.clone()));
    let mut anchors = work.workdir.repository().existing(&[work.private_ref(name)]).await?;
    // The upgrade finds refs that name the snapshot itself.
    anchors.retain(|anchor| anchor != snapshot);
    if anchors.is_empty() {
        let from_base: Vec<_> = known.into_iter().chain(work.row.base_commit.clone()).collect();
        anchors = work.git.merge_bases(snapshot, &work.git.existing(&from_base).await?).await?;
    }
    let anchor = match anchors.into_iter().next() {
        None => work.git.parents_of(snapshot).await?.into_iter().next(),
        found => found,
    };
    work.workdir.keep(name, &[vec![snapshot.to_owned()], more].concat(), anchor.as_ref()).await?;
    match &anchor {
        Some(anchor) => work.workdir.repository().set_ref(&work.private_ref(name), anchor).await,
        None => work.workdir.repository().delete_ref(&work.private_ref(name)).await,
    }
}

pub(super) async fn release(work: &Work, name: &str) -> Result<()> {
    work.workdir.store.release(name)?;
    work.workdir.repository().delete_ref(&work.private_ref(name)).await
}

/// The row is stored last, and deleted first, so a listed checkpoint is always whole.
async fn store(
    hub: &Hub,
    work: &Work,
    kind: CheckpointKind,
    snapshot: &Snapshot,
    before: Option<&Transition>,
) -> Result<Checkpoint> {
    let details = details_of(work, snapshot, before).await?;
    let mut copied = inexact_files(hub, work, snapshot).await?;
    copied.extend(before.into_iter().flat_map(Transition::outgoing).map(PathBuf::from));

    let own_conflicts = details.own_merge.iter().flat_map(|merge| &merge.conflicts).map(|conflict| &conflict.sides);
    let sides = details.unmerged.iter().chain(own_conflicts).flat_map(Unmerged::blobs);
    let kept_before = work.workdir.store.bytes_kept(&snapshot.commit);
    keep(hub, work, &snapshot.commit, &snapshot.commit, sides.chain(details.staged.clone()).collect()).await?;
    let packed = work.workdir.store.bytes_kept(&snapshot.commit).saturating_sub(kept_before);

    let name = access::new_secret()[..16].to_owned();
    let folder = Folder::of(work, &name);
    let top = work.workdir.top.clone();
    let copied_bytes = blocking(move || folder.fill(&details, &top, &copied)).await??;
    let row = checkpoint::ActiveModel {
        lane_id: Set(work.row.id),
        kind: Set(kind),
        commit_id: Set(snapshot.commit.clone()),
        folder: Set(Some(name)),
        bytes: Set((packed + copied_bytes) as i64),
        skipped: Set(snapshot.skipped.len() as i64),
        created_at: Set(Time::now()),
        ..Default::default()
    };
    let row = row.insert(&hub.db).await?;
    board::announce(hub, Event::WorkChanged(work.row.id));
    Ok(row.into())
}

async fn make_room(hub: &Hub, work: &Work) -> Result<()> {
    let mut kept = checkpoint::newest_first(work.row.id).all(&hub.db).await?;
    while kept.len() > ALWAYS_KEPT
        && (kept.len() > MAX_KEPT || kept.iter().map(|one| one.bytes).sum::<i64>() > MAX_BYTES)
        && let Some(oldest) = kept.pop()
    {
        checkpoint::Entity::delete_by_id(oldest.id).exec(&hub.db).await?;
        if let Some(name) = &oldest.folder {
            let folder = Folder::of(work, name);
            blocking(move || lanes::delete_directory(&folder.0)).await??;
        }
        if kept.iter().all(|other| other.commit_id != oldest.commit_id) {
            release(work, &oldest.commit_id).await?;
        }
        board::announce(hub, Event::WorkChanged(work.row.id));
    }
    Ok(())
}

/// For a lane that is gone for good, with what was noted about its files.
pub(in crate::hub) async fn discard_all(hub: &Hub, row: &lane::Model) -> Result<()> {
    let _in_order = hub.named_locks.hold(private_refs(row)).await;
    checkpoint::Entity::delete_many().filter(checkpoint::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    evidence::Entity::delete_many().filter(evidence::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    comment::Entity::delete_many().filter(comment::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    dropped_gate::Entity::delete_many().filter(dropped_gate::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    viewed::Entity::delete_many().filter(viewed::Column::LaneId.eq(row.id)).exec(&hub.db).await?;
    // The repository may be gone, or never have been one.
    let _ = Git::at(&row.repo).delete_refs_under(&private_refs(row)).await;
    let store = store_of(hub, row);
    if let Err(error) = blocking(move || lanes::delete_directory(store.root())).await? {
        tracing::warn!("lane {}'s store stays: {error}", row.id);
    }
    Ok(())
}
