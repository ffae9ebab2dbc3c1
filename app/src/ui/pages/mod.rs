//! One file for each URL.

pub mod home;
pub mod lane;
pub mod not_found;
pub mod runs;
pub mod sign_in;
pub mod trash;

use leptos::prelude::*;
use leptos_meta::Title;

#[component]
fn PageTitle(text: Signal<String>) -> impl IntoView {
    view! { <Title text=move || format!("{} · AgentHub", text.read()) /> }
}
