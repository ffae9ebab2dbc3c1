//! The parts that both ways of starting an agent share: the prompt, and word of a missing CLI.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos_fluent::move_tr;

use crate::model::{Binary, Tool};
use crate::ui::calls::Answer;
use crate::ui::task::Task;
use crate::ui::widgets::{Control, ErrorText, Field};

#[component]
pub fn PromptField(
    id: &'static str,
    label: Signal<String>,
    hint: Signal<String>,
    value: RwSignal<String>,
    task: Task,
) -> impl IntoView {
    view! {
        <Field id label hint problem=task.at(&["EBADPROMPT"])>
            <PromptBox value />
        </Field>
    }
    .into_any()
}

#[component]
fn PromptBox(value: RwSignal<String>) -> impl IntoView {
    let control = expect_context::<Control>();
    let on_key = |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() {
            event_target::<web_sys::HtmlTextAreaElement>(&event).form().inspect(|form| drop(form.request_submit()));
        }
    };
    view! {
        <textarea
            id=control.id
            rows="4"
            placeholder=move_tr!("prompt-example")
            aria-describedby=control.notes_id()
            aria-invalid=control.invalid()
            bind:value=value
            on:keydown=on_key
        ></textarea>
    }
}

#[component]
pub fn MissingTool(tool: Signal<Tool>, binary: ReadSignal<Option<Answer<Binary>>>) -> impl IntoView {
    let warning = move || match binary.get()? {
        Ok(Binary { found: true, .. }) => None,
        Ok(_) => Some(
            view! {
                <div class="warning" role="alert">
                    <p>{move_tr!("tool-missing", { "tool" => tool.get().product_name() })}</p>
                    <code class="command">{move || tool.get().install_command()}</code>
                </div>
            }
            .into_any(),
        ),
        Err(problem) => Some(view! { <ErrorText problem=Some(problem) /> }.into_any()),
    };
    warning.into_any()
}
