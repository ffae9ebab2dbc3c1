//! A lane's changes and checkpoints.

use agenthub_app::hub::changes::{checkpoints, restore};
use agenthub_app::hub::{Hub, changes};
use agenthub_app::model::{Changes, Checkpoint, CheckpointId, Comparison, LaneId, Restore, Restored};
use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::extract::{Fields, Id, Params};
use crate::http::failure::{Failure, Reply};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PatchReply {
    pub patch: String,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Reviewed {
    /// As the changes gave it.
    version: String,
}

#[derive(Serialize, ToSchema)]
pub struct CheckpointsReply {
    checkpoints: Vec<Checkpoint>,
}

#[derive(Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, rename_all = "camelCase")]
pub struct Waiting {
    /// Answer once the forecast has taken in every lane, in place of giving the last one.
    wait_for_forecast: bool,
}

/// What the lane has changed, committed or not, and where that collides.
#[utoipa::path(get, path = "/api/lanes/{id}/changes", params(("id" = LaneId, Path), Comparison, Waiting), responses((status = 200, body = Changes)))]
pub async fn list_changes(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Params(comparison): Params<Comparison>,
    Params(waiting): Params<Waiting>,
) -> Reply<Changes> {
    if waiting.wait_for_forecast {
        return Ok(Json(changes::list_with_forecast(&hub, id, comparison).await?));
    }
    Ok(Json(changes::list(&hub, id, comparison).await?))
}

/// The same changes as a unified diff.
#[utoipa::path(get, path = "/api/lanes/{id}/diff", params(("id" = LaneId, Path), Comparison), responses((status = 200, body = PatchReply)))]
pub async fn diff(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Params(comparison): Params<Comparison>,
) -> Reply<PatchReply> {
    Ok(Json(PatchReply { patch: changes::as_patch(&hub, id, comparison).await? }))
}

/// A changed picture, by its `old_id` or `new_id`.
#[utoipa::path(get, path = "/api/lanes/{id}/images/{item}", params(("id" = LaneId, Path), ("item" = String, Path)),
    responses((status = 200, content_type = "image/*")))]
pub async fn changed_image(
    State(hub): State<Hub>,
    Id((id, blob)): Id<(LaneId, String)>,
) -> Result<impl IntoResponse, Failure> {
    let (media_type, bytes) = changes::image(&hub, id, &blob).await?;
    Ok(([(CONTENT_TYPE, media_type)], bytes))
}

/// Makes a version the one that `since=reviewed` starts from.
#[utoipa::path(post, path = "/api/lanes/{id}/reviewed", params(("id" = LaneId, Path)), request_body = Reviewed,
    responses((status = 200, body = Reviewed)))]
pub async fn reviewed(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Fields(reviewed): Fields<Reviewed>,
) -> Reply<Reviewed> {
    changes::mark_reviewed(&hub, id, &reviewed.version).await?;
    Ok(Json(reviewed))
}

/// The lane's checkpoints, the newest first.
#[utoipa::path(get, path = "/api/lanes/{id}/checkpoints", params(("id" = LaneId, Path)), responses((status = 200, body = CheckpointsReply)))]
pub async fn list_checkpoints(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<CheckpointsReply> {
    Ok(Json(CheckpointsReply { checkpoints: checkpoints::list(&hub, id).await? }))
}

/// Makes the lane's files those of a checkpoint.
#[utoipa::path(post, path = "/api/lanes/{id}/checkpoints/{item}/restore", params(("id" = LaneId, Path), ("item" = CheckpointId, Path)),
    request_body = Restore, responses((status = 200, body = Restored)))]
pub async fn restore_checkpoint(
    State(hub): State<Hub>,
    Id((id, checkpoint)): Id<(LaneId, CheckpointId)>,
    Fields(request): Fields<Restore>,
) -> Reply<Restored> {
    Ok(Json(restore::restore(&hub, id, checkpoint, request).await?))
}
