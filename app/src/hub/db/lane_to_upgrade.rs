//! The lanes whose repositories still have to be brought up to date with the database.

use sea_orm::entity::prelude::*;

use crate::model::LaneId;

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "lanes_to_upgrade")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub lane_id: LaneId,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
