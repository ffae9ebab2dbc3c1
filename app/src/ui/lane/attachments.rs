//! The images of the message that is being written.

use leptos::ev::Event;
use leptos::prelude::*;
use leptos_fluent::move_tr;

use crate::ui::bridge;
use crate::ui::draft::{self, draft};
use crate::ui::notices::notices;

#[derive(Clone, Copy)]
pub struct Attachments {
    draft_name: StoredValue<String>,
    /// With a space after each.
    names: RwSignal<String>,
    uploads: RwSignal<u32>,
    failure: RwSignal<Option<String>>,
}

impl Attachments {
    pub fn new(draft_name: String) -> Self {
        let names = draft(draft_name.clone(), String::new());
        Self { draft_name: StoredValue::new(draft_name), names, uploads: RwSignal::new(0), failure: notices().warning }
    }

    pub fn names(self) -> Vec<String> {
        self.names.read().split_whitespace().map(String::from).collect()
    }

    pub fn is_uploading(self) -> bool {
        self.uploads.get() > 0
    }

    /// The change goes to the stored draft too, since the view may be gone by the time that the server answers.
    pub fn editor(self) -> impl Fn(&str, bool) + 'static {
        let draft_name = self.draft_name.get_value();
        move |name, is_wanted| {
            let entry = format!("{name} ");
            let names = self.names.try_get_untracked().or_else(|| draft::saved(&draft_name)).unwrap_or_default();
            let names = names.replace(&entry, "") + if is_wanted { &entry } else { "" };
            draft::save(&draft_name, &names);
            self.names.try_set(names);
        }
    }

    /// Takes the files of a paste, a drop or the picker.
    pub fn take(self, event: &Event) {
        let edit = self.editor();
        let done = bridge::callback(move |failure| {
            self.uploads.try_update(|uploads| *uploads -= 1);
            self.failure.set(Some(failure).filter(|failure| !failure.is_empty()));
        });
        if bridge::upload_images(event, bridge::callback(move |name| edit(&name, true)), done) {
            self.uploads.update(|uploads| *uploads += 1);
        }
    }
}

pub fn thumbnail(name: &str) -> AnyView {
    view! { <img class="thumbnail" src=format!("/api/images/{name}") alt=move_tr!("image") /> }.into_any()
}

#[component]
pub fn Attached(attachments: Attachments) -> impl IntoView {
    let item = move |name: String| {
        view! {
            <li>
                {thumbnail(&name)}
                <button type="button" aria-label=move_tr!("image-remove") on:click=move |_| attachments.editor()(&name, false)>"✕"</button>
            </li>
        }
    };
    view! {
        <ul class="attached">
            <For each=move || attachments.names() key=String::clone children=item />
            {move || attachments.is_uploading().then(|| view! { <li class="hint">{move_tr!("image-uploading")}</li> })}
        </ul>
    }
    .into_any()
}
