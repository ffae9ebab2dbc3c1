//! The trash. A removed worktree waits here with its git metadata until the user restores it or empties the trash.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, ColumnTrait, QueryFilter, QueryOrder, Set};
use walkdir::WalkDir;

use super::directories::{delete_directory, move_directory};
use crate::hub::changes::checkpoints;
use crate::hub::db::lane::{self, State};
use crate::hub::git::{self, Git, SetAside};
use crate::hub::home::{AtPath, text};
use crate::hub::{Hub, blocking, board};
use crate::model::{Error, Event, Lane, LaneId, LaneKind, Result, TrashEntry};

/// What is still AgentHub's of a lane's worktree. The user may have removed it, moved it, or put something else there.
pub(super) struct Parts {
    pub files: Option<PathBuf>,
    metadata: Option<PathBuf>,
}

impl Parts {
    pub fn of(row: &lane::Model) -> Self {
        let git_dir = row.git_dir.as_ref().filter(|_| row.kind == LaneKind::Worktree).map(PathBuf::from);
        let cwd = PathBuf::from(&row.cwd);
        let files = git_dir.as_ref().filter(|git_dir| git::is_linked_to(&cwd, git_dir)).map(|_| cwd.clone());
        Self { files, metadata: git_dir.filter(|git_dir| git::recorded_location(git_dir).as_ref() == Some(&cwd)) }
    }
}

/// One lane's place in the trash.
struct Bin {
    root: PathBuf,
    files: PathBuf,
    metadata: PathBuf,
    /// The commits and staged files that only the trashed metadata points to, safe from `git gc`.
    set_aside: SetAside,
}

impl Bin {
    fn of(hub: &Hub, row: &lane::Model) -> Self {
        // The time tells apart the lanes of two databases that share a repository or a trash.
        let root = hub.home.trash().join(format!("{}-{}-{}", row.id, row.slug, row.created_at.0));
        let refs = format!("refs/agenthub/trash/{}-{}/", row.id, row.created_at.0);
        let set_aside = SetAside { objects: root.join("objects"), refs };
        Self { files: root.join("files"), metadata: root.join("git"), root, set_aside }
    }

    /// Where the entry is while it is deleted, so that one which only partly went is never restored.
    fn remains(&self) -> PathBuf {
        self.root.with_extension("deleting")
    }

    async fn fill(&self, row: &lane::Model) -> Result<()> {
        let parts = Parts::of(row);
        if let Some(metadata) = &parts.metadata {
            self.set_aside.fill(metadata, parts.files.as_deref()).await?;
        }
        for (from, to) in [(parts.files, &self.files), (parts.metadata, &self.metadata)] {
            if let Some(from) = from {
                move_directory(&from, to).await?;
            }
        }
        Ok(())
    }

    /// Moves back whatever is here, and so can be repeated after an interruption.
    async fn unload(&self, row: &lane::Model) -> Result<()> {
        let places = [(&self.metadata, row.git_dir.as_deref().unwrap_or_default()), (&self.files, &row.cwd)];
        let moves: Vec<_> = places.into_iter().filter(|(from, _)| from.exists()).collect();
        if let Some((_, taken)) = moves.iter().find(|(_, to)| Path::new(to).symlink_metadata().is_ok()) {
            return Err(Error::RestoreBlocked { path: (*taken).into() });
        }
        for (from, to) in moves {
            move_directory(from, Path::new(to)).await?;
        }
        Ok(())
    }

    async fn give_back(&self, row: &lane::Model) -> Result<()> {
        let Some(git_dir) = &row.git_dir else { return self.unload(row).await };
        self.set_aside.give_back(git_dir.as_ref()).await?;
        self.unload(row).await?;
        match self.set_aside.head(&row.repo).await? {
            Some(head) => return_to(&Git::at(git_dir), &head).await,
            None => Ok(()),
        }
    }

    async fn discard(self, row: &lane::Model) -> Result<()> {
        let remains = self.remains();
        if self.root.exists() {
            fs::rename(&self.root, &remains).at(&self.root)?;
        }
        blocking(move || delete_directory(&remains)).await??;
        // The repository may be gone.
        let _ = self.set_aside.delete_refs(&row.repo).await;
        Ok(())
    }
}

/// Finishes the removal of a worktree lane, and says where its files went. If that fails, the lane stays.
pub(super) async fn put(hub: &Hub, row: &lane::Model) -> Result<Option<PathBuf>> {
    let bin = Bin::of(hub, row);
    if let Err(error) = bin.fill(row).await {
        if bin.unload(row).await.is_ok() {
            let _ = bin.discard(row).await;
        }
        lane::set_state(&hub.db, row.id, State::Active).await?;
        return Err(error);
    }
    let kept = bin.root.exists().then_some(bin.root);
    lane::set_state(&hub.db, row.id, if kept.is_some() { State::Trashed } else { State::Removed }).await?;
    board::announce(hub, Event::TrashChanged);
    Ok(kept)
}

