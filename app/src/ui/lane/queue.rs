//! A lane's queue of messages, and editing one of them.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::PromptField;
use super::attachments::thumbnail;
use crate::model::{EditMessage, Lane, LaneId, LaneStatus, Message, MessageId, MessageState};
use crate::ui::calls;
use crate::ui::task::Task;
use crate::ui::widgets::{Dialog, ErrorText, Submit};

/// The message that is being edited. It belongs to the lane's page, because the queue is drawn anew when a run ends.
#[derive(Clone, Copy)]
pub struct MessageEditor(RwSignal<Option<Message>>);

impl MessageEditor {
    pub fn provide(lane: LaneId) -> AnyView {
        let editing = RwSignal::new(None);
        provide_context(Self(editing));
        (move || editing.get().map(|message| view! { <EditDialog lane message editing /> })).into_any()
    }
}

#[component]
pub fn Queue(lane: Memo<Lane>) -> impl IntoView {
    let (id, MessageEditor(editing)) = (lane.read_untracked().id, expect_context());
    let queue = Memo::new(move |_| lane.read().queue.clone());
    let is_held = Memo::new(move |_| {
        lane.with(|lane| lane.is_live() && matches!(lane.status, LaneStatus::Failed | LaneStatus::Limited))
    });
    let row = move |(place, message)| view! { <QueueRow lane=id place message editing is_held=place == 0 && is_held.get() /> };
    let held = move || {
        let lane = lane.read();
        let is_next = lane.queue.first()?.state == MessageState::Queued;
        let why = if lane.is_live() { lane.status.as_str() } else { "stopped" };
        (is_next && ["idle", "stopped", "running", "failed", "limited"].contains(&why))
            .then(|| view! { <p class="hint held">{move_tr!("message-held", { "status" => why })}</p> })
    };
    view! {
        <ol class="queue">{move || queue.get().into_iter().enumerate().map(row).collect_view()}</ol>
        {held}
    }
    .into_any()
}

#[component]
fn QueueRow(
    lane: LaneId,
    place: usize,
    message: Message,
    editing: RwSignal<Option<Message>>,
    is_held: bool,
) -> impl IntoView {
    let (Message { id, state, text, images }, task) = (message, Task::for_button());
    let button = move |face: Signal<String>,
                       label: Signal<String>,
                       act: fn(LaneId, MessageId, usize, Task, RwSignal<Option<Message>>)| {
        let is_off = state == MessageState::Sending;
        view! { <button type="button" title=label aria-label=label disabled=is_off on:click=move |_| act(lane, id, place, task, editing)>{face}</button> }
            .into_any()
    };
    let (retry, edit) = (
        if state == MessageState::Undelivered { move_tr!("message-retry") } else { move_tr!("message-send") },
        move_tr!("message-edit"),
    );
    view! {
        <li data-state=state.as_str()>
            <span class="badge">{move_tr!("message-state", { "state" => state.as_str() })}</span>
            {images.iter().map(|name| thumbnail(name)).collect_view()}
            <span class="text">{text}</span>
            {(state == MessageState::Undelivered || is_held).then(|| button(retry, retry, |lane, id, _, task, _| {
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
    let submit = Submit::new(move_tr!("save"), task, move || {
        let request = EditMessage { text: Some(text.get()), ..Default::default() };
        task.run(
            async move { calls::edit_message(lane, message.id, request).await.map(|()| drop(editing.try_set(None))) },
        );
    });
    view! {
        <Dialog title=move_tr!("message-edit-title") close submit>
            <PromptField id="edit-message" label=move_tr!("message-label") hint=move_tr!("message-edit-hint") value=text task />
            <ErrorText problem=task.problem />
        </Dialog>
    }
    .into_any()
}
