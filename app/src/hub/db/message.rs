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
    /// Their names, with a space between.
    pub images: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl From<Model> for Message {
    fn from(Model { id, state, text, images, .. }: Model) -> Self {
        Self { id, state, text, images: images.split_whitespace().map(String::from).collect() }
    }
}

pub fn in_order() -> Select<Entity> {
    Entity::find().order_by_asc(Column::Position).order_by_asc(Column::Id)
}

pub fn of_lane(lane: LaneId) -> Select<Entity> {
    in_order().filter(Column::LaneId.eq(lane))
}

/// The chosen messages with only the start of each text, and their lanes.
pub async fn previews(db: &impl ConnectionTrait, chosen: Select<Entity>) -> Result<Vec<(LaneId, Message)>, DbErr> {
    let columns = [Column::Id, Column::LaneId, Column::Position, Column::State, Column::Images];
    let rows =
        chosen.select_only().columns(columns).expr_as(Expr::cust("substr(text, 1, 200)"), "text").all(db).await?;
    Ok(rows.into_iter().map(|row| (row.lane_id, row.into())).collect())
}

/// An update of the given message, with no column set yet.
pub fn change(id: MessageId) -> ActiveModel {
    ActiveModel { id: sea_orm::Unchanged(id), ..Default::default() }
}
