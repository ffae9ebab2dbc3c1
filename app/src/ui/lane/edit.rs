//! The dialog that changes a lane's title, base and pipeline.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::PipelineField;
use crate::model::{EditLane, Lane, LaneKind, NewWorktree};
use crate::ui::calls;
use crate::ui::task::{Task, latest};
use crate::ui::widgets::{Choice, Combo, Dialog, ErrorText, Field, Submit, TextInput};

#[component]
pub fn EditDialog(lane: Lane, close: Callback<()>) -> impl IntoView {
    let task = Task::for_form();
    let title = RwSignal::new(lane.title.clone());
    let pipeline = RwSignal::new(lane.pipeline.clone());
    let first_base = lane.base_branch.clone().unwrap_or_default();
    let base = RwSignal::new(first_base.clone());
    let base_field = (lane.kind == LaneKind::Worktree).then(|| lane.clone());
    let submit = Submit::new(move_tr!("save"), task, move || {
        let request = EditLane {
            base: Some(base.get()).filter(|chosen| *chosen != first_base),
            title: Some(title.get()),
            pipeline: Some(pipeline.get()).filter(|chosen| *chosen != lane.pipeline),
        };
        task.run(async move { calls::edit_lane(lane.id, request).await.map(|()| _ = close.try_run(())) });
    });
    view! {
        <Dialog title=move_tr!("lane-edit-title") close submit>
            <Field id="edit-title" label=move_tr!("title-label") problem=task.at(&["EBADTITLE"])>
                <TextInput value=title />
            </Field>
            {base_field.map(|lane| view! { <BaseField lane value=base task /> })}
            <PipelineField id="edit-pipeline" directory=lane.repo.into() value=pipeline task />
            <ErrorText problem=task.except(&[&["EBADTITLE", "EBADBASE", "EBADPIPELINE"]]) />
        </Dialog>
    }
    .into_any()
}

#[component]
fn BaseField(lane: Lane, value: RwSignal<String>, task: Task) -> impl IntoView {
    let Lane { repo, branch: own_branch, base_branch, .. } = lane;
    let preview =
        latest(move || calls::preview_worktree(NewWorktree { source_repo: Some(repo.clone()), ..Default::default() }));
    let choices = Signal::derive(move || {
        let branches = preview.get().and_then(Result::ok).map(|preview| preview.branches).unwrap_or_default();
        let others = branches.iter().filter(|branch| own_branch.as_ref() != Some(branch));
        Choice::matching(others.map(|branch| Choice::plain(branch)).collect(), &value.read())
    });
    let placeholder = Signal::stored(base_branch.unwrap_or_default());
    view! {
        <Field id="edit-base" label=move_tr!("edit-base") hint=move_tr!("edit-base-hint") problem=task.at(&["EBADBASE"])>
            <Combo value choices placeholder />
        </Field>
    }
    .into_any()
}
