//! `/runs`: the runs of every lane.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::PageTitle;
use crate::ui::runs::{ActiveRuns, RunHistory};

#[component]
pub fn RunsPage() -> impl IntoView {
    view! {
        <PageTitle text=move_tr!("runs-title") />
        <div class="page">
            <h1>{move_tr!("runs-title")}</h1>
            <ActiveRuns />
            <section>
                <h2>{move_tr!("runs-history")}</h2>
                <RunHistory lane_id=None />
            </section>
        </div>
    }
    .into_any()
}
