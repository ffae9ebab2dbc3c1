//! One lane in the strip.

use leptos::prelude::*;
use leptos_fluent::tr;
use leptos_router::hooks::use_location;

use crate::model::{Activity, GateState, LandingState, Lane, LaneStatus, Time};
use crate::ui::widgets::{Counts, StatusMark, ToolBadge};
use crate::ui::words;

#[component]
pub fn LaneStripCard(lane: Memo<Lane>) -> impl IntoView {
    let (id, tool) = lane.with_untracked(|lane| (lane.id, lane.tool));
    let (path, href) = (use_location().pathname, format!("/lanes/{id}"));
    let own = href.clone();
    let is_current =
        move || path.read().strip_prefix(&own).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let changed_at = Memo::new(move |_| changed_at(&lane.read()));
    let age = move || changed_at.get().map(|time| format!("· {}", words::since(time)));
    view! {
        <a class="strip-card" href=href aria-current=move || is_current().then_some("page")>
            <StatusMark status=Signal::derive(move || lane.read().status_word()) />
            <span class="title">{move || lane.read().title.clone()}</span>
            <ToolBadge tool />
            <span class="detail">
                <span>{move || detail(&lane.read())}</span>
                <span>{age}</span>
                <Counts lane />
            </span>
            {move || words::conflicts(&lane.read()).map(|words| view! { <span class="detail conflict"><span>{words}</span></span> })}
        </a>
    }
    .into_any()
}

/// When the lane began to do what its card says.
fn changed_at(lane: &Lane) -> Option<Time> {
    let operation_began = lane.operation.map(|operation| operation.since);
    operation_began.or(lane.status_since).or_else(|| lane.last_run.as_ref()?.ended_at)
}

fn detail(lane: &Lane) -> String {
    if let Some(operation) = lane.operation {
        return words::operation(operation);
    }
    let run = lane.last_run.as_ref();
    let status = match (&lane.request, &lane.activity, run) {
        _ if lane.landing.is_some() => tr!("land-state", { "state" => lane.landing.map_or("", LandingState::as_str) }),
        (Some(request), ..) => tr!("request-kind", { "kind" => request.kind.as_str() }),
        (_, Some(Activity { kind, subject }), _) => {
            tr!("activity", { "kind" => kind.as_str(), "subject" => subject.clone() })
        }
        _ if let Some(call) = lane.call().filter(|_| lane.status == LaneStatus::Idle) => {
            tr!("autopilot-call", { "call" => call.as_str() })
        }
        _ if lane.gates.iter().any(|gate| gate.state == GateState::Running) => tr!("gate-at-work"),
        (.., Some(run)) if lane.status == LaneStatus::Failed && !lane.is_live() => {
            words::run_outcome(run.status, run.exit_code)
        }
        _ => tr!("lane-status", { "status" => lane.status_word() }),
    };
    let stage =
        lane.stage.as_deref().filter(|_| lane.request.is_none() && lane.call().is_none()).map(words::stage_name);
    words::dotted([
        Some(status),
        (lane.background > 0).then(|| tr!("lane-background", { "count" => lane.background })),
        (!lane.queue.is_empty()).then(|| tr!("lane-queued", { "count" => lane.queue.len() })),
        stage,
    ])
}
