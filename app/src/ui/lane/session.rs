//! A lane's sessions: its conversation, and the field that picks one to resume.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use crate::model::{Lane, Scope};
use crate::ui::conversation::{Conversation, heading};
use crate::ui::task::live;
use crate::ui::widgets::{Choice, Field, Select};
use crate::ui::{calls, words};

#[component]
pub fn LaneConversation(lane: Memo<Lane>) -> impl IntoView {
    let session = Memo::new(move |_| lane.read().session_id.clone());
    let nothing = || view! { <div class="page"><p class="hint">{move_tr!("conversation-none")}</p></div> }.into_any();
    move || {
        let Some(session) = session.get() else { return nothing() };
        let heading = heading(session.clone());
        // A session has a transcript only from its first prompt on.
        let is_there = Memo::new(move |_| {
            heading.read().as_ref().map(|answer| !answer.as_ref().is_err_and(|problem| problem.status == 404))
        });
        let facts = move || heading.get().and_then(Result::ok).map(|heading| heading.html).unwrap_or_default();
        let body = move || {
            match is_there.get() {
            Some(true) => view! { <div class="session"><div class="session-facts" inner_html=facts></div><Conversation session=session.clone() /></div> }.into_any(),
            Some(false) => nothing(),
            None => view! { <div class="page"><p class="hint">{move_tr!("loading")}</p></div> }.into_any(),
        }
        };
        body.into_any()
    }
}

#[component]
pub fn SessionField(lane: Memo<Lane>, value: RwSignal<String>) -> impl IntoView {
    let tool = lane.read_untracked().tool;
    let cwd = lane.read_untracked().agent_directory();
    let first = value.get_untracked();
    let found = live(move || {
        calls::session_choices(
            words::locale(),
            Scope { tool: Some(tool.to_string()), ..Scope::default() },
            cwd.clone(),
            first.clone(),
        )
    });
    let choices = Memo::new(move |_| {
        let mut found = found.get().and_then(Result::ok).unwrap_or_default();
        // What will be sent is always what is shown.
        found.extend(
            Some(value.get())
                .filter(|chosen| !chosen.is_empty() && found.iter().all(|(id, _)| id != chosen))
                .map(|id| (id.clone(), id)),
        );
        [Choice::new("", tr!("session-pick-none"))]
            .into_iter()
            .chain(found.into_iter().map(|(id, label)| Choice::new(&id, label)))
            .collect::<Vec<_>>()
    });
    view! {
        <Show when=move || { choices.read().len() > 1 }>
            <Field id="run-session" label=move_tr!("session-pick") problem=None.into()>
                <Select value choices=choices.into() />
            </Field>
        </Show>
    }
    .into_any()
}
