//! Health, sign-in links, signing browsers out, and replacing the token.

use agenthub_app::hub::{Hub, access};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::Server;
use crate::http::failure::Reply;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Health {
    pub ok: bool,
    pub version: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SignInLink {
    pub url: String,
    /// The same code at each origin of `config.toml`.
    pub other_urls: Vec<String>,
    pub expires_in_seconds: u64,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Count {
    pub count: u64,
}

impl SignInLink {
    pub fn issue(server: &Server) -> Self {
        let code = access::issue_code(&server.hub);
        Self {
            url: access::sign_in_link(&server.site.url(), &code),
            other_urls: server.site.configured_urls().map(|url| access::sign_in_link(url, &code)).collect(),
            expires_in_seconds: access::CODE_LIFETIME.as_secs(),
        }
    }
}

/// Whether the server is up. Needs no credential.
#[utoipa::path(get, path = "/api/health", security(()), responses((status = 200, body = Health)))]
pub async fn health() -> Json<Health> {
    Json(Health { ok: true, version: env!("CARGO_PKG_VERSION").into() })
}

/// Makes a link that signs one browser in.
#[utoipa::path(post, path = "/api/browsers", responses((status = 200, body = SignInLink)))]
pub async fn sign_in_link(State(server): State<Server>) -> Json<SignInLink> {
    Json(SignInLink::issue(&server))
}

/// Signs every browser out.
#[utoipa::path(delete, path = "/api/browsers", responses((status = 200, body = Count)))]
pub async fn sign_out_browsers(State(hub): State<Hub>) -> Reply<Count> {
    Ok(Json(Count { count: access::sign_out(&hub, None).await? }))
}

/// Writes a new token to its file, and signs every browser out. The count is theirs.
#[utoipa::path(post, path = "/api/token", responses((status = 200, body = Count)))]
pub async fn rotate_token(State(hub): State<Hub>) -> Reply<Count> {
    Ok(Json(Count { count: access::rotate_token(&hub).await? }))
}
