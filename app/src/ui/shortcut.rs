//! Keyboard shortcuts.

use leptos::prelude::*;

/// Calls `act` for a key that is pressed anywhere but in a terminal, where every key is the agent's.
pub fn on_shortcut(is_it: fn(&leptos::ev::KeyboardEvent) -> bool, act: impl Fn() + Clone + 'static) {
    Effect::new(move || {
        let act = act.clone();
        window_event_listener(leptos::ev::keydown, move |event| {
            let in_terminal = document().active_element().is_some_and(|focus| focus.class_name().contains("xterm"));
            if is_it(&event) && !in_terminal {
                event.prevent_default();
                act();
            }
        });
    });
}
