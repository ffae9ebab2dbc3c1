//! Usage, prices and limits.

use agenthub_app::hub::Hub;
use agenthub_app::hub::indexer::{self, Progress};
use agenthub_app::hub::usage::{self, Prices, View};
use agenthub_app::model::{LaneId, Limit, Price, Result, Scope, UsageReport};
use axum::Json;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::http::extract::{Fields, Params};
use crate::http::failure::{Failure, Reply};

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct Split {
    /// `day` unless given: any of `day`, `tool`, `model`, `project`, `session`, `lane` and `run`, with commas.
    by: String,
}

#[derive(Serialize, ToSchema)]
pub struct IndexReply {
    /// `counting`, then `indexing` the text for search, then `done`; or `failed`.
    state: &'static str,
    percent: u8,
    faults: Vec<Fault>,
}

#[derive(Serialize, ToSchema)]
pub struct Fault {
    path: String,
    /// Null if the file couldn't be read at all.
    bad_lines: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct LimitsReply {
    limits: Vec<Limit>,
}

#[derive(Serialize, ToSchema)]
pub struct WaitingReply {
    lanes: Vec<Waited>,
}

#[derive(Serialize, ToSchema)]
pub struct Waited {
    lane_id: LaneId,
    seconds: u64,
}

#[derive(Serialize, ToSchema)]
pub struct PricesReply {
    #[schema(value_type = std::collections::BTreeMap<String, Price>)]
    prices: Prices,
}

/// US dollars for a million tokens.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetPrice {
    model: String,
    input: f64,
    output: f64,
    cache_read: f64,
    cache_write: f64,
    cache_write_1h: Option<f64>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct OfModel {
    model: String,
}

/// Reads the usage once all of the history has been counted.
pub async fn counted<T: Send + 'static>(
    hub: &Hub,
    scope: Scope,
    read: impl FnOnce(View) -> Result<T> + Send + 'static,
) -> Result<T> {
    indexer::counted(hub).await?;
    usage::look(hub, scope, read).await
}

/// Tokens, and their cost at API prices.
#[utoipa::path(get, path = "/api/usage", params(Split, Scope), responses((status = 200, body = UsageReport)))]
pub async fn report(
    State(hub): State<Hub>,
    Params(split): Params<Split>,
    Params(scope): Params<Scope>,
) -> Reply<UsageReport> {
    let by = usage::dimensions(&split.by)?;
    Ok(Json(counted(&hub, scope, move |view| view.report(&by)).await?))
}

/// The same rows, for a spreadsheet.
#[utoipa::path(get, path = "/api/usage.csv", params(Split, Scope), responses((status = 200, content_type = "text/csv")))]
pub async fn csv(
    State(hub): State<Hub>,
    Params(split): Params<Split>,
    Params(scope): Params<Scope>,
) -> Result<impl IntoResponse, Failure> {
    let by = usage::dimensions(&split.by)?;
    let bytes = counted(&hub, scope, move |view| usage::csv(&view.report(&by)?.rows, &by)).await?;
    Ok(([(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, "attachment; filename=usage.csv")], bytes))
}

/// How far the transcripts have been read, and those with faults.
#[utoipa::path(get, path = "/api/usage/index", responses((status = 200, body = IndexReply)))]
pub async fn index(State(hub): State<Hub>) -> Reply<IndexReply> {
    let (state, percent) = match indexer::progress(&hub) {
        Progress::Counting(percent) => ("counting", percent),
        Progress::Indexing(percent) => ("indexing", percent),
        Progress::Done => ("done", 100),
        Progress::Failed(_) => ("failed", 0),
    };
    let faults = usage::look(&hub, Scope::default(), |view| view.faults()).await?;
    Ok(Json(IndexReply {
        state,
        percent,
        faults: faults.into_iter().map(|(path, bad_lines)| Fault { path, bad_lines }).collect(),
    }))
}

/// How much of each allowance was used when a tool last said so.
#[utoipa::path(get, path = "/api/usage/limits", responses((status = 200, body = LimitsReply)))]
pub async fn limits(State(hub): State<Hub>) -> Reply<LimitsReply> {
    Ok(Json(LimitsReply { limits: counted(&hub, Scope::default(), |view| view.limits()).await? }))
}

/// How long each lane's agent waited for the user to answer its requests.
#[utoipa::path(get, path = "/api/usage/waiting", params(Scope), responses((status = 200, body = WaitingReply)))]
pub async fn waiting(State(hub): State<Hub>, Params(scope): Params<Scope>) -> Reply<WaitingReply> {
    let waited = usage::look(&hub, scope, |view| view.waiting()).await?;
    Ok(Json(WaitingReply { lanes: waited.into_iter().map(|(lane_id, seconds)| Waited { lane_id, seconds }).collect() }))
}

/// The user's own prices, by model.
#[utoipa::path(get, path = "/api/prices", responses((status = 200, body = PricesReply)))]
pub async fn prices(State(hub): State<Hub>) -> Reply<PricesReply> {
    Ok(Json(PricesReply { prices: usage::look(&hub, Scope::default(), |view| Ok(view.prices)).await? }))
}

/// Sets a model's price, for all of its history.
#[utoipa::path(post, path = "/api/prices", request_body = SetPrice, responses((status = 200, body = PricesReply)))]
pub async fn set_price(State(hub): State<Hub>, Fields(request): Fields<SetPrice>) -> Reply<PricesReply> {
    let SetPrice { model, input, output, cache_read, cache_write, cache_write_1h } = request;
    usage::set_price(&hub, model, Some(Price { input, output, cache_read, cache_write, cache_write_1h })).await?;
    prices(State(hub)).await
}

/// Takes the user's price for a model away.
#[utoipa::path(delete, path = "/api/prices", params(OfModel), responses((status = 200, body = PricesReply)))]
pub async fn unset_price(State(hub): State<Hub>, Params(OfModel { model }): Params<OfModel>) -> Reply<PricesReply> {
    usage::set_price(&hub, model, None).await?;
    prices(State(hub)).await
}
