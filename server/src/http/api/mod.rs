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
use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Server;
pub use super::failure::ErrorReply;
use super::sockets::{console, events, screens};

#[derive(OpenApi)]
#[openapi(info(title = "AgentHub"), components(schemas(ErrorReply, Since)), security(("token" = [])))]
struct Description;

pub fn routes() -> Router<Server> {
    let (router, mut description) = OpenApiRouter::with_openapi(Description::openapi())
        .routes(routes!(access::health))
        .routes(routes!(access::sign_in_link))
        .routes(routes!(access::sign_out_browsers))
        .routes(routes!(access::rotate_token))
        .routes(routes!(push::push_key, push::subscribe, push::unsubscribe))
        .routes(routes!(events::events))
        .routes(routes!(screens::screens))
        .routes(routes!(images::upload_image))
        .routes(routes!(images::show_image))
        .routes(routes!(lanes::pipelines))
        .routes(routes!(lanes::list))
        .routes(routes!(lanes::ensure))
        .routes(routes!(lanes::worktree))
        .routes(routes!(lanes::show, lanes::edit, lanes::remove))
        .routes(routes!(lanes::removal))
        .routes(routes!(lanes::stage))
        .routes(routes!(runs::start))
        .routes(routes!(runs::stop))
        .routes(routes!(runs::interrupt))
        .routes(routes!(steering::answer))
        .routes(routes!(steering::read))
        .routes(routes!(steering::wait))
        .routes(routes!(steering::send))
        .routes(routes!(steering::show_message, steering::edit_message, steering::cancel_message))
        .routes(routes!(changes::list_changes))
        .routes(routes!(changes::diff))
        .routes(routes!(changes::changed_image))
        .routes(routes!(changes::reviewed))
        .routes(routes!(changes::list_checkpoints))
        .routes(routes!(changes::restore_checkpoint))
        .routes(routes!(comments::list_comments, comments::add_comment))
        .routes(routes!(comments::dismiss_comment))
        .routes(routes!(comments::send_comments))
        .routes(routes!(comments::mark_viewed))
        .routes(routes!(landing::land))
        .routes(routes!(landing::pull_request))
        .routes(routes!(landing::update, landing::abandon_update))
        .routes(routes!(landing::show_trust, landing::accept_trust))
        .routes(routes!(gates::list_gates))
        .routes(routes!(gates::run_gates, gates::stop_gates))
        .routes(routes!(gates::approve))
        .routes(routes!(gates::review))
        .routes(routes!(gates::engage, gates::disengage))
        .routes(routes!(teamwork::start_race))
        .routes(routes!(teamwork::show_race))
        .routes(routes!(teamwork::brief, teamwork::hand_off))
        .routes(routes!(teamwork::continue_later, teamwork::cancel_continuing))
        .routes(routes!(console::console))
        .routes(routes!(console::shell))
        .routes(routes!(runs::live, runs::start_in_lane))
        .routes(routes!(runs::history))
        .routes(routes!(runs::binary))
        .routes(routes!(runs::models))
        .routes(routes!(runs::show_run))
        .routes(routes!(sessions::list_sessions))
        .routes(routes!(sessions::show_session))
        .routes(routes!(sessions::conversation))
        .routes(routes!(usage::report))
        .routes(routes!(usage::csv))
        .routes(routes!(usage::index))
        .routes(routes!(usage::limits))
        .routes(routes!(usage::waiting))
        .routes(routes!(usage::prices, usage::set_price, usage::unset_price))
        .routes(routes!(trash::list_trash, trash::empty))
        .routes(routes!(trash::delete))
        .routes(routes!(trash::restore))
        .split_for_parts();
    describe_shared_parts(&mut description);
    router.route("/api/openapi.json", get(async move || Json(description)))
}

/// The credential and the error reply, which are the same for every route.
fn describe_shared_parts(description: &mut utoipa::openapi::OpenApi) {
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", token);
    let body = Content::new(Some(Ref::from_schema_name("ErrorReply")));
    let error = ResponseBuilder::new().description("An error").content("application/json", body).build();
    for path in description.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), error.clone().into());
        }
    }
}
