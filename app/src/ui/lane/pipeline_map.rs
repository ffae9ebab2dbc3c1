//! A lane's pipeline: its stages, the current one and the time in each; and the field that chooses one.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use crate::model::{GateState, Lane, Pipeline};
use crate::ui::task::{Task, latest};
use crate::ui::widgets::{Choice, ErrorText, Field, Select};
use crate::ui::workspace::workspace;
use crate::ui::{calls, words};

#[component]
pub fn PipelineMap(lane: Memo<Lane>) -> impl IntoView {
    let names = Memo::new(move |_| lane.read().stages.iter().map(|stage| stage.name.clone()).collect::<Vec<_>>());
    let task = Task::for_button();
    let stage = move |(index, name)| view! { <Stage lane index name task /> };
    view! {
        <div class="pipeline-row">
            <ErrorText problem=Memo::new(move |_| lane.read().pipeline_problem.clone()) />
            <ol class="pipeline" aria-label=move_tr!("pipeline-label")>
                {move || names.get().into_iter().enumerate().map(stage).collect_view()}
            </ol>
        </div>
    }
    .into_any()
}

#[component]
fn Stage(lane: Memo<Lane>, index: usize, name: String, task: Task) -> impl IntoView {
    let (now, name) = (workspace().now, StoredValue::new(name));
    let current = Memo::new(move |_| {
        lane.with(|lane| lane.stages.iter().position(|stage| Some(&stage.name) == lane.stage.as_ref()))
    });
    let is_current = move || current.get() == Some(index);
    let finished_seconds = move || lane.read().stages.get(index)?.seconds;
    let gate = Memo::new(move |_| lane.read().gates.iter().find(|gate| gate.stage == *name.read_value()).cloned());
    // A stage with a gate is done when that has passed, whatever the agent says. One that was skipped isn't.
    let is_done = move || match gate.get() {
        Some(gate) => gate.state == GateState::Passed,
        None => current.get() > Some(index) && finished_seconds().is_some(),
    };
    let evidence = move || {
        let (gate, lane) = (gate.get()?, lane.read());
        let retries =
            lane.autopilot.as_ref().filter(|pilot| pilot.retries > 0 && pilot.stage.as_ref() == Some(&gate.stage));
        let words = words::dotted([
            Some(tr!("gate-state", { "state" => gate.state_word() })),
            gate.seconds(gate.ended_at.unwrap_or_else(|| now.get())).map(words::duration),
            retries.map(|pilot| tr!("gate-retry", { "count" => pilot.retries })),
        ]);
        Some(
            view! { <a class="gate-state" data-gate=gate.state.as_str() title=gate.subject href=format!("/lanes/{}/gates", lane.id)>{words}</a> },
        )
    };
    let is_detected = move || is_current() && lane.read().stage_detected;
    let time = move || {
        let visit = lane.read().stage_since.filter(|_| is_current()).map(|since| now.get().seconds_since(since));
        let time = [finished_seconds(), visit].into_iter().flatten().reduce(|a, b| a + b).map(words::duration);
        // A gate shows its own.
        words::dotted([time.filter(|_| gate.read().is_none()), is_detected().then(|| tr!("stage-detected"))])
    };
    view! {
        <li class:done=is_done class:detected=is_detected>
            <div>
                <button
                    type="button"
                    aria-current=move || is_current().then_some("step")
                    on:click=move |_| task.run(calls::set_stage(lane.read().id, name.get_value()))
                >
                    <span class="dot" aria-hidden="true"></span>
                    <span class="name">{move || words::stage_name(&name.read_value())}</span>
                    <span class="time">{time}</span>
                </button>
                {evidence}
            </div>
        </li>
    }
    .into_any()
}

#[component]
pub fn PipelineField(
    id: &'static str,
    directory: Signal<String>,
    value: RwSignal<String>,
    task: Task,
) -> impl IntoView {
    let answer = latest(move || calls::pipelines(directory.get()));
    let pipelines = Memo::new(move |_| answer.get().and_then(Result::ok).unwrap_or_else(Pipeline::built_in));
    let choices = Signal::derive(move || {
        let mut names: Vec<_> = pipelines.get().into_iter().map(|pipeline| pipeline.name).collect();
        // What will be sent is always what is shown.
        names.extend(Some(value.get()).filter(|chosen| !names.contains(chosen)));
        names.iter().map(|name| Choice::new(name, words::pipeline_name(name))).collect()
    });
    let stages = Signal::derive(move || {
        let stages = pipelines
            .get()
            .into_iter()
            .filter(|pipeline| pipeline.name == *value.read())
            .flat_map(|pipeline| pipeline.stages);
        stages.map(|stage| words::stage_name(&stage)).collect::<Vec<_>>().join(" → ")
    });
    let refusal = task.at(&["EBADPIPELINE"]);
    // A mistake in the file is shown at once, but only a refusal takes the focus.
    let mistake = Memo::new(move |_| answer.get().and_then(Result::err).filter(|_| refusal.read().is_none()));
    view! {
        <Field id label=move_tr!("pipeline-label") hint=stages problem=refusal>
            <Select value choices />
            <ErrorText problem=mistake />
        </Field>
    }
    .into_any()
}
