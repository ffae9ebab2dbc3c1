//! The lanes that need the user: their place at the top of the strip, and answering them there.

use std::collections::{BTreeMap, BTreeSet};

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_navigate;

use super::card::LaneStripCard;
use crate::model::{ALLOW, ActionKind, DENY, Lane, LaneId, Request};
use crate::ui::calls;
use crate::ui::shortcut::on_shortcut;
use crate::ui::task::Task;
use crate::ui::workspace::workspace;

/// Those with a request, longest wait first, then those with an unread turn.
fn in_order(lanes: &BTreeMap<LaneId, Lane>) -> Vec<LaneId> {
    let mut by_wait = BTreeSet::new();
    by_wait.extend(
        lanes
            .values()
            .filter(|lane| lane.wants_attention())
            .map(|lane| (lane.request.is_none(), lane.status_since, lane.id)),
    );
    by_wait.into_iter().map(|(.., id)| id).collect()
}

#[component]
pub fn NeedsYou() -> impl IntoView {
    let (workspace, navigate) = (workspace(), use_navigate());
    let ids = Memo::new(move |_| in_order(&workspace.lanes.read()));
    let is_shortcut =
        |event: &KeyboardEvent| event.code() == "KeyN" && event.alt_key() && !event.ctrl_key() && !event.meta_key();
    on_shortcut(is_shortcut, move || {
        let ids = ids.get_untracked();
        let next =
            ids.iter().position(|id| Some(*id) == workspace.shown.get_untracked()).map_or(0, |current| current + 1);
        ids.get(next).or(ids.first()).inspect(|id| navigate(&format!("/lanes/{id}"), Default::default()));
    });
    let card = move |id| {
        let lane = workspace.follow(id)?;
        let request = Memo::new(move |_| lane.read().request.clone());
        let below = move || match request.get() {
            Some(request) => view! { <RequestBox id request /> }.into_any(),
            None => view! { <p class="last-message">{move || lane.read().last_message.clone()}</p> }.into_any(),
        };
        Some(view! { <li><LaneStripCard lane /> {below}</li> })
    };
    view! {
        <Show when=move || !ids.read().is_empty()>
            <section class="group needs-you">
                <h2 title=move_tr!("needs-you-shortcut")>
                    <span>{move_tr!("lane-status", { "status" => "needs_you" })}</span>
                    <span>{move || ids.read().len()}</span>
                </h2>
                <ul>
                    <For each=move || ids.get() key=|id| *id children=card />
                </ul>
            </section>
        </Show>
    }
    .into_any()
}

/// Drawn anew for each request, so a click can only ever answer the one that was on the screen.
#[component]
fn RequestBox(id: LaneId, request: Request) -> impl IntoView {
    let Request { id: request_id, kind, summary, detail, mut options, can_allow, can_deny } = request;
    let (task, is_partial) = (Task::for_button(), options.is_empty());
    let button = move |label: Signal<String>, choice: &str, class: &'static str| {
        let (request_id, choice) = (request_id.clone(), choice.to_owned());
        let answer = move |_| task.run(calls::answer(id, request_id.clone(), choice.clone()));
        view! { <button type="button" class=class disabled=task.busy on:click=answer>{label}</button> }.into_any()
    };
    // Allow stands for the first option.
    options.drain(..usize::from(can_allow));
    let options = options.iter().map(|option| button(option.clone().into(), option, "option")).collect_view();
    let options = if can_allow {
        view! { <details><summary>{move_tr!("request-more")}</summary>{options}</details> }.into_any()
    } else {
        options.into_any()
    };
    let text = |text: String, is_code: bool| view! { <pre class="request-text" class:prose=!is_code tabindex="0">{text}</pre> };
    let is_prose = matches!(kind, ActionKind::Question | ActionKind::Dialog);
    let (above, below) = if can_allow { (None, Some(options)) } else { (Some(options), None) };
    view! {
        <div class="request">
            {(!summary.is_empty()).then(|| text(summary, !is_prose))}
            {detail.map(|detail| text(detail, kind != ActionKind::Command && !is_prose))}
            {is_partial.then(|| view! { <p class="hint">{move_tr!("request-partial")}</p> })}
            {above}
            <div class="buttons">
                {can_allow.then(|| button(move_tr!("request-allow"), ALLOW, "primary"))}
                {can_deny.then(|| button(move_tr!("request-deny"), DENY, ""))}
                {(!can_allow).then(|| view! { <a class="button" href=format!("/lanes/{id}")>{move_tr!("request-open")}</a> })}
            </div>
            {below}
        </div>
    }
    .into_any()
}
