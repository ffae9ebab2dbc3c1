//! The filters that the Sessions and Analytics pages share. They live in the address.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use super::address::{in_query, query_field};
use super::widgets::{Choice, Control, Field, Select};
use super::workspace::workspace;
use crate::model::{Scope, Tool};

pub fn scope() -> Memo<Scope> {
    let [tool, project, lane, since, until] = ["tool", "project", "laneId", "since", "until"].map(in_query);
    Memo::new(move |_| Scope {
        tool: Some(tool.get()),
        project: Some(project.get()),
        lane_id: lane.read().parse().ok(),
        since: Some(since.get()),
        until: Some(until.get()),
        tz: None,
    })
}

#[component]
pub fn Filters(projects: Signal<Vec<String>>) -> impl IntoView {
    let workspace = workspace();
    let select = |id: &'static str, by: &'static str, choices: Signal<Vec<Choice>>| {
        let value = query_field(id);
        let choices = Memo::new(move |_| {
            let mut all = vec![Choice::new("", tr!("filter-all"))];
            all.extend(choices.get());
            // What is applied is always what is shown.
            all.extend(
                Some(value.get())
                    .filter(|value| all.iter().all(|choice| choice.value != *value))
                    .map(|value| Choice::new(&value.clone(), value)),
            );
            all
        });
        view! { <Field id label=move_tr!("usage-by", { "by" => by }) problem=None.into()><Select value choices=choices.into() /></Field> }.into_any()
    };
    let day = |id: &'static str, label: Signal<String>| {
        view! { <Field id label problem=None.into()><Day /></Field> }.into_any()
    };
    let tools = Signal::derive(|| {
        Tool::ALL.iter().map(|tool| Choice::new(tool.as_str(), tool.product_name().into())).collect()
    });
    let projects = Signal::derive(move || {
        projects
            .read()
            .iter()
            .filter(|path| !path.is_empty())
            .map(|path| Choice::new(path, workspace.short_path(path)))
            .collect()
    });
    let lanes = Signal::derive(move || {
        workspace.lanes.read().values().map(|lane| Choice::new(&lane.id.to_string(), lane.title.clone())).collect()
    });
    view! {
        <div class="filters">
            {select("tool", "tool", tools)}
            {select("project", "project", projects)}
            {select("laneId", "lane", lanes)}
            {day("since", move_tr!("filter-since"))}
            {day("until", move_tr!("filter-until"))}
        </div>
        <p class="hint progress" role="status">{move || workspace.costs.read().progress.clone()}</p>
    }
    .into_any()
}

#[component]
fn Day() -> impl IntoView {
    let id = expect_context::<Control>().id;
    view! { <input id=id type="date" max="9999-12-30" bind:value=query_field(id) /> }
}
