//! The gates that a lane left behind by changing its pipeline while it had work.

use sea_orm::QueryOrder;
use sea_orm::entity::prelude::*;

use crate::model::LaneId;

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "dropped_gates")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i64,
    pub lane_id: LaneId,
    pub pipeline: String,
    pub stage: String,
    /// Whether it had yet to pass when the pipeline was changed.
    pub was_open: bool,
    /// The commit that has landed that work. It is stored just before the base moves, and taken back if that fails.
    pub landed_in: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// Those whose work has yet to land.
pub fn of_lane(lane: LaneId) -> Select<Entity> {
    Entity::find().filter(Column::LaneId.eq(lane)).filter(Column::LandedIn.is_null()).order_by_asc(Column::Id)
}
