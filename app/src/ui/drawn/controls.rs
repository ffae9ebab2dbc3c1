//! The parts that drawn views share: buttons that call a route, dialogs and fields.

use leptos::prelude::*;
use serde_json::Value;

use super::{Pen, html};
use crate::message_args;
use crate::model::{BASE_EFFORTS, ChangedFile, LaneId};

/// A button that calls a REST route.
#[derive(Default)]
pub struct Button {
    pub label: String,
    pub call: String,
    pub body: Option<Value>,
    pub class: &'static str,
    /// It sends its form's fields.
    pub submits: bool,
    pub done: Option<String>,
    /// Words for a reply that has something in `left`.
    pub left: Option<String>,
    pub go: Option<String>,
    pub show: Option<&'static str>,
}

impl Button {
    /// `route` is the rest of the path, after the lane's.
    pub fn new(label: String, method: &str, lane: LaneId, route: &str) -> Self {
        Self { label, call: format!("{method} /api/lanes/{lane}/{route}"), ..Self::default() }
    }

    pub fn primary(self) -> Self {
        Self { class: "primary", ..self }
    }

    pub fn submitting(self) -> Self {
        Self { submits: true, ..self }
    }

    pub fn sending(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    pub fn saying(self, done: String) -> Self {
        Self { done: Some(done), ..self }
    }

    pub fn view(self) -> AnyView {
        let Self { label, call, body, class, submits, done, left, go, show } = self;
        let (kind, body) = (if submits { "submit" } else { "button" }, body.map(|body| body.to_string()));
        view! { <button type=kind class=class data-call=call data-body=body data-done=done data-left=left data-go=go data-show=show>{label}</button> }
            .into_any()
    }
}

/// `remedies` come after the error, and are hidden until one has their code.
pub fn dialog(pen: &Pen, title: String, fields: AnyView, remedies: AnyView, submit: Button) -> String {
    html(view! {
        <dialog aria-labelledby="dialog-title">
            <form>
                <h2 id="dialog-title">{title}</h2>
                {fields}
                <p class="error" role="alert" data-unreachable=pen.text("error-unreachable")></p>
                {remedies}
                <p class="hint while-busy">{pen.text("dialog-busy")}</p>
                <div class="buttons end">
                    <button type="button" data-close>
                        <span class="unless-busy">{pen.text("cancel")}</span>
                        <span class="while-busy">{pen.text("close")}</span>
                    </button>
                    {submit.primary().submitting().view()}
                </div>
            </form>
        </dialog>
    })
}

/// What is typed in it is kept under `draft`, until it has been sent.
pub fn text_area(name: &'static str, label: String, text: &str, draft: String, rows: u8) -> AnyView {
    // A text area's content is written as it is.
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    view! {
        <div class="field">
            <label for=format!("drawn-{name}")>{label}</label>
            <textarea id=format!("drawn-{name}") name=name rows=rows data-draft=draft autofocus inner_html=text></textarea>
        </div>
    }
    .into_any()
}

pub fn checkbox(name: &'static str, label: String, checked: bool) -> AnyView {
    view! { <div class="field"><label class="checkbox"><input type="checkbox" name=name checked=checked />{label}</label></div> }
        .into_any()
}

pub fn lines(pen: &Pen, files: &[ChangedFile]) -> AnyView {
    let sum = |count: fn(&ChangedFile) -> u32| files.iter().map(|file| u64::from(count(file))).sum();
    let (added, removed) = (sum(|file| file.added), sum(|file| file.removed));
    let [added, removed] =
        [("+", added), ("−", removed)].map(|(sign, count)| format!("{sign}{}", pen.language.count(count)));
    view! { <span class="counts"><span class="plus">{added}</span>" "<span class="minus">{removed}</span></span> }
        .into_any()
}

pub fn empty(text: String) -> AnyView {
    view! { <div class="empty"><p>{text}</p></div> }.into_any()
}

pub fn text_field(name: &'static str, label: String, value: &str, placeholder: String, draft: String) -> AnyView {
    view! {
        <div class="field">
            <label for=format!("drawn-{name}")>{label}</label>
            <input id=format!("drawn-{name}") type="text" name=name value=value.to_owned() placeholder=placeholder autocomplete="off" data-draft=draft />
        </div>
    }
    .into_any()
}

pub fn select(
    name: String,
    label: String,
    choices: Vec<(&'static str, String)>,
    chosen: &str,
    draft: String,
) -> AnyView {
    let option = |(value, label): (&'static str, String)| view! { <option value=value selected={value == chosen}>{label}</option> };
    let options = choices.into_iter().map(option).collect_view();
    view! { <select id=format!("drawn-{name}") name=name.clone() aria-label=label data-draft=draft>{options}</select> }
        .into_any()
}

pub fn efforts(pen: &Pen) -> Vec<(&'static str, String)> {
    [("", pen.text("tool-default"))].into_iter().chain(BASE_EFFORTS.map(|effort| (effort, effort.into()))).collect()
}

/// How many files, with their lines.
pub fn size(pen: &Pen, files: &[ChangedFile]) -> AnyView {
    (pen.message("changes-count", message_args!(count = files.len())), " ", lines(pen, files)).into_any()
}
