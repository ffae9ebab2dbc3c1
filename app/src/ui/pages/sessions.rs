//! `/sessions`: every session of both tools, to filter and search.

use leptos::prelude::*;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_location;

use super::PageTitle;
use crate::model::{Listing, SessionQuery};
use crate::ui::address::{changed, in_query, query_field};
use crate::ui::filters::{Filters, scope};
use crate::ui::task::live;
use crate::ui::widgets::answered;
use crate::ui::{calls, words};

#[component]
pub fn SessionsPage() -> impl IntoView {
    let (scope, typed, skip, here) = (scope(), query_field("q"), in_query("skip"), use_location());
    let query = move || SessionQuery { q: Some(typed.get()), skip: skip.read().parse().unwrap_or(0), cwd: None };
    let listing = live(move || calls::sessions(words::locale(), scope.get(), query()));
    let projects =
        Signal::derive(move || listing.get().and_then(Result::ok).map(|listing| listing.projects).unwrap_or_default());
    let show = move |Listing { html, projects, total, next }| {
        let link = |part: String, label: Signal<String>| view! { <a class="button" href=changed(&here, &["skip"], &part)>{label}</a> };
        let count = if projects.is_empty() {
            move_tr!("sessions-none")
        } else {
            move_tr!("sessions-count", { "count" => total, "shown" => words::language().count(total as u64) })
        };
        view! {
            <p class="hint" role="status">{count}</p>
            <ul class="rows" inner_html=html></ul>
            <div class="buttons">
                {(!skip.read().is_empty()).then(|| link(String::new(), move_tr!("sessions-newest")))}
                {next.map(|next| link(format!("skip={next}"), move_tr!("sessions-older")))}
            </div>
        }
        .into_any()
    };
    view! {
        <PageTitle text=move_tr!("sessions-title") />
        <div class="page">
            <h1>{move_tr!("sessions-title")}</h1>
            <input type="search" maxlength="500" placeholder=move_tr!("sessions-search") aria-label=move_tr!("sessions-search") bind:value=typed />
            <Filters projects />
            {answered(listing, show)}
        </div>
    }
    .into_any()
}
