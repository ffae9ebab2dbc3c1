//! Status marks, tool badges, counts of lines, and times.

use leptos::prelude::*;
use leptos_fluent::tr;

use crate::model::{Lane, Time, Tool};
use crate::ui::{bridge, words};

/// A shape for each status. The words always stand beside it.
#[component]
pub fn StatusMark(#[prop(into)] status: Signal<&'static str>) -> impl IntoView {
    view! { <span class="mark" data-status=status aria-hidden="true"></span> }
}

/// Claude is the default, so its lanes carry no badge. Runs are badged `always`.
#[component]
pub fn ToolBadge(tool: Tool, #[prop(optional)] always: bool) -> impl IntoView {
    (always || tool == Tool::Codex)
        .then(|| view! { <span class="badge" data-tool=tool.as_str()>{tool.product_name()}</span> })
}

/// Filled in by the browser, which knows the reader's time zone.
#[component]
pub fn LocalTime(time: Time) -> impl IntoView {
    let text = RwSignal::new(String::new());
    Effect::new(move || text.set(bridge::format_time(time.0 as f64, words::language().as_str())));
    view! { <time datetime=time.to_string()>{text}</time> }.into_any()
}

/// The lines that a lane has added and removed, if it has changed anything, or a mark if they can't be counted.
#[component]
pub fn Counts(lane: Memo<Lane>) -> impl IntoView {
    let counts = move || {
        let lane = lane.read();
        if let Some(problem) = lane.changes_problem.as_ref().filter(|_| !lane.is_being_created()) {
            let reason = problem.message(words::language());
            return Some(
                view! { <span class="counts unknown" title=reason>{tr!("changes-unknown")}</span> }.into_any(),
            );
        }
        let changes = lane.changes.as_ref().filter(|all| all.files > 0)?;
        let added = format!("+{}", changes.added);
        let removed = format!(" −{}", changes.removed);
        Some(
            view! { <span class="counts"><span class="plus">{added}</span><span class="minus">{removed}</span></span> }
                .into_any(),
        )
    };
    counts.into_any()
}
