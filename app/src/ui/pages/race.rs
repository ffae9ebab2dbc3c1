//! `/races/:id`: the lanes of a race, side by side.

use leptos::prelude::*;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_params_map;

use super::PageTitle;
use crate::model::Drawn;
use crate::ui::drawing::Drawing;
use crate::ui::workspace::workspace;

#[component]
pub fn RacePage() -> impl IntoView {
    let (params, workspace) = (use_params_map(), workspace());
    let id = Memo::new(move |_| params.read().get_str("id")?.parse().ok());
    // It shows costs too.
    let costs = Memo::new(move |_| workspace.costs.read().lanes.clone());
    Effect::watch(move || costs.get(), move |_, _, _| workspace.work_version.update(|version| *version += 1), false);
    view! {
        <PageTitle text=move_tr!("race") />
        <div class="race">
            <h1>{move_tr!("race")}</h1>
            {move || view! { <Drawing of=Drawn::Comparison lane=id.get() /> }}
        </div>
    }
    .into_any()
}
