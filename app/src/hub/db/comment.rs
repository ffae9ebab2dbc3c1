//! Comments on a lane's changes that have yet to be sent to its agent.

use sea_orm::QueryOrder;
use sea_orm::entity::prelude::*;

use crate::model::{CommentId, LaneId, Tool};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "comments")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: CommentId,
    pub lane_id: LaneId,
    pub path: String,
    /// The path and the line are as they were when the comment was made.
    pub line: Option<u32>,
    /// The version of the file that `line` counts in.
    pub blob: Option<String>,
    /// The lane's files at that time, by which a rename is followed. Nothing keeps this or the blob from being pruned.
    pub tree: Option<String>,
    pub is_removed: bool,
    pub quote: String,
    pub text: String,
    pub reviewer: Option<Tool>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

pub fn of_lane(lane: LaneId) -> Select<Entity> {
    let all = Entity::find().filter(Column::LaneId.eq(lane));
    all.order_by_asc(Column::Path).order_by_asc(Column::Line).order_by_asc(Column::Id)
}
