//! A lane's header: what it is, and what can be done to it.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use super::PipelineField;
use super::remove::RemoveDialog;
use crate::model::{EditLane, Lane, LaneKind};
use crate::ui::notices::notices;
use crate::ui::task::Task;
use crate::ui::widgets::{Dialog, ErrorText, Field, Menu, StatusMark, TextInput, ToolBadge};
use crate::ui::workspace::workspace;
use crate::ui::{bridge, calls, words};

#[component]
pub fn LaneCard(lane: Memo<Lane>) -> impl IntoView {
    let (workspace, notices) = (workspace(), notices());
    let Lane { id, tool, kind, cwd, .. } = lane.get_untracked();
    let (editing, removing) = (RwSignal::new(false), RwSignal::new(false));
    let (interrupting, stopping) = (Task::for_button(), Task::for_button());
    let status = Signal::derive(move || lane.read().status_word());
    let branch = move || {
        let Lane { branch, base_branch, .. } = lane.get();
        let name = branch.or_else(|| (kind == LaneKind::Worktree).then(|| tr!("lane-detached")))?;
        Some(view! { <code class="chip">{base_branch.map_or(name.clone(), |base| format!("{name} → {base}"))}</code> })
    };
    let agent = move || {
        let lane = lane.read();
        let settings =
            lane.last_run.as_ref().filter(|_| lane.is_live()).map(|run| words::settings_summary(&run.settings));
        words::dotted([Some(tool.product_name().into()), settings])
    };
    let editor_url = workspace.editor_url(&cwd);
    let copy_path = move |_| {
        if bridge::copy_text(&lane.read().cwd) {
            notices.say(tr!("copied"));
        }
    };
    view! {
        <div class="lane-card">
            <div class="heading">
                <a class="back" href="/" aria-label=move_tr!("back-to-lanes")>"‹"</a>
                <h1 title=move || lane.read().title.clone()>{move || lane.read().title.clone()}</h1>
                <ToolBadge tool />
                <span class="status" data-status=status>
                    <StatusMark status />
                    {move_tr!("lane-status", { "status" => status.get() })}
                </span>
            </div>
            <div class="buttons">
                <Show when=move || lane.read().is_live()>
                    <button type="button" title=move_tr!("interrupt-hint") on:click=move |_| interrupting.run(calls::interrupt(id))>
                        {move_tr!("interrupt")}
                    </button>
                    <button type="button" disabled=stopping.busy on:click=move |_| stopping.run(calls::stop(id))>{move_tr!("stop")}</button>
                </Show>
                <Menu label=move_tr!("lane-menu")>
                    <button type="button" on:click=move |_| editing.set(true)>{move_tr!("lane-edit")}</button>
                    <button type="button" on:click=copy_path>{move_tr!("copy-path")}</button>
                    <a href=editor_url rel="external">{move_tr!("open-in-editor")}</a>
                    <button type="button" class="danger" on:click=move |_| removing.set(true)>{move_tr!("lane-remove")}</button>
                </Menu>
            </div>
            <div class="chips">
                {branch}
                <span class="chip">{move_tr!("lane-kind", { "kind" => kind.as_str() })}</span>
                <span>{agent}</span>
                <span class="path" title=cwd.clone()>{workspace.short_path(&cwd)}</span>
            </div>
        </div>
        {move || editing.get().then(|| view! { <EditDialog lane=lane.get_untracked() open=editing /> })}
        {move || removing.get().then(|| view! { <RemoveDialog lane=lane.get_untracked() open=removing /> })}
    }
    .into_any()
}

#[component]
fn EditDialog(lane: Lane, open: RwSignal<bool>) -> impl IntoView {
    let (task, title, pipeline) = (Task::for_form(), RwSignal::new(lane.title), RwSignal::new(lane.pipeline));
    let close = Callback::new(move |()| open.set(false));
    let submit = Callback::new(move |()| {
        let request = EditLane { title: Some(title.get()), pipeline: Some(pipeline.get()) };
        task.run(async move { calls::edit_lane(lane.id, request).await.map(|()| _ = open.try_set(false)) });
    });
    view! {
        <Dialog title=move_tr!("lane-edit-title") close submit>
            <Field id="edit-title" label=move_tr!("title-label") problem=task.at(&["EBADTITLE"])>
                <TextInput value=title />
            </Field>
            <PipelineField id="edit-pipeline" value=pipeline task />
            <ErrorText problem=task.except(&[&["EBADTITLE", "EBADPIPELINE"]]) />
            <div class="buttons end">
                <button type="button" on:click=move |_| close.run(())>{move_tr!("cancel")}</button>
                <button type="submit" class="primary" disabled=task.busy>{move_tr!("save")}</button>
            </div>
        </Dialog>
    }
    .into_any()
}
