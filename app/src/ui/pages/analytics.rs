//! `/analytics`: cost and tokens, their export, and the user's own prices.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::use_location;

use super::PageTitle;
use crate::model::{Listing, TypedPrice};
use crate::ui::address::{at_query, changed, encoded, in_query};
use crate::ui::filters::{Filters, scope};
use crate::ui::task::{Task, latest, live};
use crate::ui::widgets::{Dialog, ErrorText, Field, Submit, TextInput, answered};
use crate::ui::{calls, words};

#[component]
pub fn AnalyticsPage() -> impl IntoView {
    let (scope, shown, here) = (scope(), in_query("show"), use_location());
    let kept = StoredValue::new(here.clone());
    let query = move |without: &[&str]| {
        changed(&kept.read_value(), without, "").split_once('?').map(|(_, query)| query.to_owned()).unwrap_or_default()
    };
    let own_query = Memo::new(move |_| query(&["price"]));
    let page = live(move || calls::analytics(words::locale(), scope.get(), *shown.read() == "tokens", own_query.get()));
    // Choosing a project leaves only that one in the figures, and the others must stay on offer.
    let projects = Memo::new(move |known: Option<&Vec<String>>| {
        let mut projects = known.cloned().unwrap_or_default();
        let found = page.get().and_then(Result::ok).map(|page| page.projects).unwrap_or_default();
        projects.extend(found.into_iter().filter(|project| known.is_none_or(|known| !known.contains(project))));
        projects
    });
    let measure = move |value: &'static str, label: Signal<String>| {
        let part = if value.is_empty() { String::new() } else { format!("show={value}") };
        view! { <a href=move || changed(&kept.read_value(), &["show"], &part) aria-current=move || (*shown.read() == value).then_some("true")>{label}</a> }
    };
    // The time zone is known only in the browser.
    let zone = RwSignal::new(String::new());
    Effect::new(move || zone.set(encoded(&words::locale().tz)));
    let export = move |route: &'static str, format: &'static str| {
        let href = move || format!("{route}?by=day,model,project,lane&tz={}&{}", zone.get(), query(&["price", "show"]));
        view! { <a class="button" href=href download=format!("usage.{}", format.to_lowercase()) aria-label=move_tr!("usage-export", { "format" => format })>{format}</a> }
    };
    view! {
        <PageTitle text=move_tr!("analytics-title") />
        <div class="page analytics">
            <div class="buttons spread">
                <h1>{move_tr!("analytics-title")}</h1>
                <div class="buttons">
                    <div class="measures">{measure("", move_tr!("usage-show-cost"))} {measure("tokens", move_tr!("usage-token-count"))}</div>
                    {export("/api/usage.csv", "CSV")}
                    {export("/api/usage", "JSON")}
                </div>
            </div>
            <Filters projects=projects.into() />
            {answered(page, |Listing { html, .. }| view! { <div class="report" inner_html=html></div> }.into_any())}
        </div>
        {at_query("price", |close| view! { <PriceDialog close /> }.into_any())}
    }
    .into_any()
}

#[component]
fn PriceDialog(close: Callback<()>) -> impl IntoView {
    const FIELDS: [&str; 5] = ["input", "output", "cache-read", "cache-write", "cache-write-1h"];
    let (task, model) = (Task::for_form(), StoredValue::new(in_query("price").get_untracked()));
    let amounts = FIELDS.map(|_| RwSignal::new(String::new()));
    let stored = latest(move || calls::price(untrack(words::locale), model.get_value()));
    Effect::new(move || {
        let stored = stored.get().and_then(Result::ok).unwrap_or_default();
        amounts
            .iter()
            .zip(stored.amounts)
            .filter(|(_, stored)| !stored.is_empty())
            .for_each(|(field, stored)| field.set(stored));
    });
    let submit = Submit::new(move_tr!("save"), task, move || {
        let price = TypedPrice { model: model.get_value(), amounts: amounts.map(|amount| amount.get()) };
        task.run(async move { calls::set_price(price).await.map(|()| _ = close.try_run(())) });
    });
    let field = |(id, value)| view! { <Field id label=move_tr!("price-kind", { "kind" => id }) problem=None.into()><TextInput value /></Field> };
    view! {
        <Dialog title=Signal::derive(move || tr!("price-title", { "model" => model.get_value() })) close submit>
            <p>{move_tr!("price-text")}</p>
            <div class="columns">{FIELDS.into_iter().zip(amounts).map(field).collect_view()}</div>
            <ErrorText problem=task.problem />
        </Dialog>
    }
    .into_any()
}
