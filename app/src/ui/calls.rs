//! The server functions: thin doors onto `hub`, like the REST handlers.

#[cfg(feature = "ssr")]
use leptos::prelude::expect_context;
use leptos::prelude::server;
use leptos::server_fn::codec::{Json, JsonEncoding};
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};

#[cfg(feature = "ssr")]
use super::drawn;
#[cfg(feature = "ssr")]
use crate::hub::{self, Hub, access, lanes, messages, runs, status, tools, usage};
use crate::model::*;

pub type Answer<T> = Result<T, Problem>;

/// Declares each server function, and a plain function of the same name to call it by. A refusal travels as a
/// successful reply, because it is an answer for the form to show, not a fault for the browser to log.
macro_rules! calls {
    ($($name:ident($($arg:ident: $type:ty),*) -> $output:ty = |$hub:pat_param| $body:expr;)+) => {$(
        #[cfg_attr(not(feature = "ssr"), allow(dead_code, reason = "the browser uses only its `Call`"))]
        mod $name {
            use super::*;

            #[server(name = Call, prefix = "/fn", input = Json)]
            pub async fn $name($($arg: $type),*) -> Answer<Answer<$output>> {
                let $hub = &expect_context::<Hub>();
                let answer: Result<$output> = $body;
                Ok(answer.map_err(Problem::from))
            }
        }

        #[cfg(feature = "ssr")]
        pub async fn $name($($arg: $type),*) -> Answer<$output> {
            $name::$name($($arg),*).await?
        }

        #[cfg(not(feature = "ssr"))]
        pub fn $name($($arg: $type),*) -> impl Future<Output = Answer<$output>> {
            super::client::call(&$name::Call { $($arg),* })
        }
    )+};
}

calls! {
    ping() -> () = |_| Ok(());
    sign_out() -> () = |hub| match expect_context() {
        access::Caller::Browser { id_hash, .. } => access::sign_out(hub, Some(&id_hash)).await.map(drop),
        _ => Ok(()),
    };
    invite(page_origin: String) -> Invitation = |hub| access::invite(hub, &page_origin);

    pipelines(directory: String) -> Vec<Pipeline> = |_| hub::pipelines::list(&directory).await;
    suggest_paths(typed: String) -> Vec<String> = |hub| lanes::paths::suggest(hub, typed).await;
    preview_worktree(request: NewWorktree) -> WorktreePreview = |_| lanes::preview_worktree(request).await;
    ensure_lane(request: EnsureLane) -> Ensured = |hub| lanes::ensure(hub, request).await;
    create_worktree(request: NewWorktree) -> Lane = |hub| lanes::create_worktree(hub, request).await;
    edit_lane(id: LaneId, request: EditLane) -> () = |hub| lanes::edit(hub, id, request).await.map(drop);
    set_stage(id: LaneId, stage: String) -> () = |hub| hub::pipelines::set_stage(hub, id, &stage).await.map(drop);
    cancel_operation(id: LaneId) -> () = |hub| {
        hub::operations::cancel(hub, id).await;
        Ok(())
    };
    plan_removal(id: LaneId) -> RemovalPlan = |hub| lanes::plan_removal(hub, id).await;
    remove_lane(id: LaneId, options: RemoveLane) -> Removed = |hub| lanes::remove(hub, id, options).await;

    binary(tool: Tool) -> Binary = |hub| tools::binary(hub, tool).await;
    catalogue(tool: Tool) -> Catalogue = |hub| tools::catalogue(hub, tool).await;
    start(id: LaneId, request: StartRun) -> () = |hub| runs::start(hub, id, request).await.map(drop);
    stop(id: LaneId) -> () = |hub| runs::stop(hub, id).await.map(drop);
    interrupt(id: LaneId) -> () = |hub| runs::interrupt(hub, id).await.map(drop);
    answer(id: LaneId, request: String, choice: String) -> () = |hub| status::answer(hub, id, request, choice).await.map(drop);
    mark_read(id: LaneId) -> () = |hub| status::mark_read(hub, id).await.map(drop);
    send_message(id: LaneId, new: NewMessage) -> () = |hub| messages::send(hub, id, new).await.map(drop);
    message(lane: LaneId, id: MessageId) -> Message = |hub| messages::get(hub, lane, id).await;
    edit_message(lane: LaneId, id: MessageId, request: EditMessage) -> () = |hub| messages::edit(hub, lane, id, request).await.map(drop);
    cancel_message(lane: LaneId, id: MessageId) -> () = |hub| messages::cancel(hub, lane, id).await.map(drop);
    history(query: HistoryQuery) -> RunPage = |hub| runs::history(hub, query).await;

    costs(locale: Locale) -> Costs = |hub| drawn::costs::costs(hub, locale).await;
    run_costs(locale: Locale, lane: Option<LaneId>, runs: Vec<RunId>) -> Vec<(RunId, String)> = |hub| drawn::costs::of_runs(hub, locale, lane, runs).await;
    price(locale: Locale, model: String) -> TypedPrice = |hub| drawn::costs::price(hub, locale, model).await;
    set_price(typed: TypedPrice) -> () = |hub| async { usage::set_price(hub, typed.model.clone(), usage::parse_price(&typed)?).await }.await;
    analytics(locale: Locale, scope: Scope, by_tokens: bool, query: String) -> Listing = |hub| drawn::analytics::page(hub, locale, scope, by_tokens, query).await;
    sessions(locale: Locale, scope: Scope, query: SessionQuery) -> Listing = |hub| drawn::sessions::listing(hub, locale, scope, query).await;
    session_heading(locale: Locale, id: String, base: String, thread: Option<i64>) -> Heading = |hub| drawn::sessions::heading(hub, locale, id, base, thread).await;
    session_choices(locale: Locale, scope: Scope, cwd: String, chosen: String) -> Vec<(String, String)> = |hub| drawn::sessions::choices(hub, locale, scope, cwd, chosen).await;
    conversation(locale: Locale, id: String, passage: Passage) -> ([String; 2], Stretch) = |hub| drawn::conversation::page(hub, locale, id, passage).await;

    draw(locale: Locale, of: Drawn, lane: Option<LaneId>, address: String) -> String = |hub| drawn::of_work(hub, locale, of, lane, &address).await;
    needs_trust(id: LaneId) -> bool = |hub| hub::trust::show(hub, id).await.map(|trust| trust.offers_setup);

    trash() -> Vec<TrashEntry> = |hub| lanes::trash::list(hub).await;
    restore(id: LaneId) -> Lane = |hub| lanes::trash::restore(hub, id).await;
    delete_for_good(id: LaneId) -> () = |hub| lanes::trash::delete(hub, id).await;
}

impl FromServerFnError for Problem {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Error::internal(error).into()
    }
}
