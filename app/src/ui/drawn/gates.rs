//! The Gates tab: each gate's evidence, and the lane's autopilot.

use leptos::prelude::*;
use serde_json::json;

use super::controls::Button;
use super::{Pen, html};
use crate::hub::{Hub, gates, trust};
use crate::message_args;
use crate::model::{
    Call, DEFAULT_COST_LIMIT, Error, Gate, GateKind, GateReport, GateState, Lane, LaneId, Names, Override, Problem,
    Result,
};

fn stop(pen: &Pen, lane: LaneId) -> AnyView {
    Button::new(pen.text("gates-stop"), "DELETE", lane, "gates/run").view()
}

/// The review that needs no settings has no stage.
pub fn stage_name(pen: &Pen, stage: &str) -> String {
    pen.message("stage-name", message_args!(stage = if stage.is_empty() { "review" } else { stage }.to_owned()))
}

pub fn review_button(pen: &Pen, lane: &Lane) -> AnyView {
    Button::new(
        pen.message("review-ask", message_args!(tool = lane.tool.other().product_name())),
        "POST",
        lane.id,
        "review",
    )
    .view()
}

/// The state in words and as a shape, with how long it took.
pub fn state(pen: &Pen, gate: &Gate) -> AnyView {
    let words = pen.message("gate-state", message_args!(state = gate.state_word()));
    let took =
        gate.ended_at.and_then(|end| gate.seconds(end)).map(|took| format!(" · {}", pen.language.duration(took)));
    view! { <span class="gate-state" data-gate=gate.state.as_str()>{words}{took}</span> }.into_any()
}

/// How the last review went, for the Changes tab, where its findings are.
pub async fn review_notice(hub: &Hub, pen: &Pen, lane: &Lane) -> Option<AnyView> {
    let is_news =
        |gate: &Gate| gate.kind == GateKind::Review && !matches!(gate.state, GateState::Pending | GateState::Stale);
    lane.gates.iter().find(|gate| is_news(gate))?;
    let all = gates::known(hub, lane.id).await?;
    let GateReport { gate, log, problem } =
        all.gates.into_iter().chain(all.review).find(|report| is_news(&report.gate))?;
    let summary = problem
        .map_or_else(|| log.split("\n\n").next().unwrap_or_default().into(), |problem| problem.message(pen.language));
    let notice = view! {
        <div class="notice review">
            <p><strong>{pen.message("review-by", message_args!(tool = gate.subject.clone()))}</strong>" "{state(pen, &gate)}<br />{summary}</p>
            {(gate.state == GateState::Running).then(|| stop(pen, lane.id))}
        </div>
    };
    Some(notice.into_any())
}

fn row(pen: &Pen, lane: &Lane, version: &str, GateReport { gate, log, problem }: GateReport) -> AnyView {
    let (id, stage) = (lane.id, json!({"stage": gate.stage}));
    let action = match (gate.kind, gate.state) {
        (_, GateState::Running) => Some(stop(pen, id)),
        (GateKind::Approve, GateState::Passed) => None,
        (GateKind::Approve, _) => {
            let approve = Button::new(pen.text("gate-approve"), "POST", id, "gates/approve");
            Some(approve.sending(json!({"stage": gate.stage, "version": version})).primary().view())
        }
        _ if gate.stage.is_empty() => None,
        _ => Some(Button::new(pen.text("gate-run"), "POST", id, "gates/run").sending(stage).view()),
    };
    let subject = match gate.kind {
        GateKind::Check if gate.subject.is_empty() => pen.text("gate-copying").into_any(),
        GateKind::Check => view! { <code>{gate.subject.clone()}</code> }.into_any(),
        GateKind::Review => pen.message("review-by", message_args!(tool = gate.subject.clone())).into_any(),
        GateKind::Approve => pen.text("gate-yours").into_any(),
    };
    let is_open = matches!(gate.state, GateState::Running | GateState::Failed) || gate.kind == GateKind::Review;
    let log = (!log.is_empty()).then(|| {
        view! {
            <details open=is_open data-state=gate.state.as_str()>
                <summary>{pen.text("gate-log")}</summary>
                <div class="screen" class:prose={gate.kind == GateKind::Review} tabindex="0"><pre>{log}</pre></div>
            </details>
        }
    });
    view! {
        <li id=format!("gate-{}", gate.stage)>
            <div class="buttons wrap">
                <span class="title">{stage_name(pen, &gate.stage)}</span>
                <span class="hint">{subject}</span>
                {state(pen, &gate)}
                {action}
            </div>
            {problem.map(|problem| view! { <p class="error">{problem.message(pen.language)}</p> })}
            {log}
        </li>
    }
    .into_any()
}

