//! Calling the server from a view: actions that the user starts, and lookups that follow what they type.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::calls::Answer;
use super::notices::notices;
use super::workspace::{Link, workspace};
use crate::model::Problem;

/// An action that runs once at a time.
#[derive(Clone, Copy)]
pub struct Task {
    pub busy: RwSignal<bool>,
    /// The last failure, for a form to show at the field that caused it.
    pub problem: RwSignal<Option<Problem>>,
    /// An earlier action's failure, which the next action makes stale.
    notice: RwSignal<Option<Problem>>,
}

impl Task {
    pub fn for_form() -> Self {
        Self { busy: RwSignal::new(false), problem: RwSignal::new(None), notice: notices().problem }
    }

    /// For a button with no form around it: a failure becomes a notice.
    pub fn for_button() -> Self {
        Self { problem: notices().problem, ..Self::for_form() }
    }

    pub fn run(self, work: impl Future<Output = Answer<()>> + 'static) {
        self.run_boxed(work.boxed_local());
    }

    fn run_boxed(self, work: LocalBoxFuture<'static, Answer<()>>) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.problem.set(None);
        self.notice.set(None);
        spawn_local(async move {
            // The view may be gone by the time that the server answers.
            if let Err(problem) = work.await {
                self.problem.try_set(Some(problem));
            }
            self.busy.try_set(false);
        });
    }

    /// The failure, if it has one of these codes.
    pub fn at(self, codes: &'static [&'static str]) -> Signal<Option<Problem>> {
        Signal::derive(move || self.problem.get().filter(|problem| codes.contains(&problem.code.as_str())))
    }

    /// The failure, if it has none of these codes.
    pub fn except(self, codes: &'static [&'static [&'static str]]) -> Signal<Option<Problem>> {
        Signal::derive(move || self.problem.get().filter(|problem| !codes.concat().contains(&problem.code.as_str())))
    }
}

/// The answer to the newest of the questions that `ask` makes as its signals change. Asked only in the browser.
pub fn latest<T, F>(ask: impl Fn() -> F + 'static) -> ReadSignal<Option<Answer<T>>>
where
    T: Send + Sync + 'static,
    F: Future<Output = Answer<T>> + 'static,
{
    let (answer, set_answer) = signal(None);
    let asked = StoredValue::new(0_u32);
    Effect::new(move || {
        let (question, number) = (ask(), asked.get_value() + 1);
        asked.set_value(number);
        spawn_local(async move {
            let reply = question.await;
            if asked.try_get_value() == Some(number) {
                set_answer.set(Some(reply));
            }
        });
    });
    answer
}

/// The same, asked again as the transcripts grow: once at a time, and only while the page can be seen.
pub fn live<T, F>(ask: impl Fn() -> F + 'static) -> ReadSignal<Option<Answer<T>>>
where
    T: PartialEq + Send + Sync + 'static,
    F: Future<Output = Answer<T>> + 'static,
{
    live_on(workspace().usage_version, ask)
}

/// The same, for another kind of news.
pub fn live_on<T, F>(version: RwSignal<u32>, ask: impl Fn() -> F + 'static) -> ReadSignal<Option<Answer<T>>>
where
    T: PartialEq + Send + Sync + 'static,
    F: Future<Output = Answer<T>> + 'static,
{
    let (again, pending) = refresher(version);
    let (answer, set_answer) = signal(None);
    let asked = StoredValue::new(0_u32);
    Effect::new(move || {
        again.track();
        let (question, number) = (ask(), asked.get_value() + 1);
        asked.set_value(number);
        pending.set(true);
        spawn_local(async move {
            let reply = Some(question.await);
            if asked.try_get_value() == Some(number) {
                // Drawing the same again would close what the user has opened.
                if *answer.read_untracked() != reply {
                    set_answer.set(reply);
                }
                pending.set(false);
            }
        });
    });
    answer
}

fn refresher(version: RwSignal<u32>) -> (Trigger, RwSignal<bool>) {
    let (workspace, again, pending) = (workspace(), Trigger::new(), RwSignal::new(true));
    let seen = StoredValue::new(version.get_untracked());
    Effect::new(move || {
        let version = version.get();
        if version != seen.get_value()
            && !pending.get()
            && workspace.is_visible.get()
            && workspace.link.get() == Link::Live
        {
            seen.set_value(version);
            again.notify();
        }
    });
    (again, pending)
}
