//! The landings that the user let past their gates.

use sea_orm::entity::prelude::*;

use crate::model::{LaneId, Time};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "overrides")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i64,
    pub lane_id: LaneId,
    /// One on each line.
    pub stages: String,
    pub commit_id: String,
    pub created_at: Time,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
