//! One file for each URL.

pub mod analytics;
pub mod home;
pub mod lane;
pub mod not_found;
pub mod overview;
pub mod race;
pub mod runs;
pub mod session;
pub mod sessions;
pub mod trash;

use leptos::prelude::*;

/// leptos_meta sets only the first title. In the browser it would read `text` outside any owner, and so panic.
#[component]
fn PageTitle(text: Signal<String>) -> impl IntoView {
    let waiting = super::workspace::workspace().waiting;
    let title = move || match waiting.get() {
        0 => format!("{} · AgentHub", text.read()),
        waiting => format!("({waiting}) {} · AgentHub", text.read()),
    };
    Effect::new(move || document().set_title(&title()));
    #[cfg(feature = "ssr")]
    {
        // It writes the title into the HTML as it is.
        let escaped = untrack(title).replace('&', "&amp;").replace('<', "&lt;");
        drop(view! { <leptos_meta::Title text=escaped /> });
    }
}
