//! A session as a conversation that follows its transcript, a page at a time.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_location;

use super::address::in_query;
use super::calls::{self, Answer};
use super::task::live;
use super::widgets::ErrorText;
use super::words;
use super::workspace::workspace;
use crate::model::{Heading, Passage, Problem, Stretch};

/// The session's title and facts, with links to its threads at this page's address.
pub fn heading(session: String) -> ReadSignal<Option<Answer<Heading>>> {
    let (here, thread) = (use_location().pathname, in_query("thread"));
    live(move || {
        calls::session_heading(words::locale(), session.clone(), here.get_untracked(), thread.read().parse().ok())
    })
}

#[component]
pub fn Conversation(session: String) -> impl IntoView {
    let [thread, from] = ["thread", "from"].map(in_query);
    move || {
        words::language();
        let first = Passage { thread: thread.read().parse().ok(), from: from.read().parse().ok(), before: None };
        view! { <Pages session=session.clone() first /> }
    }
}

#[component]
fn Pages(session: String, first: Passage) -> impl IntoView {
    let (session, version) = (StoredValue::new(session), workspace().usage_version);
    let (pages, shown) = (RwSignal::new(Vec::<(u64, String)>::new()), RwSignal::new(None::<Stretch>));
    let (is_busy, problem, seen) = (RwSignal::new(false), RwSignal::new(None::<Problem>), StoredValue::new(None));
    let unsettled = RwSignal::new(String::new());
    let load = move |passage: Passage| {
        is_busy.set(true);
        let page = calls::conversation(untrack(words::locale), session.get_value(), passage);
        spawn_local(async move {
            let answer = page.await;
            let Some(before) = shown.try_get_untracked() else { return };
            problem.set(answer.as_ref().err().cloned());
            if let Ok(([html, last_calls], page)) = answer {
                let is_earlier = passage.before.is_some();
                if !is_earlier && *unsettled.read_untracked() != last_calls {
                    unsettled.set(last_calls);
                }
                if !html.is_empty() {
                    pages.update(|pages| pages.insert(if is_earlier { 0 } else { pages.len() }, (page.start, html)));
                }
                shown.set(Some(match before {
                    None => page,
                    Some(before) if is_earlier => {
                        Stretch { start: page.start, has_earlier: page.has_earlier, ..before }
                    }
                    Some(before) => Stretch { end: page.end, has_later: page.has_later, ..before },
                }));
            }
            is_busy.set(false);
        });
    };
    let earlier = move || load(Passage { before: shown.get_untracked().map(|shown| shown.start), from: None, ..first });
    let later = move || load(shown.get_untracked().map_or(first, |shown| Passage { from: Some(shown.end), ..first }));
    // A search hit is read onwards at the reader's pace. Otherwise the view keeps up with the transcript.
    let follows = first.from.is_none();
    Effect::new(move || {
        let (version, is_behind) = (Some(version.get()), shown.read().as_ref().is_some_and(|shown| shown.has_later));
        let is_due =
            if is_behind { follows && problem.read_untracked().is_none() } else { seen.get_value() != version };
        if !is_busy.get() && is_due {
            seen.set_value(version);
            later();
        }
    });
    let offers = move |has_more: fn(&Stretch) -> bool| shown.read().as_ref().is_some_and(has_more);
    view! {
        <div class="conversation" class:follows=follows tabindex="0" role="region" aria-label=move_tr!("tab-conversation")>
            <div>
                <Show when=move || offers(|shown| shown.has_earlier)>
                    <button type="button" on:click=move |_| if !is_busy.get() { earlier() }>{move_tr!("conversation-earlier")}</button>
                </Show>
                <For each=move || pages.get() key=|(start, _)| *start children=|(_, html)| view! { <div class="entries" inner_html=html></div> } />
                <div class="entries" inner_html=unsettled></div>
                <Show when=move || !follows && offers(|shown| shown.has_later)>
                    <button type="button" on:click=move |_| if !is_busy.get() { later() }>{move_tr!("conversation-later")}</button>
                </Show>
                {move || (pages.read().is_empty() && unsettled.read().is_empty() && problem.read().is_none()).then(|| view! {
                    <p class="hint">{if shown.read().is_some() { move_tr!("conversation-none") } else { move_tr!("loading") }}</p>
                })}
                <ErrorText problem />
            </div>
        </div>
    }
    .into_any()
}
