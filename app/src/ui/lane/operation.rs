//! The row in a lane's header that says what AgentHub is doing there, and cancels it.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use crate::model::{Lane, OperationKind};
use crate::ui::task::Task;
use crate::ui::widgets::StatusMark;
use crate::ui::workspace::workspace;
use crate::ui::{calls, words};

/// The row moves the page down, which isn't worth it for an operation that is over at once.
const QUICK_SECONDS: u64 = 2;

#[component]
pub fn OperationRow(lane: Memo<Lane>) -> impl IntoView {
    let id = lane.read_untracked().id;
    let operation = Memo::new(move |_| lane.read().operation);
    let cancelling = Task::for_button();
    let now = workspace().now;
    // Once shown, the row stays through the later steps.
    let is_shown = Memo::new(move |was_shown| {
        operation.get().is_some_and(|operation| {
            was_shown == Some(&true)
                || operation.kind == OperationKind::Create
                || now.get().seconds_since(operation.since) >= QUICK_SECONDS
        })
    });
    view! {
        <Show when=move || is_shown.get()>
            <div class="operation">
                <StatusMark status="working" />
                <span role="status">{move || operation.get().map(words::operation)}</span>
                <span class="hint">{move || operation.get().map(|operation| words::since(operation.since))}</span>
                <button type="button" disabled=cancelling.busy on:click=move |_| cancelling.run(calls::cancel_operation(id))>
                    {move_tr!("cancel")}
                </button>
            </div>
        </Show>
    }
    .into_any()
}
