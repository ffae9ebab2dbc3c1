//! A text box with suggestions. Anything may be typed; the list only helps.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::{Choice, Control};
use crate::ui::bridge;

const SHOWN: usize = 50;

#[component]
pub fn Combo(
    value: RwSignal<String>,
    choices: Signal<Vec<Choice>>,
    placeholder: Signal<String>,
    #[prop(optional)] autofocus: bool,
) -> impl IntoView {
    let control = expect_context::<Control>();
    let choices = Memo::new(move |_| choices.get().into_iter().take(SHOWN).collect::<Vec<_>>());
    let (wanted, active) = (RwSignal::new(false), RwSignal::new(None::<usize>));
    let is_open = Memo::new(move |_| wanted.get() && choices.read().iter().any(|choice| choice.value != *value.read()));
    let (list_id, option_id) = (format!("{}-list", control.id), move |index: usize| format!("{}-{index}", control.id));
    let show = move |shown| {
        wanted.set(shown);
        active.set(None);
    };
    // The list would cover the error.
    let invalid = control.invalid();
    Effect::new(move || invalid.get().iter().for_each(|_| show(false)));
    let pick = move |index: usize| {
        let chosen = choices.read().get(index).map(|choice| choice.value.clone());
        chosen.into_iter().for_each(|chosen| value.set(chosen));
        show(false);
    };
    let step = move |by: isize| {
        let count = choices.read().len().max(1) as isize;
        let index = active.get().map_or(by.min(0), |index| index as isize + by).rem_euclid(count) as usize;
        wanted.set(true);
        active.set(Some(index));
        document().get_element_by_id(&option_id(index)).inspect(bridge::reveal);
    };
    let on_key = move |event: KeyboardEvent| {
        match (event.key().as_str(), active.get()) {
            _ if event.is_composing() => return,
            ("ArrowDown", _) => step(1),
            ("ArrowUp", _) => step(-1),
            ("Enter" | "Tab", Some(index)) if is_open.get() => pick(index),
            ("Escape", _) if is_open.get() => show(false),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, choice): (usize, Choice)| {
        view! {
            <li
                id=option_id(index)
                role="option"
                aria-selected=move || (active.get() == Some(index)).to_string()
                on:click=move |_| pick(index)
            >
                <span>{choice.value}</span>
                <span class="hint">{choice.label}</span>
            </li>
        }
    };
    view! {
        <div class="combo">
            <input
                id=control.id
                type="text"
                role="combobox"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                autofocus=autofocus
                placeholder=placeholder
                aria-autocomplete="list"
                aria-controls=list_id.clone()
                aria-expanded=move || is_open.get().to_string()
                aria-activedescendant=move || active.get().filter(|_| is_open.get()).map(option_id)
                aria-describedby=control.notes_id()
                aria-invalid=invalid
                bind:value=value
                on:input=move |_| show(true)
                on:focus=move |_| show(invalid.get_untracked().is_none())
                on:click=move |_| show(true)
                on:blur=move |_| _ = wanted.try_set(false)
                on:keydown=on_key
            />
            // Pressing the list must not take the focus, which would close it before the click.
            <ul
                id=list_id
                role="listbox"
                aria-label=placeholder
                tabindex="-1"
                hidden=move || !is_open.get()
                on:mousedown=|event| event.prevent_default()
            >
                {move || choices.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </div>
    }
    .into_any()
}
