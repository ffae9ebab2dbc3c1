//! What opens over the page: modal dialogs and menus.

use leptos::ev::{FocusEvent, KeyboardEvent, SubmitEvent};
use leptos::html;
use leptos::prelude::*;
use leptos_fluent::tr;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsCast;

use crate::ui::task::Task;

/// What a dialog's main button says and does.
#[derive(Clone, Copy)]
pub struct Submit {
    pub label: Signal<String>,
    pub run: Callback<()>,
    pub is_off: Signal<bool>,
    /// It is red, and the focus starts on Cancel.
    pub is_dangerous: bool,
}

impl Submit {
    pub fn new(label: Signal<String>, task: Task, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self { label, run: Callback::new(move |()| run()), is_off: task.busy.into(), is_dangerous: false }
    }
}

/// A form in a modal. The browser traps the focus and closes it on Esc.
#[component]
pub fn Dialog(
    title: Signal<String>,
    close: Callback<()>,
    #[prop(optional)] submit: Option<Submit>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || {
        let Some(dialog) = dialog.get() else { return };
        let _ = dialog.show_modal();
        if let Some(Ok(input)) = document().active_element().map(JsCast::dyn_into::<web_sys::HtmlInputElement>) {
            input.select();
        }
        // The browser gives the focus back when a dialog is closed, but not when it is only removed.
        let dialog = SendWrapper::new(dialog);
        on_cleanup(move || dialog.close());
    });
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        submit.inspect(|submit| submit.run.run(()));
    };
    let is_dangerous = submit.is_some_and(|submit| submit.is_dangerous);
    let main_button = submit.map(|Submit { label, is_off, .. }| {
        view! { <button type="submit" class="primary" class:danger=is_dangerous disabled=is_off>{label}</button> }
    });
    view! {
        <dialog node_ref=dialog aria-labelledby="dialog-title" on:cancel=move |_: leptos::ev::Event| close.run(())>
            <form novalidate on:submit=on_submit>
                <h2 id="dialog-title">{title}</h2>
                {children()}
                <div class="buttons end">
                    <button type="button" autofocus=is_dangerous on:click=move |_| close.run(())>
                        {move || if submit.is_some() { tr!("cancel") } else { tr!("close") }}
                    </button>
                    {main_button}
                </div>
            </form>
        </dialog>
    }
    .into_any()
}

#[component]
pub fn Menu(label: Signal<String>, children: Children) -> impl IntoView {
    let (menu, summary) = (NodeRef::<html::Details>::new(), NodeRef::<html::Summary>::new());
    let close = move || {
        menu.get_untracked().inspect(|menu| menu.set_open(false));
    };
    // A hidden item can't keep the focus, nor get it back from a dialog that it opened.
    let back_out = move || {
        close();
        summary.get_untracked().inspect(|summary| drop(summary.focus()));
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            back_out();
        }
    };
    let on_leave = move |event: FocusEvent| {
        let Some((next, menu)) = event.related_target().zip(menu.try_get_untracked().flatten()) else { return };
        if !menu.contains(next.dyn_ref()) {
            close();
        }
    };
    view! {
        <details class="menu" node_ref=menu on:keydown=on_key on:focusout=on_leave>
            <summary class="button" node_ref=summary aria-label=label title=label>"⋯"</summary>
            // Captured, so that the focus has moved before an item opens its dialog.
            <div class="menu-items" on:click:capture=move |_| back_out()>{children()}</div>
        </details>
    }
    .into_any()
}
