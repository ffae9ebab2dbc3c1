//! From an error to its reply, in the caller's language.

use agenthub_app::model::{Error, Problem, Unsaved};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::UPGRADE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{extract, sign_in};

pub type Reply<T> = Result<Json<T>, Failure>;

/// Carries an error out to [`word`], which knows the language.
#[derive(Clone)]
pub struct Failure(pub Error);

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ErrorReply {
    pub error: ErrorDetails,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ErrorDetails {
    pub code: String,
    pub message: String,
    /// With `EUNSAVED`: everything that blocks the removal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsaved: Vec<Unsaved>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

pub async fn word(request: Request, next: Next) -> Response {
    let language = extract::language(request.headers());
    let path = request.uri().path().to_owned();
    let is_page = request.method().is_safe() && !request.headers().contains_key(UPGRADE) && !path.starts_with("/api/");
    let mut response = next.run(request).await;
    let Some(Failure(error)) = response.extensions_mut().remove() else { return response };

    let unsaved = match &error {
        Error::Unauthorized if is_page => return sign_in::refusal(language),
        Error::Unsaved { work } => work.0.clone(),
        _ => Vec::new(),
    };
    let problem = Problem::from(error);
    let status = StatusCode::from_u16(problem.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let message = problem.message(language);
    if status.is_server_error() {
        tracing::error!("{path}: {message}");
    }
    (status, Json(ErrorReply { error: ErrorDetails { code: problem.code, message, unsaved } })).into_response()
}
