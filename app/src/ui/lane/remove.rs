//! The dialog that removes a lane, after showing what it holds.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::use_navigate;

use crate::message_args;
use crate::model::{Lane, LaneKind, RemovalPlan, RemoveLane};
use crate::ui::notices::notices;
use crate::ui::task::{Task, latest};
use crate::ui::widgets::{Checkbox, Dialog, ErrorText, Submit};
use crate::ui::{calls, words};

const LISTED: usize = 100;

#[component]
pub fn RemoveDialog(lane: Lane, close: Callback<()>) -> impl IntoView {
    let (id, kind, is_live) = (lane.id, lane.kind, lane.is_live());
    let is_being_created = lane.is_being_created();
    let case = if is_being_created { "creating" } else { kind.as_str() };
    let is_busy = lane.operation.is_some() && !is_being_created;
    let (notices, navigate, task, delete_branch) = (notices(), use_navigate(), Task::for_form(), RwSignal::new(false));
    // A refusal means that the worktree has changed since it was looked at.
    let answer = latest(move || {
        task.problem.track();
        calls::plan_removal(id)
    });
    let plan = Memo::new(move |_| answer.get().and_then(Result::ok));
    let needs_force = move || plan.read().as_ref().is_some_and(|plan| !plan.unsaved.is_empty());
    let submit = Submit::new(
        Signal::derive(move || if needs_force() { tr!("remove-anyway") } else { tr!("remove-confirm") }),
        task,
        move || {
            let options = RemoveLane { force: needs_force(), delete_branch: delete_branch.get() };
            let (navigate, language) = (navigate.clone(), words::language());
            task.run(async move {
                let removed = calls::remove_lane(id, options).await?;
                navigate("/", Default::default());
                let warning = |names: String| language.message("remove-leftovers", &message_args!(processes = names));
                notices.warning.set(removed.leftover_names().map(warning));
                notices.say(language.message("removed", &message_args!(trashed = removed.trash.is_some().to_string())));
                Ok(())
            });
        },
    );
    let submit = Submit {
        is_off: Signal::derive(move || task.busy.get() || answer.read().is_none()),
        is_dangerous: true,
        ..submit
    };
    let contents = move || match answer.get() {
        None => view! { <p class="hint">{move_tr!("remove-checking")}</p> }.into_any(),
        Some(Ok(plan)) => view! { <Contents plan delete_branch /> }.into_any(),
        Some(Err(problem)) => view! { <ErrorText problem=Some(problem) /> }.into_any(),
    };
    view! {
        <Dialog title=move_tr!("remove-title", { "title" => lane.title.clone() }) close submit>
            <p>{move_tr!("remove-text", { "kind" => case })}</p>
            {is_busy.then(|| view! { <p>{move_tr!("remove-cancels")}</p> })}
            {is_live.then(|| view! { <p>{move_tr!("remove-stops")}</p> })}
            {(kind == LaneKind::Worktree).then_some(contents)}
            <ErrorText problem=task.problem />
        </Dialog>
    }
    .into_any()
}

#[component]
fn Contents(plan: RemovalPlan, delete_branch: RwSignal<bool>) -> impl IntoView {
    let RemovalPlan { unsaved, ignored, branch, unmerged_commits } = plan;
    let (count, ignored_count) = (unsaved.len(), ignored.len());
    let items = unsaved.into_iter().take(LISTED).map(|item| {
        view! { <li><span class="hint">{move_tr!("unsaved-kind", { "kind" => item.kind.as_str() })}</span> <code>{item.name}</code></li> }
    });
    let ignored = ignored.into_iter().take(5).collect::<Vec<_>>().join(", ");
    let branch_choice = |branch: String| {
        let label = move_tr!("remove-branch", { "branch" => branch.clone() });
        view! { <Checkbox value=delete_branch label hint=move_tr!("remove-branch-hint", { "count" => unmerged_commits }) /> }
    };
    view! {
        {(count > 0).then(|| view! {
            <div class="warning">
                <p>{move_tr!("remove-unsaved", { "count" => count })}</p>
                <ul class="unsaved" tabindex="0">{items.collect_view()}</ul>
            </div>
        })}
        {(ignored_count > 0).then(|| view! {
            <p class="hint">{move_tr!("remove-ignored", { "count" => ignored_count, "names" => ignored.clone() })}</p>
        })}
        {branch.map(branch_choice)}
    }
    .into_any()
}
