//! Checkpoints. A private ref keeps each one's commit.

use sea_orm::QueryOrder;
use sea_orm::entity::prelude::*;

use crate::model::{CheckpointId, CheckpointKind, LaneId, Time};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "checkpoints")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: CheckpointId,
    pub lane_id: LaneId,
    pub kind: CheckpointKind,
    pub commit_id: String,
    /// Its folder in the lane's store, with what a commit can't hold.
    pub folder: Option<String>,
    /// The size of the files that it holds and git didn't.
    pub bytes: i64,
    pub skipped: i64,
    pub created_at: Time,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

pub fn newest_first(lane: LaneId) -> Select<Entity> {
    Entity::find().filter(Column::LaneId.eq(lane)).order_by_desc(Column::Id)
}
