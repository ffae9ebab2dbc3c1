//! The version of each changed file that the user has marked as viewed.

use sea_orm::entity::prelude::*;

use crate::model::LaneId;

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "viewed_files")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub lane_id: LaneId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub path: String,
    /// git's id of the content. Empty for a deleted file.
    pub blob: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
