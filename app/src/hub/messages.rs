//! Each lane's queue of messages. The lane's observer delivers them, in `status::delivery`.

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set, TransactionTrait};
use unicode_normalization::UnicodeNormalization;

use super::db::{lane, message};
use super::{Hub, board, status};
use crate::model::{
    EditMessage, Error, LaneId, MAX_MESSAGE_BYTES, MAX_QUEUED, Message, MessageId, MessageState, Result,
};

/// Finished text, with nothing in it that a terminal would take for a key.
fn cleaned(text: &str) -> Result<String> {
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(Error::MessageTooLong { bytes: text.len(), limit: MAX_MESSAGE_BYTES });
    }
    let lines = text.replace("\r\n", "\n").replace('\r', "\n");
    let text: String = lines.nfc().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect();
    if text.trim().is_empty() { Err(Error::EmptyMessage) } else { Ok(text.trim_end().into()) }
}

/// Queues a message. If the agent can take it now, the answer waits for that.
pub async fn send(hub: &Hub, lane: LaneId, text: &str) -> Result<Message> {
    lane::active(&hub.db, lane).await?;
    let text = cleaned(text)?;
    let transaction = hub.db.begin().await?;
    if message::previews(&transaction, message::of_lane(lane)).await?.len() as u64 >= MAX_QUEUED {
        return Err(Error::QueueFull { limit: MAX_QUEUED });
    }
    // After every place that a reordering can give.
    let (position, state) = (Set(MAX_QUEUED as i64), Set(MessageState::Queued));
    let row = message::ActiveModel { lane_id: Set(lane), position, state, text: Set(text), ..Default::default() };
    let row = row.insert(&transaction).await?;
    transaction.commit().await?;
    changed(hub, lane).await?;
    let left = message::Entity::find_by_id(row.id).one(&hub.db).await?;
    Ok(Message { id: row.id, state: left.map_or(MessageState::Delivered, |left| left.state), text: row.text })
}

async fn changed(hub: &Hub, lane: LaneId) -> Result<()> {
    board::publish(hub, lane).await?;
    status::deliver_now(hub, lane).await;
    Ok(())
}

pub async fn get(hub: &Hub, lane: LaneId, id: MessageId) -> Result<Message> {
    let row =
        message::of_lane(lane).filter(message::Column::Id.eq(id)).one(&hub.db).await?.ok_or(Error::NoSuchMessage)?;
    Ok(Message { id, state: row.state, text: row.text })
}

/// The queue's ids without this message's, provided that it is there and isn't being typed.
async fn others(db: &impl sea_orm::ConnectionTrait, lane: LaneId, id: MessageId) -> Result<Vec<MessageId>> {
    let queue = message::previews(db, message::of_lane(lane)).await?;
    match queue.iter().find(|(_, message)| message.id == id).map(|(_, message)| message.state) {
        None => Err(Error::NoSuchMessage),
        Some(MessageState::Sending) => Err(Error::MessageInFlight),
        Some(_) => Ok(queue.iter().map(|(_, message)| message.id).filter(|other| *other != id).collect()),
    }
}

pub async fn edit(hub: &Hub, lane: LaneId, id: MessageId, request: EditMessage) -> Result<()> {
    let text = request.text.as_deref().filter(|text| !text.is_empty()).map(cleaned).transpose()?;
    let transaction = hub.db.begin().await?;
    let mut order = others(&transaction, lane, id).await?;
    if let Some(text) = text {
        message::ActiveModel { text: Set(text), ..message::change(id) }.update(&transaction).await?;
    }
    if request.retry {
        message::ActiveModel { state: Set(MessageState::Queued), ..message::change(id) }.update(&transaction).await?;
    }
    if let Some(position) = request.position {
        order.insert(position.min(order.len()), id);
        for (position, id) in (0..).zip(order) {
            message::ActiveModel { position: Set(position), ..message::change(id) }.update(&transaction).await?;
        }
    }
    transaction.commit().await?;
    changed(hub, lane).await
}

pub async fn cancel(hub: &Hub, lane: LaneId, id: MessageId) -> Result<()> {
    let transaction = hub.db.begin().await?;
    others(&transaction, lane, id).await?;
    message::Entity::delete_by_id(id).exec(&transaction).await?;
    transaction.commit().await?;
    changed(hub, lane).await
}

/// Marks the queue's first message as being typed, and returns it. The mark is stored before a key is sent.
pub(super) async fn take_next(hub: &Hub, lane: LaneId) -> Result<Option<message::Model>> {
    let transaction = hub.db.begin().await?;
    let first = message::of_lane(lane).one(&transaction).await?.filter(|first| first.state == MessageState::Queued);
    if let Some(first) = &first {
        message::ActiveModel { state: Set(MessageState::Sending), ..message::change(first.id) }
            .update(&transaction)
            .await?;
    }
    transaction.commit().await?;
    board::publish(hub, lane).await?;
    Ok(first)
}

pub(super) async fn settle(hub: &Hub, sent: &message::Model, was_taken: bool) -> Result<()> {
    if was_taken {
        message::Entity::delete_by_id(sent.id).exec(&hub.db).await?;
    } else {
        message::ActiveModel { state: Set(MessageState::Undelivered), ..message::change(sent.id) }
            .update(&hub.db)
            .await?;
    }
    board::publish(hub, sent.lane_id).await.map(drop)
}

/// A message that the last server was typing may or may not have arrived, so only the user may send it again.
pub(super) async fn recover(hub: &Hub) -> Result<()> {
    let undelivered = message::ActiveModel { state: Set(MessageState::Undelivered), ..Default::default() };
    let cut_off = message::Entity::update_many().filter(message::Column::State.eq(MessageState::Sending));
    cut_off.set(undelivered).exec(&hub.db).await?;
    Ok(())
}
