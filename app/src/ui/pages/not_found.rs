//! An address that names nothing, such as a lane that has been removed.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::PageTitle;

#[component]
pub fn NotFound() -> impl IntoView {
    #[cfg(feature = "ssr")]
    expect_context::<leptos_axum::ResponseOptions>().set_status(axum::http::StatusCode::NOT_FOUND);
    view! {
        <PageTitle text=move_tr!("not-found-title") />
        <div class="empty">
            <h1>{move_tr!("not-found-title")}</h1>
            <p>{move_tr!("not-found-text")}</p>
            <div class="buttons">
                <a class="button primary" href="/">{move_tr!("nav-workspace")}</a>
                <a class="button" href="/trash">{move_tr!("trash-title")}</a>
            </div>
        </div>
    }
    .into_any()
}
