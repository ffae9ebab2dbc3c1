//! The tools' sessions.

use agenthub_app::hub::Hub;
use agenthub_app::hub::sessions::{Details, Sessions};
use agenthub_app::model::{Conversation, Passage, Scope, Session, SessionPage, SessionQuery, Thread};
use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::usage::counted;
use crate::http::extract::{Id, Params};
use crate::http::failure::Reply;

#[derive(Serialize, ToSchema)]
pub struct SessionReply {
    session: Session,
    forked_from: Option<String>,
    /// Empty once the tool has deleted the transcripts.
    threads: Vec<Thread>,
}

/// Lists or searches the sessions, 40 at a time.
#[utoipa::path(get, path = "/api/sessions", params(SessionQuery, Scope), responses((status = 200, body = SessionPage)))]
pub async fn list_sessions(
    State(hub): State<Hub>,
    Params(query): Params<SessionQuery>,
    Params(scope): Params<Scope>,
) -> Reply<SessionPage> {
    Ok(Json(counted(&hub, scope, move |view| Sessions::new(view)?.list(&query)).await?.0))
}

/// One session.
#[utoipa::path(get, path = "/api/sessions/{id}", params(("id" = String, Path)), responses((status = 200, body = SessionReply)))]
pub async fn show_session(State(hub): State<Hub>, Id(id): Id<String>) -> Reply<SessionReply> {
    let Details { session, forked_from, threads } =
        counted(&hub, Scope::default(), move |view| Sessions::new(view)?.details(&id)).await?;
    Ok(Json(SessionReply { session, forked_from, threads }))
}

/// About 100 entries of a session's conversation.
#[utoipa::path(get, path = "/api/sessions/{id}/conversation", params(("id" = String, Path), Passage),
    responses((status = 200, body = Conversation)))]
pub async fn conversation(
    State(hub): State<Hub>,
    Id(id): Id<String>,
    Params(passage): Params<Passage>,
) -> Reply<Conversation> {
    Ok(Json(counted(&hub, Scope::default(), move |view| Sessions::new(view)?.conversation(&id, passage)).await?))
}
