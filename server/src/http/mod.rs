//! The HTTP server: its routes, and the layers that every request passes.

pub mod api;
mod assets;
mod extract;
mod failure;
mod guard;
mod pages;
mod sign_in;
mod site;
mod sockets;

use std::sync::{Arc, LazyLock};

use agenthub_app::hub::Hub;
use agenthub_app::model::Error;
use axum::Router;
use axum::extract::{DefaultBodyLimit, FromRef, Request};
use axum::http::HeaderValue;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS,
};
use axum::middleware::{Next, from_fn, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;

use self::failure::Failure;
pub use self::site::Site;

#[derive(Clone)]
pub struct Server {
    pub hub: Hub,
    pub site: Arc<Site>,
}

impl FromRef<Server> for Hub {
    fn from_ref(server: &Server) -> Self {
        server.hub.clone()
    }
}

pub fn routes() -> Router<Server> {
    Router::new()
        .merge(api::routes())
        .route("/api/{*unknown}", any(async || Failure(Error::NoSuchRoute)))
        .route(assets::ROUTE, get(assets::serve))
        .route(sign_in::PATH, get(sign_in::page))
        .route("/fn/{name}", post(pages::call))
        .route("/parts/{id}", get(pages::diff_part))
        .method_not_allowed_fallback(async || Failure(Error::BadMethod))
        .fallback(pages::render)
}

/// The layers are listed from the innermost to the outermost. Each covers every route.
pub fn with_layers(routes: Router<Server>, server: Server) -> Router {
    routes
        .layer(from_fn(finish_writes))
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn(extract::limit_body))
        .layer(from_fn_with_state(server.clone(), guard::admit))
        .layer(from_fn(failure::word))
        .layer(map_response(protective_headers))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(4)))
        .with_state(server)
}

/// A handler is dropped when its client hangs up. One that changes something runs in a task of its own instead, so
/// that closing a tab never leaves a lane half made.
async fn finish_writes(request: Request, next: Next) -> Response {
    if request.method().is_safe() {
        return next.run(request).await;
    }
    tokio::spawn(next.run(request)).await.unwrap_or_else(|panic| Failure(Error::internal(panic)).into_response())
}

async fn protective_headers(mut response: Response) -> Response {
    static POLICY: LazyLock<String> = LazyLock::new(|| pages::content_policy(None));
    let defaults = [
        (CACHE_CONTROL, "no-store"),
        (CONTENT_SECURITY_POLICY, POLICY.as_str()),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
    ];
    for (name, value) in defaults {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
