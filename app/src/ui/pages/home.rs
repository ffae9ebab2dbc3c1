//! `/`: the Workspace with no lane chosen.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::PageTitle;
use crate::ui::runs::ActiveRuns;
use crate::ui::strip::AddLaneLink;
use crate::ui::workspace::workspace;

#[component]
pub fn HomePage() -> impl IntoView {
    let lanes = workspace().lanes;
    let welcome = || {
        view! {
            <div class="empty">
                <h1>{move_tr!("welcome-title")}</h1>
                <p>{move_tr!("welcome-text")}</p>
                <AddLaneLink />
            </div>
        }
    };
    view! {
        <PageTitle text=move_tr!("nav-workspace") />
        <Show when=move || !lanes.read().is_empty() fallback=welcome>
            <div class="page">
                <h1>{move_tr!("nav-workspace")}</h1>
                <p class="hint">{move_tr!("home-hint")}</p>
                <div class="buttons"><a class="button" href="?race">{move_tr!("race-title")}</a></div>
                <ActiveRuns />
            </div>
        </Show>
    }
    .into_any()
}
