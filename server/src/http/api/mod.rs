//! The REST routes. The OpenAPI description is generated from this same list.

pub mod access;
pub mod changes;
mod comments;
pub mod gates;
mod images;
pub mod landing;
pub mod lanes;
mod push;
pub mod runs;
mod sessions;
pub mod steering;
pub mod teamwork;
pub mod trash;
mod usage;

use agenthub_app::model::Since;
use axum::routing::{MethodFilter, get, on};
use axum::{Json, Router};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, HttpMethod, Ref, ResponseBuilder};
use utoipa::{OpenApi, Path};

use super::Server;
pub use super::failure::ErrorReply;
use super::sockets::{console, events, screens};

/// A handler's method and path are in its own `utoipa::path`.
macro_rules! api {
    ($($module:ident: $($handler:ident),+;)+) => {
        #[derive(OpenApi)]
        #[openapi(
            info(title = "AgentHub"),
            paths($($($module::$handler),+),+),
            components(schemas(ErrorReply, Since)),
            security(("token" = []))
        )]
        struct Description;

        fn handlers() -> Router<Server> {
            pastey::paste! {
                Router::new()$($(.route(
                    &$module::[<__path_ $handler>]::path(),
                    on(filter(&$module::[<__path_ $handler>]::methods()), $module::$handler),
                ))+)+
            }
        }
    };
}

api! {
    access: health, sign_in_link, sign_out_browsers, rotate_token;
    push: push_key, subscribe, unsubscribe;
    events: events;
    screens: screens;
    images: upload_image, show_image;
    lanes: pipelines, list, ensure, worktree, show, edit, remove, removal, stage;
    runs: start, stop, interrupt, live, start_in_lane, history, binary, models, show_run;
    steering: answer, read, wait, send, show_message, edit_message, cancel_message;
    changes: list_changes, diff, changed_image, reviewed, list_checkpoints, restore_checkpoint;
    comments: list_comments, add_comment, dismiss_comment, send_comments, mark_viewed;
    landing: show_plan, land, choose_side, pull_request, update, abandon_update, cancel_operation, show_trust, accept_trust;
    gates: list_gates, run_gates, stop_gates, approve, review, engage, disengage;
    teamwork: start_race, show_race, brief, hand_off, continue_later, cancel_continuing;
    console: console, shell;
    sessions: list_sessions, show_session, conversation;
    usage: report, csv, index, limits, waiting, prices, set_price, unset_price;
    trash: list_trash, empty, delete, restore;
}

fn filter(methods: &[HttpMethod]) -> MethodFilter {
    match methods {
        [HttpMethod::Get] => MethodFilter::GET,
        [HttpMethod::Post] => MethodFilter::POST,
        [HttpMethod::Patch] => MethodFilter::PATCH,
        [HttpMethod::Delete] => MethodFilter::DELETE,
        _ => unreachable!("a handler has one of these methods"),
    }
}

/// The description is made for each request, since keeping it would take 5 MB.
pub fn routes() -> Router<Server> {
    handlers().route("/api/openapi.json", get(async || Json(with_shared_parts(Description::openapi()))))
}

/// The credential and the error reply, which are the same for every route.
fn with_shared_parts(mut description: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", token);
    let body = Content::new(Some(Ref::from_schema_name("ErrorReply")));
    let error = ResponseBuilder::new().description("An error").content("application/json", body).build();
    for path in description.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), error.clone().into());
        }
    }
    description
}
