//! A row for each lane whose autopilot is on.

use std::collections::BTreeMap;

use sea_orm::entity::prelude::*;

use crate::model::{Autopilot, Call, LaneId, MessageId, Phase};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "autopilots")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub lane_id: LaneId,
    pub phase: Phase,
    pub call: Option<Call>,
    pub stage: Option<String>,
    /// JSON.
    pub problem: Option<String>,
    pub cost_limit: f64,
    /// What the lane had cost when it was switched on.
    pub cost_before: f64,
    /// JSON: how often each stage's failure has gone to the agent.
    pub retries: String,
    /// The files as they were when the last failure went.
    pub sent_version: Option<String>,
    pub message_id: Option<MessageId>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    pub fn retries(&self) -> BTreeMap<String, u32> {
        serde_json::from_str(&self.retries).unwrap_or_default()
    }
}

impl From<Model> for Autopilot {
    fn from(row: Model) -> Self {
        Self {
            retries: row.stage.as_ref().and_then(|stage| row.retries().remove(stage)).unwrap_or(0),
            problem: row.problem.and_then(|problem| serde_json::from_str(&problem).ok()),
            phase: row.phase,
            call: row.call,
            stage: row.stage,
        }
    }
}

/// Changes the row if it is there.
pub fn update(lane: LaneId, change: ActiveModel) -> sea_orm::UpdateMany<Entity> {
    Entity::update_many().set(change).filter(Column::LaneId.eq(lane))
}
