//! Races, hand-offs, and continuing after a usage limit.

use agenthub_app::hub::{Hub, handoff, later, race};
use agenthub_app::model::{ContinueLater, HandOff, LaneId, NewRace};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lanes::{LaneReply, LanesReply, reply};
use crate::http::extract::{Fields, Id};
use crate::http::failure::{Failure, Reply};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Brief {
    pub brief: String,
}

/// Makes a worktree lane for each contender, and starts them all on the prompt.
#[utoipa::path(post, path = "/api/races", request_body = NewRace, responses((status = 201, body = LanesReply)))]
pub async fn start_race(
    State(hub): State<Hub>,
    Fields(request): Fields<NewRace>,
) -> Result<(StatusCode, Json<LanesReply>), Failure> {
    Ok((StatusCode::CREATED, Json(LanesReply { lanes: race::start(&hub, request).await? })))
}

/// The lanes that have this `race_id`.
#[utoipa::path(get, path = "/api/races/{id}", params(("id" = LaneId, Path)), responses((status = 200, body = LanesReply)))]
pub async fn show_race(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LanesReply> {
    Ok(Json(LanesReply { lanes: race::rivals(&hub, id)? }))
}

/// What a hand-off would tell the other tool.
#[utoipa::path(get, path = "/api/lanes/{id}/handoff", params(("id" = LaneId, Path)), responses((status = 200, body = Brief)))]
pub async fn brief(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<Brief> {
    Ok(Json(Brief { brief: handoff::brief(&hub, id).await? }))
}

/// Continues the lane's work with the other tool, in a new worktree lane.
#[utoipa::path(post, path = "/api/lanes/{id}/handoff", params(("id" = LaneId, Path)), request_body = HandOff, responses((status = 201, body = LaneReply)))]
pub async fn hand_off(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Fields(request): Fields<HandOff>,
) -> Result<(StatusCode, Json<LaneReply>), Failure> {
    Ok((StatusCode::CREATED, reply(handoff::hand_off(&hub, id, request).await?)))
}

/// Tells a limited lane's agent to continue, once, when the limit resets.
#[utoipa::path(post, path = "/api/lanes/{id}/continue", params(("id" = LaneId, Path)), request_body = ContinueLater, responses((status = 200, body = LaneReply)))]
pub async fn continue_later(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Fields(request): Fields<ContinueLater>,
) -> Reply<LaneReply> {
    Ok(reply(later::schedule(&hub, id, request).await?))
}

/// Calls that off.
#[utoipa::path(delete, path = "/api/lanes/{id}/continue", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn cancel_continuing(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(later::cancel(&hub, id).await?))
}
