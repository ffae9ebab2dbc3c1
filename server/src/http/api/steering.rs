//! Steering a live agent: answers, messages, and marking its last turn read.

use agenthub_app::hub::{Hub, messages, status};
use agenthub_app::model::{EditMessage, LaneId, Message, MessageId, NewMessage};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lanes::{LaneReply, reply};
use crate::http::extract::{Fields, Id, Params};
use crate::http::failure::Reply;

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Answer {
    request_id: String,
    /// `allow`, `deny`, or one of the request's `options`.
    choice: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct MessageReply {
    pub message: Message,
}

/// Answers the lane's request, if it is still the one named.
#[utoipa::path(post, path = "/api/lanes/{id}/answer", params(("id" = LaneId, Path)), request_body = Answer,
    responses((status = 200, body = LaneReply)))]
pub async fn answer(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(answer): Fields<Answer>) -> Reply<LaneReply> {
    Ok(reply(status::answer(&hub, id, answer.request_id, answer.choice).await?))
}

/// Clears the lane's `unread`.
#[utoipa::path(post, path = "/api/lanes/{id}/read", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn read(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(status::mark_read(&hub, id).await?))
}

/// Delivers a message now, or queues it until the agent can take it.
#[utoipa::path(post, path = "/api/lanes/{id}/message", params(("id" = LaneId, Path)), request_body = NewMessage,
    responses((status = 200, body = MessageReply)))]
pub async fn send(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(new): Fields<NewMessage>) -> Reply<MessageReply> {
    Ok(Json(MessageReply { message: messages::send(&hub, id, new).await? }))
}

/// A queued message, whole.
#[utoipa::path(get, path = "/api/lanes/{id}/message/{message}", params(("id" = LaneId, Path), ("message" = MessageId, Path)),
    responses((status = 200, body = MessageReply)))]
pub async fn show_message(State(hub): State<Hub>, Id((id, message)): Id<(LaneId, MessageId)>) -> Reply<MessageReply> {
    Ok(Json(MessageReply { message: messages::get(&hub, id, message).await? }))
}

/// Rewrites, moves or retries a queued message.
#[utoipa::path(patch, path = "/api/lanes/{id}/message/{message}", params(("id" = LaneId, Path), ("message" = MessageId, Path)),
    request_body = EditMessage, responses((status = 200, body = LaneReply)))]
pub async fn edit_message(
    State(hub): State<Hub>,
    Id((id, message)): Id<(LaneId, MessageId)>,
    Fields(request): Fields<EditMessage>,
) -> Reply<LaneReply> {
    Ok(reply(messages::edit(&hub, id, message, request).await?))
}

/// Takes a message out of the queue.
#[utoipa::path(delete, path = "/api/lanes/{id}/message/{message}", params(("id" = LaneId, Path), ("message" = MessageId, Path)),
    responses((status = 200, body = LaneReply)))]
pub async fn cancel_message(State(hub): State<Hub>, Id((id, message)): Id<(LaneId, MessageId)>) -> Reply<LaneReply> {
    Ok(reply(messages::cancel(&hub, id, message).await?))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Patience {
    /// Seconds. Without it, there is no limit.
    timeout: Option<u64>,
}

/// Answers once the agent has nothing left to do by itself: it is idle with no message queued, needs you, or has ended.
#[utoipa::path(get, path = "/api/lanes/{id}/wait", params(("id" = LaneId, Path), Patience), responses((status = 200, body = LaneReply)))]
pub async fn wait(State(hub): State<Hub>, Id(id): Id<LaneId>, Params(patience): Params<Patience>) -> Reply<LaneReply> {
    Ok(reply(status::wait(&hub, id, patience.timeout).await?))
}
