//! Lanes and their stages.

use agenthub_app::hub::{self, Hub, board};
use agenthub_app::model::{
    EditLane, EnsureLane, Lane, LaneId, NewWorktree, Pipeline, RemovalPlan, RemoveLane, Removed,
};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::extract::{Fields, Id, Params};
use crate::http::failure::{Failure, Reply};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LaneReply {
    pub lane: Lane,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LanesReply {
    pub lanes: Vec<Lane>,
}

#[derive(Serialize, ToSchema)]
pub struct PipelinesReply {
    pipelines: Vec<Pipeline>,
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct InRepo {
    /// A directory, to add the pipelines of its repository.
    repo: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SetStage {
    pub stage: Option<String>,
}

pub fn reply(lane: Lane) -> Json<LaneReply> {
    Json(LaneReply { lane })
}

/// The pipelines that a lane can follow.
#[utoipa::path(get, path = "/api/pipelines", params(InRepo), responses((status = 200, body = PipelinesReply)))]
pub async fn pipelines(Params(InRepo { repo }): Params<InRepo>) -> Reply<PipelinesReply> {
    Ok(Json(PipelinesReply { pipelines: hub::pipelines::list(&repo.unwrap_or_default()).await? }))
}

/// Every lane, oldest first.
#[utoipa::path(get, path = "/api/lanes", responses((status = 200, body = LanesReply)))]
pub async fn list(State(hub): State<Hub>) -> Reply<LanesReply> {
    Ok(Json(LanesReply { lanes: board::lanes(&hub).await? }))
}

/// One lane.
#[utoipa::path(get, path = "/api/lanes/{id}", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn show(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(board::publish(&hub, id).await?))
}

/// Makes a lane of a directory, unless it has one.
#[utoipa::path(post, path = "/api/lanes/ensure", request_body = EnsureLane,
    responses((status = 201, body = LaneReply), (status = 200, description = "It had one", body = LaneReply)))]
pub async fn ensure(
    State(hub): State<Hub>,
    Fields(request): Fields<EnsureLane>,
) -> Result<(StatusCode, Json<LaneReply>), Failure> {
    let ensured = hub::lanes::ensure(&hub, request).await?;
    Ok((if ensured.created { StatusCode::CREATED } else { StatusCode::OK }, reply(ensured.lane)))
}

/// Makes a lane in a new worktree, on a new branch or on `fromBranch`.
#[utoipa::path(post, path = "/api/lanes/worktree", request_body = NewWorktree, responses((status = 201, body = LaneReply)))]
pub async fn worktree(
    State(hub): State<Hub>,
    Fields(request): Fields<NewWorktree>,
) -> Result<(StatusCode, Json<LaneReply>), Failure> {
    Ok((StatusCode::CREATED, reply(hub::lanes::create_worktree(&hub, request).await?)))
}

/// Changes a lane's title or pipeline. Its tool never changes.
#[utoipa::path(patch, path = "/api/lanes/{id}", params(("id" = LaneId, Path)), request_body = EditLane,
    responses((status = 200, body = LaneReply)))]
pub async fn edit(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<EditLane>) -> Reply<LaneReply> {
    Ok(reply(hub::lanes::edit(&hub, id, request).await?))
}

/// What removing the lane would put in the trash.
#[utoipa::path(get, path = "/api/lanes/{id}/removal", params(("id" = LaneId, Path)), responses((status = 200, body = RemovalPlan)))]
pub async fn removal(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<RemovalPlan> {
    Ok(Json(hub::lanes::plan_removal(&hub, id).await?))
}

/// Stops and removes a lane. An adopted directory stays where it is; a worktree goes to the trash.
#[utoipa::path(delete, path = "/api/lanes/{id}", params(("id" = LaneId, Path), RemoveLane), responses((status = 200, body = Removed)))]
pub async fn remove(State(hub): State<Hub>, Id(id): Id<LaneId>, Params(options): Params<RemoveLane>) -> Reply<Removed> {
    Ok(Json(hub::lanes::remove(&hub, id, options).await?))
}

/// Moves a lane to a stage. The lane's own agent may call this too.
#[utoipa::path(post, path = "/api/lanes/{id}/stage", params(("id" = LaneId, Path)), request_body = SetStage,
    responses((status = 200, body = LaneReply)))]
pub async fn stage(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<SetStage>) -> Reply<LaneReply> {
    Ok(reply(hub::pipelines::set_stage(&hub, id, &request.stage.unwrap_or_default()).await?))
}
