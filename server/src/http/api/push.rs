//! Subscribing to Web Push.

use agenthub_app::hub::Hub;
use agenthub_app::hub::access::Caller;
use agenthub_app::hub::alerts::push;
use agenthub_app::model::Subscription;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::{Extension, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::access::Count;
use crate::http::extract::{self, Fields};
use crate::http::failure::Reply;

#[derive(Serialize, ToSchema)]
pub struct PushKey {
    /// The `applicationServerKey`, in base64url.
    public_key: String,
}

/// The key to subscribe with.
#[utoipa::path(get, path = "/api/push", responses((status = 200, body = PushKey)))]
pub async fn push_key(State(hub): State<Hub>) -> Reply<PushKey> {
    Ok(Json(PushKey { public_key: push::public_key(&hub).await? }))
}

/// Has notifications pushed to an endpoint, in the request's language.
#[utoipa::path(post, path = "/api/push", request_body = Subscription, responses((status = 200, body = Count)))]
pub async fn subscribe(
    State(hub): State<Hub>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    Fields(subscription): Fields<Subscription>,
) -> Reply<Count> {
    push::subscribe(&hub, &caller, subscription, extract::language(&headers)).await?;
    Ok(Json(Count { count: 1 }))
}

/// Ends an endpoint's subscription.
#[utoipa::path(delete, path = "/api/push", request_body = Subscription, responses((status = 200, body = Count)))]
pub async fn unsubscribe(State(hub): State<Hub>, Fields(subscription): Fields<Subscription>) -> Reply<Count> {
    Ok(Json(Count { count: push::unsubscribe(&hub, &subscription.endpoint).await? }))
}
