//! The Leptos app behind axum: rendering its pages, and running its server functions.

use std::sync::Arc;

use agenthub_app::hub::access::Caller;
use agenthub_app::hub::{Hub, board};
use agenthub_app::model::{Boot, Error, LaneId};
use agenthub_app::ui::{self, App, Part};
use axum::Extension;
use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{IntoResponse, Response};
use leptos::nonce::use_nonce;
use leptos::prelude::*;
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;

use super::extract::{Id, Params};
use super::failure::Failure;
use super::{assets, extract};

/// Asks for the caller so that a request which the guard let by without one gets no page.
pub async fn render(State(hub): State<Hub>, _: Extension<Caller>, request: Request) -> Result<Response, Failure> {
    if !request.method().is_safe() {
        return Err(Error::NoSuchRoute.into());
    }
    let boot = board::boot(&hub, extract::language(request.headers())).await?;
    let context = move || provide_context(hub.clone());
    // Leptos clones what renders a page, so the lanes are shared until it runs.
    let boot = Arc::new(boot);
    Ok(leptos_axum::render_app_async_with_context(context, move || document(Boot::clone(&boot)))(request).await)
}

pub async fn call(State(hub): State<Hub>, Extension(caller): Extension<Caller>, request: Request) -> Response {
    let context = move || {
        provide_context(hub.clone());
        provide_context(caller.clone());
    };
    leptos_axum::handle_server_fns_with_context(context, request).await.into_response()
}

/// Some lines of a diff, as HTML for a page to put in place.
pub async fn diff_part(
    State(hub): State<Hub>,
    Id(lane): Id<LaneId>,
    Params(part): Params<Part>,
) -> Result<String, Failure> {
    Ok(ui::diff_part(&hub, lane, part).await?)
}

/// Nothing is loaded from another host, and no inline script runs but Leptos's own data. xterm.js needs inline styles.
pub fn content_policy(nonce: Option<&str>) -> String {
    let nonce = nonce.map(|nonce| format!(" 'nonce-{nonce}'")).unwrap_or_default();
    format!(
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'{nonce}; style-src 'self' 'unsafe-inline'; \
         img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
}

/// What the head of every page holds.
pub fn common_head() -> impl IntoView {
    view! {
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
        <link rel="icon" type="image/svg+xml" href=assets::ICON_SVG.url />
        <link rel="apple-touch-icon" href=assets::APP_ICON_PNG.url />
        <link rel="manifest" href=assets::APP_WEBMANIFEST.url />
        <link rel="stylesheet" href=assets::STYLE_CSS.url />
    }
}

fn document(boot: Boot) -> impl IntoView {
    let (language, json) = (boot.language, board::boot_json(&boot));
    if let Ok(policy) = HeaderValue::from_str(&content_policy(use_nonce().as_deref())) {
        expect_context::<ResponseOptions>().insert_header(CONTENT_SECURITY_POLICY, policy);
    }
    view! {
        <!DOCTYPE html>
        <html lang=language.as_str()>
            <head>
                {common_head()}
                <link rel="preload" href=assets::APP_BG_WASM.url r#as="fetch" crossorigin="anonymous" />
                <script type="module" src=assets::MAIN_JS.url></script>
                <meta name="service-worker" content=assets::SERVICE_WORKER_JS.url />
                <MetaTags />
                <script type="application/json" id="boot" inner_html=json></script>
            </head>
            <body>
                <App boot />
            </body>
        </html>
    }
}
