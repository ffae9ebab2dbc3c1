//! The bar at the top: the pages, the palette, the language, and this browser's settings.

use leptos::prelude::*;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_location;

use super::address::with_query;
use super::palette::Palette;
use super::task::Task;
use super::widgets::Menu;
use super::{calls, words};
use crate::model::Language;

pub async fn sign_out() -> calls::Answer<()> {
    calls::sign_out().await?;
    let _ = location().set_href("/signin");
    Ok(())
}

#[component]
pub fn Header() -> impl IntoView {
    let path = use_location().pathname;
    let link = move |href: &'static str, label: Signal<String>| {
        let is_current = move || *path.read() == href || (href == "/" && path.read().starts_with("/lanes/"));
        view! { <a href=href aria-current=move || is_current().then_some("page")>{label}</a> }
    };
    let task = Task::for_button();
    view! {
        <header class="top">
            <a class="brand" href="/">"AgentHub"</a>
            <nav aria-label=move_tr!("nav-label")>
                {link("/", move_tr!("nav-workspace"))}
                {link("/overview", move_tr!("overview-title"))}
                {link("/runs", move_tr!("runs-title"))}
                {link("/trash", move_tr!("trash-title"))}
            </nav>
            <Palette />
            <div class="languages" role="group" aria-label=move_tr!("language-label")>
                {Language::ALL.iter().copied().map(language_button).collect_view()}
            </div>
            <Menu label=move_tr!("account-menu")>
                <a href=with_query("notifications")>{move_tr!("alerts-title")}"…"</a>
                <a href=with_query("device")>{move_tr!("invite-title")}"…"</a>
                <button type="button" on:click=move |_| task.run(sign_out())>{move_tr!("sign-out")}</button>
            </Menu>
        </header>
    }
    .into_any()
}

fn language_button(language: Language) -> impl IntoView {
    view! {
        <button
            type="button"
            lang=language.as_str()
            title=language.message("language-name", &Default::default())
            aria-pressed=move || (words::language() == language).to_string()
            on:click=move |_| words::switch_language(language)
        >
            {language.as_str().to_uppercase()}
        </button>
    }
}
