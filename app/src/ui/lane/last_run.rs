//! How a lane's last run ended, with what it left on the screen.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use crate::model::{HistoryQuery, Lane, LaneStatus, RunPage};
use crate::ui::runs::Screen;
use crate::ui::task::Task;
use crate::ui::widgets::{StatusMark, loaded};
use crate::ui::{calls, words};

#[component]
pub fn LastRunPanel(lane: Memo<Lane>) -> impl IntoView {
    let (id, task) = (lane.read_untracked().id, Task::for_button());
    let run = Memo::new(move |_| lane.read().last_run.clone());
    let page = Resource::new(
        move || run.get(),
        move |_| calls::history(HistoryQuery { lane_id: Some(id), before: None, limit: Some(1) }),
    );
    let outcome = move || {
        let run = run.get()?;
        let ago = run.ended_at.map(|ended| tr!("ago", { "duration" => words::since(ended) }));
        Some(words::dotted([Some(words::run_outcome(run.status, run.exit_code)), ago]))
    };
    let screen = move |RunPage { mut runs, .. }| {
        let text = runs.pop().and_then(|run| run.last_screen).filter(|text| !text.is_empty());
        let has_failed = lane.read_untracked().status == LaneStatus::Failed;
        text.map(|text| view! { <details open=has_failed><summary>{move_tr!("run-screen")}</summary><Screen text /></details> }).into_any()
    };
    view! {
        <section class="last-run">
            <div class="buttons spread">
                <h2><StatusMark status=Signal::derive(move || lane.read().status_word()) /> {outcome}</h2>
                <Show when=move || lane.with(|lane| lane.is_lost() || lane.session_id.is_some())>
                    <button
                        type="button"
                        class:primary=move || lane.read().is_lost()
                        disabled=task.busy
                        on:click=move |_| task.run(calls::start(id, lane.read().resume_request()))
                    >
                        {move_tr!("resume")}
                    </button>
                </Show>
            </div>
            {move || lane.read().is_lost().then(|| view! { <p class="hint">{move_tr!("lost-text")}</p> })}
            {loaded(page, screen)}
        </section>
    }
    .into_any()
}
