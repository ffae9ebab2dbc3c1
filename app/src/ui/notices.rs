//! What concerns the whole page: banners while something is wrong, and toasts after an action.

use std::time::Duration;

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use super::draft::draft;
use super::task::Task;
use super::workspace::{Link, workspace};
use super::{bridge, calls, words};
use crate::model::{Lane, Problem};

const TOAST_TIME: Duration = Duration::from_secs(4);

#[derive(Clone, Copy)]
pub struct Notices {
    /// Stays until it is dismissed, like `warning`.
    pub problem: RwSignal<Option<Problem>>,
    pub warning: RwSignal<Option<String>>,
    done: RwSignal<Option<String>>,
}

pub fn notices() -> Notices {
    expect_context()
}

impl Notices {
    pub fn provide() {
        provide_context(Self { problem: RwSignal::new(None), warning: RwSignal::new(None), done: RwSignal::new(None) });
    }

    pub fn copy(self, text: &str) {
        if bridge::copy_text(text) {
            self.say(tr!("copied"));
        }
    }

    /// Confirms an action for a few seconds.
    pub fn say(self, text: String) {
        self.done.set(Some(text.clone()));
        set_timeout(move || self.done.update(|done| drop(done.take_if(|shown| *shown == text))), TOAST_TIME);
    }
}

#[component]
pub fn Toasts() -> impl IntoView {
    let Notices { problem, warning, done } = notices();
    let lasting = move || problem.read().as_ref().map(|problem| problem.message(words::language())).or(warning.get());
    let dismiss = move |_| if problem.read().is_some() { problem.set(None) } else { warning.set(None) };
    view! {
        <div class="toasts" aria-live="polite">
            {move || done.get().map(|text| view! { <p class="toast" role="status">{text}</p> })}
            {move || lasting().map(|text| view! {
                <div class="toast bad" role="alert">
                    <p>{text}</p>
                    <button type="button" on:click=dismiss>{move_tr!("dismiss")}</button>
                </div>
            })}
        </div>
    }
    .into_any()
}

#[component]
pub fn Banners() -> impl IntoView {
    let link = workspace().link;
    let link = Memo::new(move |_| link.get());
    let trouble = move || match link.get() {
        Link::Loading | Link::Live => None,
        Link::Lost => Some(move_tr!("link-lost")),
        Link::SignedOut => Some(move_tr!("link-signed-out")),
    };
    view! {
        <div class="banners" role="status">
            {move || trouble().map(|text| view! { <p class="banner">{text}</p> })}
            <LostRuns />
        </div>
    }
    .into_any()
}

#[component]
fn LostRuns() -> impl IntoView {
    let lanes = workspace().lanes;
    let dismissed = draft("lost-dismissed".into(), String::new());
    let run_id = |lane: &Lane| lane.last_run.as_ref().map(|run| run.id.to_string()).unwrap_or_default();
    let lost = Memo::new(move |_| lanes.read().values().filter(|lane| lane.is_lost()).cloned().collect::<Vec<_>>());
    let is_news =
        Memo::new(move |_| lost.read().iter().any(|lane| !dismissed.read().split(' ').any(|id| id == run_id(lane))));
    let task = Task::for_button();
    let resume_all = move |_| {
        let lanes = lost.get_untracked();
        task.run(async move {
            // One lane's failure doesn't hold the others back.
            let mut outcome = Ok(());
            for lane in lanes {
                outcome = outcome.and(calls::start(lane.id, lane.resume_request()).await);
            }
            outcome
        });
    };
    let dismiss = move |_| dismissed.set(lost.read().iter().map(run_id).collect::<Vec<_>>().join(" "));
    view! {
        <Show when=move || is_news.get()>
            <div class="banner">
                <p>{move_tr!("lost-runs", { "count" => lost.read().len() })}</p>
                <button type="button" class="primary" disabled=task.busy on:click=resume_all>{move_tr!("resume-all")}</button>
                <button type="button" on:click=dismiss>{move_tr!("dismiss")}</button>
            </div>
        </Show>
    }
    .into_any()
}
