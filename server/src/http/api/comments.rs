//! Comments and viewed marks on a lane's changes.

use agenthub_app::hub::changes::notes;
use agenthub_app::hub::{Hub, board};
use agenthub_app::model::{Comment, CommentId, LaneId, NewComment};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lanes::{LaneReply, reply};
use crate::http::extract::{Fields, Id};
use crate::http::failure::Reply;

#[derive(Serialize, ToSchema)]
pub struct CommentsReply {
    comments: Vec<Comment>,
}

#[derive(Serialize, ToSchema)]
pub struct CommentReply {
    comment: Comment,
}

/// The comments that have yet to be sent.
#[utoipa::path(get, path = "/api/lanes/{id}/comments", params(("id" = LaneId, Path)), responses((status = 200, body = CommentsReply)))]
pub async fn list_comments(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<CommentsReply> {
    Ok(Json(CommentsReply { comments: notes::comments(&hub, id).await? }))
}

/// Comments on a line or a file.
#[utoipa::path(post, path = "/api/lanes/{id}/comments", params(("id" = LaneId, Path)), request_body = NewComment,
    responses((status = 200, body = CommentReply)))]
pub async fn add_comment(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Fields(new): Fields<NewComment>,
) -> Reply<CommentReply> {
    Ok(Json(CommentReply { comment: notes::add_comment(&hub, id, new, None).await? }))
}

/// Drops a comment, and answers with the rest.
#[utoipa::path(delete, path = "/api/lanes/{id}/comments/{item}", params(("id" = LaneId, Path), ("item" = CommentId, Path)),
    responses((status = 200, body = CommentsReply)))]
pub async fn dismiss_comment(
    State(hub): State<Hub>,
    Id((id, comment)): Id<(LaneId, CommentId)>,
) -> Reply<CommentsReply> {
    notes::dismiss(&hub, id, &[comment]).await?;
    list_comments(State(hub), Id(id)).await
}

/// Sends them all to the agent as one message. A stopped agent is resumed for it.
#[utoipa::path(post, path = "/api/lanes/{id}/comments/send", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn send_comments(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    notes::send_comments(&hub, id).await?;
    Ok(reply(board::publish(&hub, id).await?))
}

#[derive(Default, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Viewed {
    path: String,
    /// The file's `new_id`, or a deleted one's `old_id`. Without it, the mark is taken off.
    blob: Option<String>,
}

/// Marks a file as viewed, until it changes again.
#[utoipa::path(post, path = "/api/lanes/{id}/viewed", params(("id" = LaneId, Path)), request_body = Viewed, responses((status = 200, body = Viewed)))]
pub async fn mark_viewed(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(mark): Fields<Viewed>) -> Reply<Viewed> {
    notes::mark_viewed(&hub, id, mark.path.clone(), mark.blob.clone()).await?;
    Ok(Json(mark))
}
