//! The trash of removed worktrees.

use agenthub_app::hub::Hub;
use agenthub_app::hub::lanes::trash;
use agenthub_app::model::{LaneId, TrashEntry};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::access::Count;
use super::lanes::{LaneReply, reply};
use crate::http::extract::Id;
use crate::http::failure::Reply;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TrashReply {
    pub entries: Vec<TrashEntry>,
    pub bytes: u64,
}

/// What is in the trash, newest first, and its size on the disk.
#[utoipa::path(get, path = "/api/trash", responses((status = 200, body = TrashReply)))]
pub async fn list_trash(State(hub): State<Hub>) -> Reply<TrashReply> {
    let entries = trash::list(&hub).await?;
    Ok(Json(TrashReply { bytes: entries.iter().map(|entry| entry.bytes).sum(), entries }))
}

/// Deletes everything in the trash for good.
#[utoipa::path(delete, path = "/api/trash", responses((status = 200, body = Count)))]
pub async fn empty(State(hub): State<Hub>) -> Reply<Count> {
    Ok(Json(Count { count: trash::empty(&hub).await? }))
}

/// Deletes one lane's worktree for good.
#[utoipa::path(delete, path = "/api/trash/{id}", params(("id" = LaneId, Path)), responses((status = 200, body = Count)))]
pub async fn delete(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<Count> {
    trash::delete(&hub, id).await?;
    Ok(Json(Count { count: 1 }))
}

/// Brings a lane back, as it was.
#[utoipa::path(post, path = "/api/trash/{id}/restore", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn restore(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(trash::restore(&hub, id).await?))
}
