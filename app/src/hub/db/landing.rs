//! Landings. A row is stored before the base moves, so that the next start can finish one that was cut off.

use sea_orm::QueryOrder;
use sea_orm::entity::prelude::*;

use crate::model::{LaneId, Time};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "landings")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i64,
    pub lane_id: LaneId,
    pub base_before: String,
    pub base_after: String,
    pub lane_before: String,
    /// The lane's commit, with what was pending.
    pub lane_after: String,
    pub is_done: bool,
    pub created_at: Time,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// The newest first.
pub fn done(lane: LaneId) -> Select<Entity> {
    Entity::find().filter(Column::LaneId.eq(lane)).filter(Column::IsDone.eq(true)).order_by_desc(Column::Id)
}
