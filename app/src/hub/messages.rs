//! Each lane's queue of messages. The lane's observer delivers them, in `status::delivery`.

use std::time::Duration;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, Set, TransactionTrait};
use unicode_normalization::UnicodeNormalization;

use super::db::{lane, message};
use super::{Hub, autopilot, board, images, runs, status};
use crate::model::{
    EditMessage, Error, Lane, LaneId, MAX_IMAGES, MAX_MESSAGE_BYTES, MAX_QUEUED, Message, MessageId, MessageState,
    NewMessage, Result,
};

const RETRY: Duration = Duration::from_secs(1);

/// Word of each message that an agent has taken. Its row is gone by then, as a cancelled one's is.
pub(super) type Receipts = tokio::sync::broadcast::Sender<MessageId>;

/// Text with nothing in it that a terminal would take for a key.
fn typeable(text: &str) -> String {
    let lines = text.replace("\r\n", "\n").replace('\r', "\n");
    lines.trim_end().chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect()
}

fn cleaned(text: &str) -> Result<String> {
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(Error::MessageTooLong { bytes: text.len(), limit: MAX_MESSAGE_BYTES });
    }
    Ok(typeable(text).trim_end().nfc().collect())
}

fn queued(lane: LaneId, position: i64, text: String) -> message::ActiveModel {
    let state = Set(MessageState::Queued);
    message::ActiveModel { lane_id: Set(lane), position: Set(position), state, text: Set(text), ..Default::default() }
}

/// Queues a message. If the agent can take it now, the answer waits for that.
pub async fn send(hub: &Hub, lane: LaneId, NewMessage { text, images }: NewMessage) -> Result<Message> {
    lane::active(&hub.db, lane).await?;
    let text = cleaned(&text.unwrap_or_default())?;
    if text.is_empty() && images.is_empty() {
        return Err(Error::EmptyMessage);
    }
    if images.len() > MAX_IMAGES {
        return Err(Error::TooManyImages { limit: MAX_IMAGES });
    }
    images.iter().try_for_each(|name| images::path(hub, name).map(drop))?;

    let mut receipts = hub.receipts.subscribe();
    let transaction = hub.db.begin().await?;
    if message::of_lane(lane).count(&transaction).await? >= MAX_QUEUED {
        return Err(Error::QueueFull { limit: MAX_QUEUED });
    }
    // After every place that a reordering can give.
    let row = message::ActiveModel { images: Set(images.join(" ")), ..queued(lane, MAX_QUEUED as i64 + 1, text) };
    let row = row.insert(&transaction).await?;
    transaction.commit().await?;
    let left = changed(hub, lane, true).await?.queue.into_iter().find(|left| left.id == row.id);
    let state = match left {
        _ if std::iter::from_fn(|| receipts.try_recv().ok()).any(|id| id == row.id) => MessageState::Delivered,
        Some(left) => left.state,
        None => MessageState::Cancelled,
    };
    Ok(Message { state, ..row.into() })
}

/// Stores a message of AgentHub's own wording. It begins with words, so it is never taken for a command.
pub(super) async fn enqueue(db: &impl sea_orm::ConnectionTrait, lane: LaneId, text: &str) -> Result<MessageId> {
    Ok(queued(lane, MAX_QUEUED as i64 + 1, cleaned(text)?).insert(db).await?.id)
}

/// For text that isn't the user's own. Claude Code would attach the file that a word such as `@path` names.
pub(super) fn inert(text: &str) -> String {
    let mut inert = String::new();
    for character in text.chars().filter(|character| "\t\n".contains(*character) || !character.is_control()) {
        if character == '@' && !inert.ends_with(|before: char| before.is_ascii_graphic()) {
            inert.push('\\');
        }
        inert.push(character);
    }
    inert
}

/// Has the queue delivered, resuming the agent if it is stopped.
pub(super) async fn hand_over(hub: &Hub, id: LaneId) -> Result<()> {
    // One that is stopped during the delivery stays stopped.
    let was_live = board::lane(hub, id).is_some_and(|lane| lane.is_live());
    match changed(hub, id, true).await? {
        lane if was_live || lane.is_live() => Ok(()),
        lane => runs::start(hub, id, lane.resume_request()).await.map(drop),
    }
}

/// Puts a start prompt that is too long for an argument ahead of the lane's other messages.
pub(super) async fn queue_prompt(hub: &Hub, lane: LaneId, prompt: &str) -> Result<()> {
    queued(lane, -1, typeable(prompt)).insert(&hub.db).await?;
    Ok(())
}

async fn changed(hub: &Hub, id: LaneId, is_asked: bool) -> Result<Lane> {
    board::publish(hub, id).await?;
    status::deliver_now(hub, id, is_asked).await;
    board::lane(hub, id).ok_or(Error::NoSuchLane { id })
}

pub async fn get(hub: &Hub, lane: LaneId, id: MessageId) -> Result<Message> {
    let row =
        message::of_lane(lane).filter(message::Column::Id.eq(id)).one(&hub.db).await?.ok_or(Error::NoSuchMessage)?;
    Ok(row.into())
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

pub async fn edit(hub: &Hub, lane: LaneId, id: MessageId, request: EditMessage) -> Result<Lane> {
    let text = request.text.as_deref().filter(|text| !text.is_empty()).map(cleaned).transpose()?;
    if text.as_ref().is_some_and(String::is_empty) {
        return Err(Error::EmptyMessage);
    }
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
    changed(hub, lane, request.retry).await
}

pub async fn cancel(hub: &Hub, lane: LaneId, id: MessageId) -> Result<Lane> {
    let transaction = hub.db.begin().await?;
    others(&transaction, lane, id).await?;
    message::Entity::delete_by_id(id).exec(&transaction).await?;
    transaction.commit().await?;
    autopilot::note_cancel(hub, lane, id).await?;
    changed(hub, lane, false).await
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

/// A message that stays marked as being typed holds its queue and can't be cancelled. So if the outcome can't be
/// stored, as on a full disk, that is tried until it can.
pub(super) async fn settle(hub: &Hub, sent: &message::Model, was_taken: bool) -> Result<()> {
    let (hub, lane, id) = (hub.clone(), sent.lane_id, sent.id);
    if was_taken {
        let _ = hub.receipts.send(id);
    }
    let outcome = store_outcome(&hub, lane, id, was_taken).await;
    if let Err(Error::Database { .. }) = outcome {
        tokio::spawn(async move {
            while let Err(Error::Database { .. }) = store_outcome(&hub, lane, id, was_taken).await {
                tokio::time::sleep(RETRY).await;
            }
            status::deliver_now(&hub, lane, false).await;
        });
    }
    outcome
}

async fn store_outcome(hub: &Hub, lane: LaneId, id: MessageId, was_taken: bool) -> Result<()> {
    if was_taken {
        message::Entity::delete_by_id(id).exec(&hub.db).await?;
    } else {
        let undelivered = message::ActiveModel { state: Set(MessageState::Undelivered), ..Default::default() };
        message::Entity::update_many().filter(message::Column::Id.eq(id)).set(undelivered).exec(&hub.db).await?;
    }
    board::publish(hub, lane).await.map(drop)
}

/// A message that the last server was typing may or may not have arrived, so only the user may send it again.
pub(super) async fn recover(hub: &Hub) -> Result<()> {
    let undelivered = message::ActiveModel { state: Set(MessageState::Undelivered), ..Default::default() };
    let cut_off = message::Entity::update_many().filter(message::Column::State.eq(MessageState::Sending));
    cut_off.set(undelivered).exec(&hub.db).await?;
    Ok(())
}
