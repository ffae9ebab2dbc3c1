//! A lane's pipeline: its stages, the current one and the time in each; and the field that chooses one.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use crate::model::{Lane, PIPELINES, Pipeline};
use crate::ui::task::Task;
use crate::ui::widgets::{Choice, Field, Select};
use crate::ui::workspace::workspace;
use crate::ui::{calls, words};

#[component]
pub fn PipelineMap(lane: Memo<Lane>) -> impl IntoView {
    let names = Memo::new(move |_| lane.read().stages.iter().map(|stage| stage.name.clone()).collect::<Vec<_>>());
    let task = Task::for_button();
    let stage = move |(index, name)| view! { <Stage lane index name task /> };
    view! {
        <ol class="pipeline" aria-label=move_tr!("pipeline-label")>
            {move || names.get().into_iter().enumerate().map(stage).collect_view()}
        </ol>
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
    // A stage that was skipped isn't shown as done.
    let is_done = move || current.get() > Some(index) && finished_seconds().is_some();
    let time = move || {
        let visit = lane.read().stage_since.filter(|_| is_current()).map(|since| now.get().seconds_since(since));
        [finished_seconds(), visit].into_iter().flatten().reduce(|a, b| a + b).map(words::duration)
    };
    view! {
        <li class:done=is_done>
            <button
                type="button"
                aria-current=move || is_current().then_some("step")
                on:click=move |_| task.run(calls::set_stage(lane.read().id, name.get_value()))
            >
                <span class="dot" aria-hidden="true"></span>
                <span class="name">{move || words::stage_name(&name.read_value())}</span>
                <span class="time">{time}</span>
            </button>
        </li>
    }
    .into_any()
}

#[component]
pub fn PipelineField(id: &'static str, value: RwSignal<String>, task: Task) -> impl IntoView {
    let choices =
        Signal::derive(|| PIPELINES.iter().map(|one| Choice::new(one.name, words::pipeline_name(one.name))).collect());
    let stages = Signal::derive(move || {
        let stages = Pipeline::named(&value.read()).map(|pipeline| pipeline.stages).unwrap_or_default();
        stages.iter().map(|stage| words::stage_name(stage)).collect::<Vec<_>>().join(" → ")
    });
    view! {
        <Field id label=move_tr!("pipeline-label") hint=stages problem=task.at(&["EBADPIPELINE"])>
            <Select value choices />
        </Field>
    }
    .into_any()
}
