//! A lane's checkout, and the base that its work is measured from.

use std::path::{Path, PathBuf};

use crate::hub::db::{landing, lane};
use crate::hub::git::{Git, Workdir};
use crate::hub::{Hub, lanes};
use crate::model::{Error, LaneId, LaneKind, Result};

pub struct Work {
    pub row: lane::Model,
    pub workdir: Workdir,
    pub git: Git,
}

/// Where a lane's work would go.
#[derive(Clone, PartialEq)]
pub struct Base {
    pub tip: String,
    /// What to merge with. After a squash, the base has the lane's work without its commits; this is then the tip with
    /// the landed commit as a second parent, so that the same work is never shown or merged again.
    pub side: String,
}

impl Work {
    pub async fn of(hub: &Hub, id: LaneId) -> Result<Self> {
        let row = lane::active(&hub.db, id).await?;
        lanes::require_directory(&row)?;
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
        let workdir = Workdir { top, git_dir, scratch: hub.home.scratch() };
        Ok(Self { git: workdir.git(), workdir, row })
    }

    /// None for a `repo` lane, whose work is what it hasn't committed.
    pub async fn base(&self, hub: &Hub, lane_commit: &str) -> Result<Option<Base>> {
        let Some(made_from) = self.row.base_commit.as_ref().filter(|_| self.row.kind == LaneKind::Worktree) else {
            return Ok(None);
        };
        let mut tip = None;
        for name in
            self.row.base_branch.iter().flat_map(|name| [format!("refs/heads/{name}"), format!("refs/remotes/{name}")])
        {
            tip = if tip.is_some() { tip } else { self.git.commit(&name).await? };
        }
        let tip = tip.unwrap_or(made_from.clone());
        let side = match landing::last_done(self.row.id).one(&hub.db).await? {
            Some(landed)
                if self.git.is_ancestor(&landed.base_after, &tip).await?
                    && !self.git.is_ancestor(&landed.base_after, lane_commit).await? =>
            {
                self.git.private_commit(&format!("{tip}^{{tree}}"), &[tip.clone(), landed.lane_after]).await?
            }
            _ => tip.clone(),
        };
        Ok(Some(Base { tip, side }))
    }

    /// What the lane's own work starts from, given a snapshot's commit.
    pub async fn origin(&self, base: Option<&Base>, snapshot: &str) -> Result<String> {
        let origin = match base {
            Some(base) => self.git.merge_base(&base.side, snapshot).await?,
            None => self.git.commit(&format!("{snapshot}^")).await?,
        };
        match origin {
            Some(origin) => Ok(origin),
            None => self.git.empty_tree().await,
        }
    }

    pub fn private_ref(&self, name: impl std::fmt::Display) -> String {
        format!("{}{name}", private_refs(&self.row))
    }
}

/// The time tells apart the lanes of two databases that share a repository.
pub fn private_refs(row: &lane::Model) -> String {
    format!("refs/agenthub/lanes/{}-{}/", row.id, row.created_at.0)
}
