//! Runs, and the installed tools.

use agenthub_app::hub::{Hub, runs, tools};
use agenthub_app::model::{Binary, Catalogue, HistoryQuery, LaneId, Run, RunId, RunPage, StartRun, Started};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::lanes::{LaneReply, reply};
use crate::http::extract::{Fields, Id, Params};
use crate::http::failure::Reply;

#[derive(Serialize, ToSchema)]
pub struct RunReply {
    run: Run,
}

#[derive(Serialize, ToSchema)]
pub struct RunsReply {
    runs: Vec<Run>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StartInLane {
    lane_id: LaneId,
    initial_prompt: Option<String>,
    #[serde(flatten)]
    start: StartRun,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ToolQuery {
    /// `claude` unless given.
    tool: Option<String>,
}

/// Starts the lane's tool, or adopts its live run.
#[utoipa::path(post, path = "/api/lanes/{id}/start", params(("id" = LaneId, Path)), request_body = StartRun,
    responses((status = 200, body = Started)))]
pub async fn start(State(hub): State<Hub>, Id(id): Id<LaneId>, Fields(request): Fields<StartRun>) -> Reply<Started> {
    Ok(Json(runs::start(&hub, id, request).await?))
}

/// The same as starting a lane, with the lane named in the body.
#[utoipa::path(post, path = "/api/run", request_body = StartInLane, responses((status = 200, body = Started)))]
pub async fn start_in_lane(State(hub): State<Hub>, Fields(request): Fields<StartInLane>) -> Reply<Started> {
    let prompt = request.initial_prompt.filter(|prompt| !prompt.is_empty()).or(request.start.prompt);
    Ok(Json(runs::start(&hub, request.lane_id, StartRun { prompt, ..request.start }).await?))
}

/// Ends the agent and all that it started.
#[utoipa::path(post, path = "/api/lanes/{id}/stop", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn stop(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(runs::stop(&hub, id).await?))
}

/// Presses Esc in the agent, which ends its turn.
#[utoipa::path(post, path = "/api/lanes/{id}/interrupt", params(("id" = LaneId, Path)), responses((status = 200, body = LaneReply)))]
pub async fn interrupt(State(hub): State<Hub>, Id(id): Id<LaneId>) -> Reply<LaneReply> {
    Ok(reply(runs::interrupt(&hub, id).await?))
}

/// The live runs.
#[utoipa::path(get, path = "/api/run", responses((status = 200, body = RunsReply)))]
pub async fn live(State(hub): State<Hub>) -> Reply<RunsReply> {
    Ok(Json(RunsReply { runs: runs::live(&hub).await? }))
}

/// All runs, newest first.
#[utoipa::path(get, path = "/api/run/history", params(HistoryQuery), responses((status = 200, body = RunPage)))]
pub async fn history(State(hub): State<Hub>, Params(query): Params<HistoryQuery>) -> Reply<RunPage> {
    Ok(Json(runs::history(&hub, query).await?))
}

/// One run.
#[utoipa::path(get, path = "/api/run/{id}", params(("id" = RunId, Path)), responses((status = 200, body = RunReply)))]
pub async fn show_run(State(hub): State<Hub>, Id(id): Id<RunId>) -> Reply<RunReply> {
    Ok(Json(RunReply { run: runs::get(&hub, id).await? }))
}

/// Where a tool is installed, and its version.
#[utoipa::path(get, path = "/api/run/binary", params(ToolQuery), responses((status = 200, body = Binary)))]
pub async fn binary(State(hub): State<Hub>, Params(query): Params<ToolQuery>) -> Reply<Binary> {
    Ok(Json(tools::binary(&hub, tools::requested(&query.tool)?.unwrap_or_default()).await?))
}

/// The models and effort levels that the installed tool lists.
#[utoipa::path(get, path = "/api/run/models", params(ToolQuery), responses((status = 200, body = Catalogue)))]
pub async fn models(State(hub): State<Hub>, Params(query): Params<ToolQuery>) -> Reply<Catalogue> {
    Ok(Json(tools::catalogue(&hub, tools::requested(&query.tool)?.unwrap_or_default()).await?))
}
