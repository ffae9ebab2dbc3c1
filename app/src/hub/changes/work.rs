//! A lane's checkout, with its store and its private refs.

use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, Set};

use crate::hub::db::lane;
use crate::hub::git::{self, Git, Store, Workdir};
use crate::hub::home::text;
use crate::hub::{Hub, board, lanes};
use crate::model::{Error, LaneId, LaneKind, Result};

pub struct Work {
    pub row: lane::Model,
    pub workdir: Workdir,
    /// Writes to the lane's store. Refs are changed through [`Workdir::repository`].
    pub git: Git,
}

impl Work {
    pub async fn of(hub: &Hub, id: LaneId) -> Result<Self> {
        let mut row = lane::active(&hub.db, id).await?;
        lanes::require_directory(&row)?;
        if row.kind == LaneKind::Worktree && row.git_dir.as_ref().is_some_and(|git_dir| !Path::new(git_dir).exists()) {
            row = follow_repository(hub, row).await?;
        }
        let not_in_git = || Error::NotInGit { path: row.cwd.clone() };
        let top = match row.kind {
            LaneKind::Worktree => PathBuf::from(&row.cwd),
            LaneKind::Repo => {
                Path::new(&row.cwd).ancestors().find(|top| top.join(".git").exists()).ok_or_else(not_in_git)?.into()
            }
        };
        let git_dir = row.git_dir.as_ref().map_or_else(|| top.join(".git"), PathBuf::from);
        if !git_dir.join("HEAD").exists() {
            return Err(not_in_git());
        }
        Self::at(hub, row, top, git_dir)
    }

    pub(super) fn at(hub: &Hub, row: lane::Model, top: PathBuf, git_dir: PathBuf) -> Result<Self> {
        let store = store_of(hub, &row).create()?;
        let workdir = Workdir { top, git_dir, scratch: hub.home.scratch(), journal: hub.home.journal(), store };
        Ok(Self { git: workdir.git(), workdir, row })
    }

    pub fn private_ref(&self, name: impl std::fmt::Display) -> String {
        format!("{}{name}", private_refs(&self.row))
    }
}

/// After a repository has moved, `git worktree repair` links it and its worktrees again. The lane takes that link only
/// if it goes both ways, and the repository has the commit that the lane began at.
async fn follow_repository(hub: &Hub, row: lane::Model) -> Result<lane::Model> {
    let gone = || Error::RepositoryGone { path: row.repo.clone() };
    let top = Path::new(&row.cwd);
    let git_dir = git::linked_git_dir(top).filter(|git_dir| git::recorded_location(git_dir).as_deref() == Some(top));
    let git = Git::at(top).with("GIT_DIR", git_dir.as_ref().ok_or_else(gone)?);
    git.commit(row.base_commit.as_deref().unwrap_or("HEAD")).await?.ok_or_else(gone)?;
    let repo = git.checkout().await?.repo;
    let moved =
        lane::ActiveModel { repo: Set(repo), git_dir: Set(git_dir.as_deref().map(text)), ..lane::change(row.id) };
    let row = moved.update(&hub.db).await?;
    board::publish(hub, row.id).await?;
    Ok(row)
}

/// The time tells apart the lanes of two databases that share a repository or a data directory.
fn unique_name(row: &lane::Model) -> String {
    format!("{}-{}", row.id, row.created_at.0)
}

/// These name only commits that the user or an agent made, or that were landed; never a snapshot.
pub fn private_refs(row: &lane::Model) -> String {
    format!("refs/agenthub/lanes/{}/", unique_name(row))
}

pub fn store_of(hub: &Hub, row: &lane::Model) -> Store {
    Store::at(hub.home.stores().join(unique_name(row)))
}
