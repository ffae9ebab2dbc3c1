//! The live terminal of a lane's agent or shell, with the keys that a phone lacks.

use leptos::ev::MouseEvent;
use leptos::html;
use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use send_wrapper::SendWrapper;

use crate::model::LaneId;
use crate::ui::bridge::{self, Console};
use crate::ui::notices::notices;
use crate::ui::workspace::{Link, workspace};

/// Empty on the server, where effects don't run.
type Handle = StoredValue<Option<SendWrapper<Console>>>;

#[component]
pub fn LaneConsolePane(id: LaneId, #[prop(optional)] shell: bool) -> impl IntoView {
    let (element, handle) = (NodeRef::<html::Div>::new(), Handle::new(None));
    let (state, control, restart) = (RwSignal::new(String::from("connecting")), RwSignal::new(false), Trigger::new());
    let link = workspace().link;
    let is_signed_out = Memo::new(move |_| link.get() == Link::SignedOut);
    Effect::new(move || {
        restart.track();
        let Some(element) = element.get().filter(|_| !is_signed_out.get()) else { return };
        let tell = bridge::callback(move |event| match event.as_str() {
            "control-used" => control.set(false),
            _ => state.set(event),
        });
        let path = format!("/api/lanes/{id}/{}", if shell { "shell" } else { "console" });
        let console = SendWrapper::new(Console::new(&element, &path, &untrack(|| tr!("console-label")), tell));
        handle.set_value(Some(console.clone()));
        on_cleanup(move || console.dispose());
    });
    Effect::new(move || {
        let held = control.get();
        handle.read_value().iter().for_each(|console| console.hold_control(held));
    });
    let overlay = move || match state.read().as_str() {
        "open" => None,
        "ended" if shell => Some(
            view! {
                <span>{move_tr!("shell-ended")}</span>
                <button type="button" on:click=move |_| restart.notify()>{move_tr!("shell-restart")}</button>
            }
            .into_any(),
        ),
        state => {
            let state = state.to_owned();
            Some(view! { <span>{move_tr!("console-state", { "state" => state.clone() })}</span> }.into_any())
        }
    };
    view! {
        <div class="console" data-state=state>
            <div class="terminal-box" node_ref=element></div>
            <div class="console-state" role="status">{overlay}</div>
            <KeyBar handle control />
        </div>
    }
    .into_any()
}

#[component]
fn KeyBar(handle: Handle, control: RwSignal<bool>) -> impl IntoView {
    let notices = notices();
    let key = move |name: &'static str, face: &'static str| {
        let press = move |_| handle.read_value().iter().for_each(|console| console.press(name));
        view! { <button type="button" aria-label=move_tr!("key-name", { "key" => name }) on:click=press>{face}</button> }
    };
    let copy = move |_| {
        if handle.read_value().as_ref().is_some_and(|console| console.copy()) {
            notices.say(tr!("copied"));
        }
    };
    view! {
        // A tap must leave the focus in the terminal, or the phone's keyboard would close.
        <div class="key-bar" role="group" aria-label=move_tr!("key-bar") on:mousedown=|event: MouseEvent| event.prevent_default()>
            {key("escape", "Esc")}
            {key("tab", "Tab")}
            <button type="button" aria-pressed=move || control.get().to_string() on:click=move |_| control.update(|held| *held = !*held)>
                "Ctrl"
            </button>
            {[("left", "←"), ("up", "↑"), ("down", "↓"), ("right", "→"), ("enter", "↵")].map(|(name, face)| key(name, face)).collect_view()}
            <button type="button" class="wide" on:click=copy>{move_tr!("copy-screen")}</button>
        </div>
    }
    .into_any()
}
