//! What a check, a review or an approval found, and in which version of a lane's files.

use sea_orm::QueryOrder;
use sea_orm::entity::prelude::*;

use crate::model::{LaneId, Problem, Time};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "evidence")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i64,
    pub lane_id: LaneId,
    /// What was asked, such as `check npm test`. Two stages that ask the same share their results.
    pub subject: String,
    pub version: String,
    pub passed: bool,
    /// JSON: why there is no verdict.
    pub problem: Option<String>,
    pub started_at: Time,
    pub ended_at: Time,
    pub log: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    pub fn problem(&self) -> Option<Problem> {
        serde_json::from_str(self.problem.as_ref()?).ok()
    }
}

pub fn newest_first(lane: LaneId, subject: &str) -> Select<Entity> {
    Entity::find().filter(Column::LaneId.eq(lane)).filter(Column::Subject.eq(subject)).order_by_desc(Column::Id)
}
