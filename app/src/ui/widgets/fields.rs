//! Form fields, each with its label, hint and error.

use leptos::context::Provider;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::model::{Problem, fold};
use crate::ui::{bridge, words};

#[derive(Clone, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: &str, label: String) -> Self {
        Self { value: value.into(), label }
    }

    pub fn plain(value: &str) -> Self {
        Self::new(value, String::new())
    }

    /// Those that contain what was typed. Once it is a whole choice, all are offered again.
    pub fn matching(mut choices: Vec<Self>, typed: &str) -> Vec<Self> {
        if !choices.iter().any(|choice| choice.value == typed) {
            let typed = fold(typed.trim());
            choices.retain(|choice| fold(&choice.value).contains(&typed));
        }
        choices
    }
}

/// What the control inside a [`Field`] needs to tie itself to the label and the notes.
#[derive(Clone, Copy)]
pub struct Control {
    pub id: &'static str,
    problem: Signal<Option<Problem>>,
}

impl Control {
    pub fn notes_id(self) -> String {
        format!("{}-notes", self.id)
    }

    pub fn invalid(self) -> Signal<Option<&'static str>> {
        Signal::derive(move || self.problem.read().is_some().then_some("true"))
    }
}

#[component]
pub fn Field(
    id: &'static str,
    label: Signal<String>,
    #[prop(optional)] hint: Option<Signal<String>>,
    problem: Signal<Option<Problem>>,
    children: Children,
) -> impl IntoView {
    let control = Control { id, problem };
    Effect::new(move || {
        if let Some(element) = problem.get().and_then(|_| document().get_element_by_id(id)) {
            let _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    });
    view! {
        <div class="field">
            <label for=id>{label}</label>
            <Provider value=control>{children()}</Provider>
            <div id=control.notes_id()>
                <ErrorText problem />
                {hint.map(|hint| view! { <p class="hint">{hint}</p> })}
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn ErrorText(#[prop(into)] problem: Signal<Option<Problem>>) -> impl IntoView {
    let text = move || problem.read().as_ref().map(|problem| problem.message(words::language()));
    // On a phone, the button that was pressed can be a screen away.
    let element = NodeRef::<html::P>::new();
    Effect::new(move || element.get().iter().for_each(|element| bridge::reveal(element)));
    (move || text().map(|text| view! { <p class="error" role="alert" node_ref=element>{text}</p> })).into_any()
}

#[component]
pub fn TextInput(value: RwSignal<String>, #[prop(optional)] placeholder: Option<Signal<String>>) -> impl IntoView {
    let control = expect_context::<Control>();
    view! {
        <input
            id=control.id
            type="text"
            autocomplete="off"
            placeholder=placeholder
            // The binding fills the box a moment later, too late for a dialog to select the text.
            value=value.get_untracked()
            aria-describedby=control.notes_id()
            aria-invalid=control.invalid()
            bind:value=value
        />
    }
    .into_any()
}

#[component]
pub fn Select(value: RwSignal<String>, choices: Signal<Vec<Choice>>) -> impl IntoView {
    let control = expect_context::<Control>();
    let option = move |choice: Choice| {
        let is_chosen = *value.read() == choice.value;
        view! { <option value=choice.value selected=is_chosen prop:selected=is_chosen>{choice.label}</option> }
    };
    view! {
        <select
            id=control.id
            aria-describedby=control.notes_id()
            aria-invalid=control.invalid()
            on:change=move |event| value.set(event_target_value(&event))
        >
            {move || choices.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// A few choices side by side, as radio buttons.
#[component]
pub fn Segments(
    name: &'static str,
    label: Signal<String>,
    hint: Signal<String>,
    value: RwSignal<String>,
    choices: Signal<Vec<Choice>>,
) -> impl IntoView {
    let segment = move |choice: Choice| {
        let own = StoredValue::new(choice.value);
        view! {
            <label>
                <input
                    type="radio"
                    name=name
                    prop:checked=move || *value.read() == *own.read_value()
                    on:change=move |_| value.set(own.get_value())
                />
                <span>{choice.label}</span>
            </label>
        }
    };
    view! {
        <fieldset class="field">
            <legend>{label}</legend>
            <div class="segments">{move || choices.get().into_iter().map(segment).collect_view()}</div>
            <p class="hint">{hint}</p>
        </fieldset>
    }
    .into_any()
}

#[component]
pub fn Checkbox(
    value: RwSignal<bool>,
    label: Signal<String>,
    hint: Signal<String>,
    #[prop(optional)] changed: Option<Callback<bool>>,
) -> impl IntoView {
    let on_change = move |event| changed.into_iter().for_each(|changed| changed.run(event_target_checked(&event)));
    view! {
        <div class="field">
            <label class="checkbox">
                <input type="checkbox" bind:checked=value on:change=on_change />
                {label}
            </label>
            <p class="hint">{hint}</p>
        </div>
    }
    .into_any()
}
