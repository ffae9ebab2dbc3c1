//! The box under the console that messages are written in, and the lane's queue of them.

use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use super::PromptField;
use crate::model::{EditMessage, Lane, LaneId, LaneStatus, Message, MessageId, MessageState};
use crate::ui::calls;
use crate::ui::draft::{self, draft};
use crate::ui::task::Task;
use crate::ui::widgets::{Dialog, ErrorText};
use crate::ui::workspace::{Link, workspace};

#[component]
pub fn Composer(lane: Memo<Lane>) -> impl IntoView {
    let (id, link) = (lane.read_untracked().id, workspace().link);
    let name = move || format!("{id}.message");
    let (text, task) = (draft(name(), String::new()), Task::for_form());
    let send = move || {
        let sent = text.get();
        if sent.trim().is_empty() {
            return;
        }
        task.run(async move {
            calls::send_message(id, sent.clone()).await?;
            // What was typed meanwhile stays.
            let rest = text.try_get_untracked().map(|now| now.strip_prefix(&sent).map_or(now.clone(), String::from));
            draft::save(&name(), rest.as_deref().unwrap_or_default());
            text.try_set(rest.unwrap_or_default());
            Ok(())
        });
    };
    let on_key = move |event: KeyboardEvent| {
        // Safari marks the Enter that ends a composition only by its key code.
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() && event.key_code() != 229 {
            event.prevent_default();
            send();
        }
    };
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        send();
    };
    let goes_at_once =
        move || lane.with(|lane| lane.queue.is_empty() && matches!(lane.status, LaneStatus::Idle | LaneStatus::Failed));
    view! {
        <div class="composer">
            <Queue lane />
            <ErrorText problem=task.problem />
            <form on:submit=on_submit>
                <textarea
                    rows="1"
                    placeholder=move_tr!("message-label")
                    aria-label=move_tr!("message-label")
                    disabled=move || link.get() == Link::Loading
                    bind:value=text
                    on:keydown=on_key
                ></textarea>
                <button type="submit" disabled=move || task.busy.get() || link.get() == Link::Loading>
                    {move || if goes_at_once() { tr!("message-send") } else { tr!("message-queue") }}
                </button>
            </form>
        </div>
    }
    .into_any()
}

#[component]
pub fn Queue(lane: Memo<Lane>) -> impl IntoView {
    let (id, editing) = (lane.read_untracked().id, RwSignal::new(None));
    let queue = Memo::new(move |_| lane.read().queue.clone());
    let row = move |(place, message)| view! { <QueueRow lane=id place message editing /> };
    let held = move || {
        let lane = lane.read();
        let is_next = lane.queue.first()?.state == MessageState::Queued;
        let why = if lane.is_live() { lane.status.as_str() } else { "stopped" };
        (is_next && ["idle", "stopped", "running"].contains(&why))
            .then(|| view! { <p class="hint held">{move_tr!("message-held", { "status" => why })}</p> })
    };
    view! {
        <ol class="queue">{move || queue.get().into_iter().enumerate().map(row).collect_view()}</ol>
        {held}
        {move || editing.get().map(|message| view! { <EditDialog lane=id message editing /> })}
    }
    .into_any()
}

#[component]
fn QueueRow(lane: LaneId, place: usize, message: Message, editing: RwSignal<Option<Message>>) -> impl IntoView {
    let (Message { id, state, text }, task) = (message, Task::for_button());
    let button = move |face: Signal<String>,
                       label: Signal<String>,
                       act: fn(LaneId, MessageId, usize, Task, RwSignal<Option<Message>>)| {
        let is_off = state == MessageState::Sending;
        view! { <button type="button" title=label aria-label=label disabled=is_off on:click=move |_| act(lane, id, place, task, editing)>{face}</button> }
            .into_any()
    };
    let (retry, edit) = (move_tr!("message-retry"), move_tr!("message-edit"));
    view! {
        <li data-state=state.as_str()>
            <span class="badge">{move_tr!("message-state", { "state" => state.as_str() })}</span>
            <span class="text">{text}</span>
            {(state == MessageState::Undelivered).then(|| button(retry, retry, |lane, id, _, task, _| {
                task.run(calls::edit_message(lane, id, EditMessage { retry: true, ..Default::default() }));
            }))}
            {(place > 0).then(|| button("↑".into(), move_tr!("message-earlier"), |lane, id, place, task, _| {
                task.run(calls::edit_message(lane, id, EditMessage { position: Some(place - 1), ..Default::default() }));
            }))}
            {button(edit, edit, |lane, id, _, task, editing| {
                task.run(async move { calls::message(lane, id).await.map(|whole| drop(editing.try_set(Some(whole)))) });
            })}
            {button("✕".into(), move_tr!("message-cancel"), |lane, id, _, task, _| task.run(calls::cancel_message(lane, id)))}
        </li>
    }
    .into_any()
}

#[component]
fn EditDialog(lane: LaneId, message: Message, editing: RwSignal<Option<Message>>) -> impl IntoView {
    let (task, text) = (Task::for_form(), RwSignal::new(message.text));
    let close = Callback::new(move |()| editing.set(None));
    let submit = Callback::new(move |()| {
        let request = EditMessage { text: Some(text.get()), ..Default::default() };
        task.run(
            async move { calls::edit_message(lane, message.id, request).await.map(|()| drop(editing.try_set(None))) },
        );
    });
    view! {
        <Dialog title=move_tr!("message-edit-title") close submit>
            <PromptField id="edit-message" label=move_tr!("message-label") hint=move_tr!("message-edit-hint") value=text task />
            <ErrorText problem=task.problem />
            <div class="buttons end">
                <button type="button" on:click=move |_| close.run(())>{move_tr!("cancel")}</button>
                <button type="submit" class="primary" disabled=task.busy>{move_tr!("save")}</button>
            </div>
        </Dialog>
    }
    .into_any()
}
