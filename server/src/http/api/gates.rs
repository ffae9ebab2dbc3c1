//! A lane's gates, its review and its autopilot.

use agenthub_app::hub::{Hub, autopilot, gates};
use agenthub_app::model::{Approve, Engage, Gates, LaneId, RunGates};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lanes::{LaneReply, reply};
use crate::http::extract::{Fields, Id};
use crate::http::failure::Reply;

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Review {
    /// Answer only when it is done.
    pub wait: bool,
}

/// Each gate's state and log, for the lane's files as they are now.
#[utoipa::path(get, path = "/api/lanes/{id}/gates", params(("id" = LaneId, Path)), responses((status = 200, body = Gates)))]
pub async fn list_gates(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<Gates> {
    Ok(Json(gates::list(&hub, id).await?))
}

/// Runs the checks and reviews anew.
#[utoipa::path(post, path = "/api/lanes/{id}/gates/run", params(("id" = LaneId, Path)), request_body = RunGates, responses((status = 200, body = Gates)))]
pub async fn run_gates(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<RunGates>) -> Reply<Gates> {
    Ok(Json(gates::run(&hub, id, request).await?))
}

/// Stops the check or review that is running.
#[utoipa::path(delete, path = "/api/lanes/{id}/gates/run", params(("id" = LaneId, Path)), responses((status = 200, body = Gates)))]
pub async fn stop_gates(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<Gates> {
    gates::stop(&hub, id).await;
    Ok(Json(gates::list(&hub, id).await?))
}

/// Passes an `approve` gate, for the files as they are now.
#[utoipa::path(post, path = "/api/lanes/{id}/gates/approve", params(("id" = LaneId, Path)), request_body = Approve, responses((status = 200, body = Gates)))]
pub async fn approve(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<Approve>) -> Reply<Gates> {
    Ok(Json(gates::approve(&hub, id, request).await?))
}

/// Has the other tool review the lane's changes. Its findings become comments.
#[utoipa::path(post, path = "/api/lanes/{id}/review", params(("id" = LaneId, Path)), request_body = Review, responses((status = 200, body = Gates)))]
pub async fn review(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<Review>) -> Reply<Gates> {
    Ok(Json(gates::review(&hub, id, request.wait).await?))
}

/// Switches the lane's autopilot on, with its limits renewed.
#[utoipa::path(post, path = "/api/lanes/{id}/autopilot", params(("id" = LaneId, Path)), request_body = Engage, responses((status = 200, body = LaneReply)))]
pub async fn engage(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<Engage>) -> Reply<LaneReply> {
    Ok(reply(autopilot::engage(&hub, id, request).await?))
}

/// Switches it off, and stops the gate that it is running.
#[utoipa::path(delete, path = "/api/lanes/{id}/autopilot", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn disengage(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(autopilot::disengage(&hub, id).await?))
}
