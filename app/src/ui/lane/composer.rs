//! The box under the console that messages are written in.

use leptos::ev::{DragEvent, KeyboardEvent, SubmitEvent};
use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use super::Queue;
use super::attachments::{Attached, Attachments};
use crate::model::{Lane, NewMessage};
use crate::ui::calls;
use crate::ui::draft::{self, draft};
use crate::ui::task::Task;
use crate::ui::widgets::ErrorText;
use crate::ui::workspace::{Link, workspace};

#[component]
pub fn Composer(lane: Memo<Lane>) -> impl IntoView {
    let (id, link) = (lane.read_untracked().id, workspace().link);
    let name = move || format!("{id}.message");
    let (text, task) = (draft(name(), String::new()), Task::for_form());
    let attachments = Attachments::new(format!("{id}.images"));
    let send = move || {
        let (sent, images, edit_images) = (text.get(), attachments.names(), attachments.editor());
        if (sent.trim().is_empty() && images.is_empty()) || attachments.is_uploading() {
            return;
        }
        task.run(async move {
            calls::send_message(id, NewMessage { text: Some(sent.clone()), images: images.clone() }).await?;
            images.iter().for_each(|name| edit_images(name, false));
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
    let goes_at_once = move || lane.with(|lane| lane.queue.is_empty() && lane.status.is_between_turns());
    view! {
        <div class="composer" on:dragover=|event: DragEvent| event.prevent_default() on:drop=move |event| attachments.take(&event)>
            <Queue lane />
            <ErrorText problem=task.problem />
            <Attached attachments />
            <form on:submit=on_submit>
                <span class="button attach" title=move_tr!("image-attach")>
                    <input
                        type="file"
                        multiple
                        accept="image/png,image/jpeg,image/gif,image/webp"
                        aria-label=move_tr!("image-attach")
                        on:change=move |event| attachments.take(&event)
                    />
                </span>
                <textarea
                    rows="1"
                    placeholder=move_tr!("message-label")
                    aria-label=move_tr!("message-label")
                    disabled=move || link.get() == Link::Loading
                    bind:value=text
                    on:keydown=on_key
                    on:paste=move |event| attachments.take(&event)
                ></textarea>
                <button type="submit" disabled=move || task.busy.get() || attachments.is_uploading() || link.get() == Link::Loading>
                    {move || if goes_at_once() { tr!("message-send") } else { tr!("message-queue") }}
                </button>
            </form>
        </div>
    }
    .into_any()
}
