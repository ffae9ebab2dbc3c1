//! `/trash`: removed worktrees, to restore or to delete for good.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::use_navigate;

use super::PageTitle;
use crate::model::{TrashEntry, directory_name};
use crate::ui::task::Task;
use crate::ui::widgets::{Dialog, ErrorText, LocalTime, Submit, ToolBadge, loaded};
use crate::ui::workspace::workspace;
use crate::ui::{calls, words};

const COMMITS_LISTED: usize = 100;

#[component]
pub fn TrashPage() -> impl IntoView {
    let version = workspace().trash_version;
    let entries = Resource::new(move || version.get(), |_| calls::trash());
    // Only what the user saw is deleted, even if more has arrived since.
    let doomed = RwSignal::new(Vec::<TrashEntry>::new());
    let list = move |entries: Vec<TrashEntry>| {
        if entries.is_empty() {
            return view! { <p class="hint">{move_tr!("trash-none")}</p> }.into_any();
        }
        let all = StoredValue::new(entries.clone());
        view! {
            <div class="buttons spread">
                <strong>{move || total(&all.read_value())}</strong>
                <button type="button" class="danger" on:click=move |_| doomed.set(all.get_value())>{move_tr!("trash-empty")}</button>
            </div>
            <ul class="rows">{entries.into_iter().map(|entry| view! { <Entry entry doomed /> }).collect_view()}</ul>
        }
        .into_any()
    };
    view! {
        <PageTitle text=move_tr!("trash-title") />
        <div class="page">
            <h1>{move_tr!("trash-title")}</h1>
            <p class="hint">{move_tr!("trash-hint")}</p>
            <section>{loaded(entries, list)}</section>
        </div>
        <Show when=move || !doomed.read().is_empty()>
            <Confirmation doomed />
        </Show>
    }
    .into_any()
}

fn total(entries: &[TrashEntry]) -> String {
    let size = words::language().file_size(entries.iter().map(|entry| entry.bytes).sum());
    tr!("trash-total", { "count" => entries.len(), "size" => size })
}

#[component]
fn Entry(entry: TrashEntry, doomed: RwSignal<Vec<TrashEntry>>) -> impl IntoView {
    let (workspace, task, navigate) = (workspace(), Task::for_button(), use_navigate());
    let TrashEntry { lane_id, title, tool, repo, branch, path, bytes, commits, removed_at } = entry.clone();
    let restore = move |_| {
        let navigate = navigate.clone();
        task.run(async move {
            workspace.introduce(calls::restore(lane_id).await?);
            navigate(&format!("/lanes/{lane_id}"), Default::default());
            Ok(())
        });
    };
    let detail = move || {
        words::dotted([
            Some(directory_name(&repo).into()),
            branch.clone(),
            Some(words::language().file_size(bytes)),
            (!commits.is_empty()).then(|| tr!("trash-commits", { "count" => commits.len() })),
        ])
    };
    view! {
        <li class="trash-entry">
            <div>
                <p><span class="title">{title}</span> <ToolBadge tool /></p>
                <p class="hint">{detail} " · " <LocalTime time=removed_at /></p>
                <code class="hint">{workspace.short_path(&path)}</code>
            </div>
            <div class="buttons">
                <button type="button" disabled=task.busy on:click=restore>{move_tr!("trash-restore")}</button>
                <button type="button" class="danger" on:click=move |_| doomed.set(vec![entry.clone()])>{move_tr!("trash-delete")}</button>
            </div>
        </li>
    }
    .into_any()
}

#[component]
fn Confirmation(doomed: RwSignal<Vec<TrashEntry>>) -> impl IntoView {
    let task = Task::for_form();
    let close = Callback::new(move |()| doomed.set(Vec::new()));
    let submit = Submit::new(move_tr!("trash-confirm"), task, move || {
        task.run(async move {
            while let Some(entry) = doomed.try_get_untracked().and_then(|mut entries| entries.pop()) {
                calls::delete_for_good(entry.lane_id).await?;
                doomed.try_update(Vec::pop);
            }
            Ok(())
        });
    });
    let submit = Submit { is_dangerous: true, ..submit };
    view! {
        <Dialog title=move_tr!("trash-confirm-title") close submit>
            <p><strong>{move || total(&doomed.read())}</strong></p>
            <ul class="doomed" tabindex="0" aria-label=move_tr!("trash-title")>
                {move || doomed.get().into_iter().map(|entry| view! { <Losses entry /> }).collect_view()}
            </ul>
            <p>{move_tr!("trash-confirm-text")}</p>
            <ErrorText problem=task.problem />
        </Dialog>
    }
    .into_any()
}

/// One lane that is about to be deleted, and the commits that go with it.
#[component]
fn Losses(entry: TrashEntry) -> impl IntoView {
    let count = entry.commits.len();
    let listed = entry.commits.into_iter().take(COMMITS_LISTED).map(|commit| view! { <li><code>{commit}</code></li> });
    let more = count.saturating_sub(COMMITS_LISTED);
    view! {
        <li>
            <p>{entry.title} <span class="hint">" · " {directory_name(&entry.repo).to_owned()}</span></p>
            {(count > 0).then(|| view! {
                <div class="warning">
                    <p>{move_tr!("trash-commits-go", { "count" => count })}</p>
                    <ul>{listed.collect_view()}</ul>
                    {(more > 0).then(|| view! { <p>{move_tr!("trash-commits-more", { "count" => more })}</p> })}
                </div>
            })}
        </li>
    }
    .into_any()
}
