//! Messages that have yet to be delivered.

use sea_orm::entity::prelude::*;
use sea_orm::{QueryOrder, QuerySelect};

use crate::model::{LaneId, Message, MessageId, MessageState};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "messages")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: MessageId,
    pub lane_id: LaneId,
    pub position: i64,
    pub state: MessageState,
    pub text: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

pub fn in_order() -> Select<Entity> {
    Entity::find().order_by_asc(Column::Position).order_by_asc(Column::Id)
}

pub fn of_lane(lane: LaneId) -> Select<Entity> {
    in_order().filter(Column::LaneId.eq(lane))
}

/// The chosen messages with only the start of each text, and their lanes.
pub async fn previews(db: &impl ConnectionTrait, chosen: Select<Entity>) -> Result<Vec<(LaneId, Message)>, DbErr> {
    let columns = chosen.select_only().columns([Column::LaneId, Column::Id, Column::State]);
    let rows = columns.expr(Expr::cust("substr(text, 1, 200)")).into_tuple().all(db).await?;
    Ok(rows.into_iter().map(|(lane, id, state, text)| (lane, Message { id, state, text })).collect())
}

/// An update of the given message, with no column set yet.
pub fn change(id: MessageId) -> ActiveModel {
    ActiveModel { id: sea_orm::Unchanged(id), ..Default::default() }
}
