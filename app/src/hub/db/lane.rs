//! Lanes. A row outlives its lane, so that the runs keep their history and the id is never reused.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sea_orm::entity::prelude::*;

use super::Db;
use crate::model::{Error, LaneId, LaneKind, Result, Time, Tool, named};

named! {
    /// Stored before each step on the disk, so that the next start can finish or undo one that was cut off.
    State {
        Creating = "creating",
        Active = "active",
        Removing = "removing",
        Trashed = "trashed",
        Removed = "removed",
    }
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "lanes")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: LaneId,
    pub state: State,
    pub kind: LaneKind,
    pub tool: Tool,
    pub title: String,
    pub slug: String,
    pub cwd: String,
    /// Where in a worktree its agent starts, unless that is the top.
    pub subdirectory: Option<String>,
    pub repo: String,
    /// Where git keeps this checkout's HEAD and index.
    pub git_dir: Option<String>,
    /// The branch made for a worktree, or the one that an adopted directory was on.
    pub branch: Option<String>,
    pub base_branch: Option<String>,
    pub base_commit: Option<String>,
    /// The snapshot that the user last marked as reviewed.
    pub reviewed_commit: Option<String>,
    pub pipeline: String,
    pub stage: Option<String>,
    pub stage_since: Option<Time>,
    pub stage_detected: bool,
    /// The last declaration, which bounds detection.
    pub declared_stage: Option<String>,
    pub declared_at: Option<Time>,
    /// JSON: the length of the finished visits to each stage.
    pub stage_millis: String,
    pub session_id: Option<String>,
    pub unread: bool,
    pub last_message: Option<String>,
    pub port: Option<u16>,
    pub warning: Option<String>,
    pub race_id: Option<LaneId>,
    pub handed_from: Option<LaneId>,
    pub continue_at: Option<Time>,
    pub created_at: Time,
    pub removed_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    /// Where the agent and the shell start: the lane's subdirectory, or its top if that has gone.
    pub fn agent_directory(&self) -> PathBuf {
        let inner = self.subdirectory.as_ref().map(|subdirectory| Path::new(&self.cwd).join(subdirectory));
        inner.filter(|inner| inner.is_dir()).unwrap_or_else(|| self.cwd.clone().into())
    }

    pub fn millis_by_stage(&self) -> BTreeMap<String, u64> {
        serde_json::from_str(&self.stage_millis).unwrap_or_default()
    }
}

pub fn in_state(state: State) -> Select<Entity> {
    Entity::find().filter(Column::State.eq(state))
}

/// The lanes that the user sees, which includes those that are still being made.
pub fn listed() -> Select<Entity> {
    Entity::find().filter(Column::State.is_in([State::Creating, State::Active]))
}

/// A lane that is ready for use.
pub async fn active(db: &Db, id: LaneId) -> Result<Model> {
    let row = listed().filter(Column::Id.eq(id)).one(db).await?.ok_or(Error::NoSuchLane { id })?;
    if row.state == State::Creating { Err(Error::BeingCreated { id }) } else { Ok(row) }
}

/// An update of the given lane, with no column set yet.
pub fn change(id: LaneId) -> ActiveModel {
    ActiveModel { id: sea_orm::Unchanged(id), ..Default::default() }
}

pub async fn set_state(db: &Db, id: LaneId, state: State) -> Result<()> {
    let removed_at = matches!(state, State::Trashed | State::Removed).then(Time::now);
    ActiveModel { state: sea_orm::Set(state), removed_at: sea_orm::Set(removed_at), ..change(id) }.update(db).await?;
    Ok(())
}