fn autopilot(pen: &Pen, lane: &Lane) -> AnyView {
    let is_stopped = lane.call().is_some_and(Call::is_final);
    let news = lane.autopilot.as_ref().map(|pilot| match lane.call() {
        Some(call) => {
            let words = pen.message("autopilot-call", message_args!(call = call.as_str()));
            [Some(words), pilot.problem.as_ref().map(|problem| problem.message(pen.language))]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(": ")
        }
        None => pen.message("autopilot-phase", message_args!(phase = pilot.phase.as_str())),
    });
    let on = (lane.autopilot.is_none() || is_stopped).then(|| {
        let label = if is_stopped { pen.text("autopilot-again") } else { pen.text("autopilot-on") };
        view! {
            <label>{pen.text("autopilot-limit")}<input type="number" name="costLimit" step="any" min="0" value=DEFAULT_COST_LIMIT data-keep /></label>
            {Button::new(label, "POST", lane.id, "autopilot").primary().submitting().view()}
        }
    });
    view! {
        <form class="autopilot" id="autopilot">
            <h2>{pen.text("autopilot")}</h2>
            <p class="hint">{pen.text("autopilot-hint")}</p>
            {news.map(|news| view! { <p role="status" class:conflict=is_stopped>{news}</p> })}
            <div class="buttons wrap">
                {on}
                {lane.autopilot.as_ref().map(|_| Button::new(pen.text("autopilot-off"), "DELETE", lane.id, "autopilot").view())}
            </div>
        </form>
    }
    .into_any()
}

pub async fn page(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let (all, trust) = tokio::try_join!(gates::list(hub, lane.id), trust::show(hub, lane.id))?;
    let has_gates = !all.gates.is_empty();
    let is_new = !trust.trusted && (has_gates || !trust.text.is_empty());
    let overridden = |Override { stages, commit, created_at }: Override| {
        let args = message_args!(
            time = pen.time(created_at),
            commit = format!("{commit:.10}"),
            stages = Names(stages).to_string()
        );
        view! { <p class="hint overridden">{pen.message("gates-overridden", args)}</p> }
    };
    let dropped = (!all.dropped.is_empty()).then(|| {
        let words = Problem::from(Error::GatesDropped { stages: Names(all.dropped) }).message(pen.language);
        view! { <p class="conflict" id="dropped-gates">{words}</p> }
    });
    let rows =
        all.gates.into_iter().chain(all.review).map(|report| row(pen, lane, &all.version, report)).collect_view();
    Ok(html(view! {
        <div class="page gates">
            {is_new.then(|| super::trust::prompt(pen, lane.id, pen.text("trust-for-gates"), trust))}
            <div class="buttons wrap" id="gate-tools">
                {has_gates.then(|| Button::new(pen.text("gates-run"), "POST", lane.id, "gates/run").view())}
                {review_button(pen, lane)}
            </div>
            <ol id="gate-list">{rows}</ol>
            {dropped}
            {all.overrides.into_iter().map(overridden).collect_view()}
            {(has_gates || lane.autopilot.is_some()).then(|| autopilot(pen, lane))}
            {(!has_gates).then(|| view! { <p class="hint">{pen.text("gates-none")}</p><pre class="quote">{EXAMPLE}</pre> })}
        </div>
    }))
}

const EXAMPLE: &str = r#"[pipelines.default]
stages = [
  { name = "implement" },
  { name = "test", check = "npm test" },
  { name = "review", review = "other" },
  { name = "ship", approve = true },
]"#;
