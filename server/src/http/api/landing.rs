//! Landing a lane, updating it from its base, and trusting its repository's settings.

use agenthub_app::hub::{Hub, board, landing, operations, trust};
use agenthub_app::model::{ChooseSide, Land, LandingPlan, LaneId, Operation, Trust, Updated};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lanes::{LaneReply, reply};
use crate::http::extract::{Fields, Id};
use crate::http::failure::Reply;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Landed {
    pub commit: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PullRequest {
    pub url: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Cancelled {
    /// What was under way, if anything.
    pub operation: Option<Operation>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct Update {
    /// Leave conflicts in the files, and ask the agent to resolve them.
    resolve: bool,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Accept {
    pub digest: String,
}

/// What a landing or a pull request would take now, and what it would leave behind.
#[utoipa::path(get, path = "/api/lanes/{id}/plan", params(("id" = LaneId, Path)), responses((status = 200, body = LandingPlan)))]
pub async fn show_plan(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LandingPlan> {
    Ok(Json(landing::show_plan(&hub, id).await?))
}

/// Commits what is pending and brings the lane's work into its base; for a `repo` lane, only commits. Answers when done.
#[utoipa::path(post, path = "/api/lanes/{id}/land", params(("id" = LaneId, Path)), request_body = Land, responses((status = 200, body = Landed)))]
pub async fn land(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<Land>) -> Reply<Landed> {
    Ok(Json(Landed { commit: landing::land(&hub, id, request).await? }))
}

/// Commits what is pending, pushes the lane's branch, and opens a pull request with `gh`.
#[utoipa::path(post, path = "/api/lanes/{id}/pull-request", params(("id" = LaneId, Path)), request_body = Land,
    responses((status = 200, body = PullRequest)))]
pub async fn pull_request(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Fields(request): Fields<Land>,
) -> Reply<PullRequest> {
    Ok(Json(PullRequest { url: landing::open_pull_request(&hub, id, request).await? }))
}

/// Commits what is pending, and merges the base into the lane.
#[utoipa::path(post, path = "/api/lanes/{id}/update", params(("id" = LaneId, Path)), request_body = Update, responses((status = 200, body = Updated)))]
pub async fn update(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<Update>) -> Reply<Updated> {
    Ok(Json(landing::update(&hub, id, request.resolve).await?))
}

/// Resolves one conflict of the merge in the lane, and gives those that are left.
#[utoipa::path(post, path = "/api/lanes/{id}/conflicts", params(("id" = LaneId, Path)), request_body = ChooseSide,
    responses((status = 200, body = Updated)))]
pub async fn choose_side(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Fields(request): Fields<ChooseSide>,
) -> Reply<Updated> {
    Ok(Json(landing::choose_side(&hub, id, request).await?))
}

/// Abandons the merge that is under way in the lane.
#[utoipa::path(delete, path = "/api/lanes/{id}/update", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn abandon_update(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    landing::abandon_merge(&hub, id).await?;
    Ok(reply(board::publish(&hub, id).await?))
}

/// Cancels what AgentHub itself is doing in the lane, such as a landing or a push. Answers when that has ended.
#[utoipa::path(delete, path = "/api/lanes/{id}/operation", params(("id" = LaneId, Path)), responses((status = 200, body = Cancelled)))]
pub async fn cancel_operation(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<Cancelled> {
    let operation = board::publish(&hub, id).await?.operation;
    operations::cancel(&hub, id).await;
    Ok(Json(Cancelled { operation }))
}

/// The repository's `.agenthub.toml`, and whether it is trusted as it is.
#[utoipa::path(get, path = "/api/lanes/{id}/trust", params(("id" = LaneId, Path)), responses((status = 200, body = Trust)))]
pub async fn show_trust(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<Trust> {
    Ok(Json(trust::show(&hub, id).await?))
}

/// Lets its commands run, if it still has this digest.
#[utoipa::path(post, path = "/api/lanes/{id}/trust", params(("id" = LaneId, Path)), request_body = Accept, responses((status = 200, body = Trust)))]
pub async fn accept_trust(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<Accept>) -> Reply<Trust> {
    Ok(Json(trust::accept(&hub, id, &request.digest).await?))
}