/// Newest first.
pub async fn list(hub: &Hub) -> Result<Vec<TrashEntry>> {
    let rows = lane::in_state(State::Trashed).order_by_desc(lane::Column::RemovedAt).all(&hub.db).await?;
    let mut entries = Vec::new();
    for row in rows {
        entries.push(entry(hub, row).await?);
    }
    Ok(entries)
}

async fn entry(hub: &Hub, row: lane::Model) -> Result<TrashEntry> {
    let bin = Bin::of(hub, &row);
    // If the repository is gone, so are its commits.
    let commits = bin.set_aside.unshared_commits(&row.repo).await.unwrap_or_default();
    let root = if bin.root.exists() { bin.root } else { bin.remains() };
    Ok(TrashEntry {
        lane_id: row.id,
        title: row.title,
        tool: row.tool,
        repo: row.repo,
        branch: row.branch,
        path: text(&root),
        bytes: blocking(move || bytes_on_disk(&root)).await?,
        commits,
        removed_at: row.removed_at.unwrap_or(row.created_at),
    })
}

fn bytes_on_disk(directory: &Path) -> u64 {
    WalkDir::new(directory).into_iter().flatten().flat_map(|file| file.metadata()).map(|file| file.blocks() * 512).sum()
}

async fn trashed(hub: &Hub, id: LaneId) -> Result<lane::Model> {
    lane::in_state(State::Trashed).filter(lane::Column::Id.eq(id)).one(&hub.db).await?.ok_or(Error::NotInTrash { id })
}

/// Brings a lane back as it was, with its index and its ignored files.
pub async fn restore(hub: &Hub, id: LaneId) -> Result<Lane> {
    let _lane = hub.lane_locks.hold(id).await;
    let row = trashed(hub, id).await?;
    let _repo = hub.named_locks.hold(row.repo.clone()).await;
    Git::at(&row.repo).checkout().await?;
    if lane::in_state(State::Active).filter(lane::Column::Cwd.eq(&row.cwd)).one(&hub.db).await?.is_some() {
        return Err(Error::RestoreBlocked { path: row.cwd });
    }
    let bin = Bin::of(hub, &row);
    if !bin.root.exists() {
        return Err(Error::PartlyDeleted);
    }
    // If a kill cuts this off, the next start puts all of the lane back in the trash.
    let mark = |state| lane::ActiveModel { state: Set(state), ..lane::change(id) }.update(&hub.db);
    mark(State::Removing).await?;
    if let Err(error) = bin.give_back(&row).await {
        mark(State::Trashed).await?;
        return Err(error);
    }
    lane::set_state(&hub.db, id, State::Active).await?;
    let lane = board::publish(hub, id).await?;
    bin.discard(&row).await?;
    board::announce(hub, Event::TrashChanged);
    Ok(lane)
}

/// Puts HEAD on the commit that the files and index belong to. If the branch has moved on, or is checked out
/// elsewhere, the lane leaves it alone and detaches.
async fn return_to(git: &Git, head: &str) -> Result<()> {
    let Some(branch) = git.current_branch().await? else { return Ok(()) };
    let on_branch = match git.branch_tip(&branch).await? {
        Some(tip) => tip == head && git.worktrees_on(&branch).await?.len() == 1,
        None => git.create_branch(&branch, head).await.is_ok(),
    };
    if on_branch { Ok(()) } else { git.detach_head(head).await }
}

/// Deletes one lane's entry for good.
pub async fn delete(hub: &Hub, id: LaneId) -> Result<()> {
    let _lane = hub.lane_locks.hold(id).await;
    let row = trashed(hub, id).await?;
    Bin::of(hub, &row).discard(&row).await?;
    checkpoints::discard_all(hub, &row).await?;
    lane::set_state(&hub.db, id, State::Removed).await?;
    board::announce(hub, Event::TrashChanged);
    Ok(())
}

/// Deletes every entry, and says how many there were.
pub async fn empty(hub: &Hub) -> Result<u64> {
    let rows = lane::in_state(State::Trashed).all(&hub.db).await?;
    // One entry that won't go doesn't keep the others.
    let mut outcome = Ok(rows.len() as u64);
    for row in &rows {
        outcome = delete(hub, row.id).await.and(outcome);
    }
    outcome
}
