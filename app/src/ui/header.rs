//! The bar at the top: the pages, the palette, the language, and this browser's settings.

use leptos::prelude::*;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_location;

use super::address::with_query;
use super::palette::Palette;
use super::task::Task;
use super::widgets::Menu;
use super::workspace::workspace;
use super::{calls, words};
use crate::model::{Costs, Language};

pub async fn sign_out() -> calls::Answer<()> {
    calls::sign_out().await?;
    let _ = location().set_href("/signin");
    Ok(())
}

#[component]
pub fn Header() -> impl IntoView {
    let path = use_location().pathname;
    let link = move |href: &'static str, label: Signal<String>| {
        let is_current = move || {
            if href == "/" {
                *path.read() == href || path.read().starts_with("/lanes/")
            } else {
                path.read().starts_with(href)
            }
        };
        view! { <a href=href aria-current=move || is_current().then_some("page")>{label}</a> }
    };
    let further_pages = move || {
        let pages = [
            ("/analytics", move_tr!("analytics-title")),
            ("/runs", move_tr!("runs-title")),
            ("/trash", move_tr!("trash-title")),
        ];
        pages.map(|(href, label)| link(href, label)).collect_view()
    };
    let costs = workspace().costs;
    let today = move || {
        let Costs { today, limit, .. } = costs.get();
        let meter = limit.map(|(words, percent)| view! { <meter min="0" max="100" high="85" optimum="0" value=percent title=words.clone() aria-label=words></meter> });
        today.map(|today| view! { <a class="today" href="/analytics" title=move_tr!("usage-at-api-prices")>{today}{meter}</a> })
    };
    let task = Task::for_button();
    view! {
        <header class="top">
            <a class="brand" href="/">"AgentHub"</a>
            <nav aria-label=move_tr!("nav-label")>
                {link("/", move_tr!("nav-workspace"))}
                {link("/overview", move_tr!("overview-title"))}
                {link("/sessions", move_tr!("sessions-title"))}
                <span class="wide-only">{further_pages()}</span>
            </nav>
            <span class="wide-only">{today}</span>
            <Palette />
            <div class="languages" role="group" aria-label=move_tr!("language-label")>
                {Language::ALL.iter().copied().map(language_button).collect_view()}
            </div>
            <Menu label=move_tr!("account-menu")>
                <span class="narrow-only">{today}{further_pages()}</span>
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
