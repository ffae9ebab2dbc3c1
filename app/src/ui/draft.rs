//! Typed text that outlasts a lane switch and a reload, in the browser's storage.

use leptos::prelude::*;

use crate::model::LaneId;

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

fn storage_key(name: &str) -> String {
    format!("agenthub.draft.{name}")
}

/// Empty text deletes the draft.
pub fn save(name: &str, text: &str) {
    let Some(storage) = storage() else { return };
    // A full storage costs only the copy.
    let _ = if text.is_empty() {
        storage.remove_item(&storage_key(name))
    } else {
        storage.set_item(&storage_key(name), text)
    };
}

pub fn saved(name: &str) -> Option<String> {
    storage()?.get_item(&storage_key(name)).ok()?
}

/// Text that starts as `initial`, as it does on the server, and then as whatever else was last left in it.
pub fn draft(name: String, initial: String) -> RwSignal<String> {
    let text = RwSignal::new(initial.clone());
    Effect::new(move |ran: Option<()>| {
        if ran.is_some() {
            let text = text.read();
            return save(&name, if *text == initial { "" } else { &text });
        }
        if let Some(saved) = saved(&name) {
            text.set(saved);
        }
        text.track();
    });
    text
}

pub fn prompt_name(lane: LaneId) -> String {
    format!("{lane}.prompt")
}
