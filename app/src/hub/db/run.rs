//! Runs.

use sea_orm::QueryOrder;
use sea_orm::entity::prelude::*;

use super::Db;
use crate::model::{Approval, LaneId, LastRun, PermissionMode, Run, RunId, RunStatus, Sandbox, Settings, Time, Tool};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "runs")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: RunId,
    pub lane_id: LaneId,
    pub tool: Tool,
    pub status: RunStatus,
    pub exit_code: Option<i32>,
    pub session_id: Option<String>,
    pub resumed: bool,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub permission_mode: Option<PermissionMode>,
    pub sandbox: Option<Sandbox>,
    pub approval: Option<Approval>,
    pub credential_hash: String,
    /// How many finished turns have been marked unread.
    pub turns_ended: i64,
    /// The last finished turn, and the last wait for an answer, that the user was notified of.
    pub alerted_turns: i64,
    pub alerted_request: Option<String>,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    pub prompt: Option<String>,
    pub last_screen: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {
    #[sea_orm(belongs_to = "super::lane::Entity", from = "Column::LaneId", to = "super::lane::Column::Id")]
    Lane,
}

impl Related<super::lane::Entity> for Entity {
    fn to() -> RelationDef {
        Relation::Lane.def()
    }
}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    fn settings(&self) -> Settings {
        Settings {
            model: self.model.clone(),
            effort: self.effort.clone(),
            permission_mode: self.permission_mode,
            sandbox: self.sandbox,
            approval: self.approval,
        }
    }

    pub fn brief(&self) -> LastRun {
        let Self { id, status, exit_code, started_at, ended_at, .. } = *self;
        LastRun { id, status, exit_code, started_at, ended_at, settings: self.settings() }
    }

    pub fn into_run(self, lane_title: String) -> Run {
        Run {
            settings: self.settings(),
            id: self.id,
            lane_id: self.lane_id,
            lane_title,
            tool: self.tool,
            status: self.status,
            exit_code: self.exit_code,
            session_id: self.session_id,
            resumed: self.resumed,
            started_at: self.started_at,
            ended_at: self.ended_at,
            prompt: self.prompt,
            last_screen: self.last_screen,
        }
    }
}

pub fn newest_first() -> Select<Entity> {
    Entity::find().order_by_desc(Column::Id)
}

pub fn of_lane(lane: LaneId) -> Select<Entity> {
    newest_first().filter(Column::LaneId.eq(lane))
}

pub fn live() -> Select<Entity> {
    newest_first().filter(Column::Status.eq(RunStatus::Running))
}

pub async fn live_in(db: &Db, lane: LaneId) -> Result<Option<Model>, DbErr> {
    Ok(of_lane(lane).one(db).await?.filter(|run| run.status == RunStatus::Running))
}

/// The newest run of each active lane.
pub fn last_of_each_lane() -> Select<Entity> {
    let ids =
        "runs.id IN (SELECT (SELECT max(id) FROM runs WHERE lane_id = lanes.id) FROM lanes WHERE state = 'active')";
    Entity::find().filter(Expr::cust(ids))
}

/// An update of the given run, with no column set yet.
pub fn change(id: RunId) -> ActiveModel {
    ActiveModel { id: sea_orm::Unchanged(id), ..Default::default() }
}
