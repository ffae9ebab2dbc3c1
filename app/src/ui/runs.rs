//! Lists of runs: the live ones, and the history.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::{use_location, use_query_map};

use super::calls::Answer;
use super::task::live;
use super::widgets::{LocalTime, StatusMark, ToolBadge, loaded};
use super::workspace::workspace;
use super::{calls, words};
use crate::model::{HistoryQuery, LaneId, Run, RunId, RunPage, RunStatus};

const PAGE: u64 = 25;

type RunCosts = Vec<(RunId, String)>;

#[component]
pub fn ActiveRuns() -> impl IntoView {
    let lanes = workspace().lanes;
    let live = Memo::new(move |_| lanes.read().values().filter(|lane| lane.is_live()).cloned().collect::<Vec<_>>());
    let rows = move || {
        let rows = live.get().into_iter().filter_map(|lane| {
            let run = lane.last_run?;
            Some(view! {
                <li>
                    <a class="run-line" href=format!("/lanes/{}", lane.id)>
                        <StatusMark status="running" />
                        <span class="title">{lane.title}</span>
                        <ToolBadge tool=lane.tool always=true />
                        <span class="detail">{move || words::settings_summary(&run.settings)}</span>
                        <span class="when">{move || words::since(run.started_at)}</span>
                    </a>
                </li>
            })
        });
        rows.collect_view()
    };
    view! {
        <section class="active-runs">
            <h2>{move_tr!("runs-active")}</h2>
            <ul class="rows">{rows}</ul>
            {move || live.read().is_empty().then(|| view! { <p class="hint">{move_tr!("runs-none-active")}</p> })}
        </section>
    }
    .into_any()
}

/// The runs of one lane, or of all.
#[component]
pub fn RunHistory(lane_id: Option<LaneId>) -> impl IntoView {
    let (lanes, query, path) = (workspace().lanes, use_query_map(), use_location().pathname);
    let before = Memo::new(move |_| query.read().get_str("before").and_then(|id| id.parse().ok()));
    // All that a row shows and that can change is also in its lane.
    let changes = move || {
        let lanes = lanes.read();
        let shown = lanes.values().filter(|lane| lane_id.is_none_or(|id| id == lane.id));
        shown.map(|lane| (lane.last_run.clone(), lane.session_id.clone(), lane.title.clone())).collect::<Vec<_>>()
    };
    let page = Resource::new(
        move || (before.get(), changes()),
        move |(before, _)| calls::history(HistoryQuery { lane_id, before, limit: Some(PAGE) }),
    );
    // Kept by id, because a new run moves every row down.
    let opened = RwSignal::new(Vec::new());
    loaded(page, move |RunPage { runs, next }| {
        if runs.is_empty() {
            return view! { <p class="hint">{move_tr!("runs-none")}</p> }.into_any();
        }
        let ids: Vec<_> = runs.iter().map(|run| run.id).collect();
        let costs = live(move || calls::run_costs(words::locale(), lane_id, ids.clone()));
        let link = |href: String, label: Signal<String>| view! { <a class="button" href=href>{label}</a> };
        view! {
            <ul class="rows history">
                {runs.into_iter().map(|run| view! { <RunRow run opened costs names_lane=lane_id.is_none() /> }).collect_view()}
            </ul>
            <div class="buttons">
                {before.get_untracked().map(|_| link(path.get_untracked(), move_tr!("runs-newest")))}
                {next.map(|id| link(format!("{}?before={id}", path.get_untracked()), move_tr!("runs-older")))}
            </div>
        }
        .into_any()
    })
}

#[component]
fn RunRow(
    run: Run,
    opened: RwSignal<Vec<RunId>>,
    costs: ReadSignal<Option<Answer<RunCosts>>>,
    names_lane: bool,
) -> impl IntoView {
    let Run { id, status, exit_code, started_at, ended_at, resumed, settings, .. } = run;
    let toggle = move |event: MouseEvent| {
        event.prevent_default();
        opened.update(|ids| if ids.contains(&id) { ids.retain(|other| *other != id) } else { ids.push(id) });
    };
    let has_failed = status == RunStatus::Exited && exit_code != Some(0);
    let first_line = run
        .prompt
        .as_deref()
        .and_then(|prompt| prompt.trim().lines().next())
        .map(|line| line.chars().take(200).collect());
    let subject =
        move || first_line.clone().unwrap_or_else(|| if resumed { tr!("run-resumed") } else { tr!("run-no-prompt") });
    let outcome = move || {
        let length = if status == RunStatus::Running { Some(workspace().now.get()) } else { ended_at };
        words::dotted([
            Some(words::run_outcome(status, exit_code)),
            length.map(|end| words::duration(end.seconds_since(started_at))),
            costs.read().iter().flatten().flatten().find(|(run, _)| *run == id).map(|(_, cost)| cost.clone()),
        ])
    };
    let has_settings = settings != Default::default();
    view! {
        <li>
            <details prop:open=move || opened.read().contains(&id)>
                <summary class="run-line" on:click=toggle>
                    <StatusMark status=if has_failed { "failed" } else { status.as_str() } />
                    {names_lane.then(|| view! { <span class="title">{run.lane_title}</span> })}
                    <ToolBadge tool=run.tool always=true />
                    <span class="detail subject">{subject}</span>
                    <span class="when">{outcome}</span>
                    <span class="when"><LocalTime time=started_at /></span>
                </summary>
                <dl class="facts">
                    {fact(move_tr!("run-number"), id.to_string())}
                    {has_settings.then(|| fact(move_tr!("run-settings"), move || words::settings_summary(&settings)))}
                    {run.session_id.map(|id| fact(move_tr!("run-session"), view! { <a class="link" href=format!("/sessions/{id}")><code>{id.clone()}</code></a> }))}
                    {exit_code.map(|code| fact(move_tr!("run-exit-code"), code.to_string()))}
                    {run.prompt.map(|prompt| fact(move_tr!("prompt-label"), view! { <div class="prompt" tabindex="0">{prompt}</div> }))}
                    {run.last_screen.filter(|text| !text.is_empty()).map(|text| fact(move_tr!("run-screen"), view! { <Screen text /> }))}
                </dl>
            </details>
        </li>
    }
    .into_any()
}

fn fact(name: Signal<String>, value: impl IntoView + 'static) -> AnyView {
    let value = value.into_any();
    view! {
        <dt>{name}</dt>
        <dd>{value}</dd>
    }
    .into_any()
}

/// A run's last screen, scrolled to its end.
#[component]
pub fn Screen(text: String) -> impl IntoView {
    view! { <div class="screen" tabindex="0"><pre>{text}</pre></div> }
}
