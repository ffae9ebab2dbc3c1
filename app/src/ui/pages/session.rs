//! `/sessions/:id`: one session's conversation, and resuming it in a lane.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::{use_navigate, use_params_map};

use super::PageTitle;
use crate::model::{EnsureLane, Heading, LaneId, NewWorktree};
use crate::ui::address::{at_query, encoded, with_query};
use crate::ui::calls;
use crate::ui::conversation::{Conversation, heading};
use crate::ui::task::Task;
use crate::ui::widgets::{Choice, Dialog, ErrorText, Field, Select, Submit};
use crate::ui::workspace::workspace;

const OWN_DIRECTORY: &str = "directory";
const NEW_WORKTREE: &str = "worktree";

#[component]
pub fn SessionPage() -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| params.read().get("id").unwrap_or_default());
    move || view! { <Session session=id.get() /> }
}

#[component]
fn Session(session: String) -> impl IntoView {
    let (answer, id) = (heading(session.clone()), StoredValue::new(session.clone()));
    let heading = Memo::new(move |_| answer.get().and_then(Result::ok));
    let title = Signal::derive(move || heading.get().map_or_else(|| tr!("run-session"), |heading| heading.title));
    let can_resume = Memo::new(move |_| heading.read().as_ref().is_some_and(|heading| heading.can_resume));
    let dialog = move |close| {
        heading
            .get_untracked()
            .map(|heading| view! { <ResumeDialog session=id.get_value() heading close /> })
            .into_any()
    };
    view! {
        <PageTitle text=title />
        <div class="session">
            <div class="session-facts">
                <div class="buttons spread">
                    <h1>{title}</h1>
                    <Show when=move || can_resume.get()>
                        <a class="button" href=with_query("resume")>{move_tr!("session-resume")}</a>
                        {at_query("resume", dialog)}
                    </Show>
                </div>
                <div inner_html=move || heading.get().map(|heading| heading.html).unwrap_or_default()></div>
            </div>
            <Conversation session />
        </div>
    }
    .into_any()
}

/// Leads to the lane's own start form, where the session is chosen and the settings can be seen.
#[component]
fn ResumeDialog(session: String, heading: Heading, close: Callback<()>) -> impl IntoView {
    let (workspace, task, navigate) = (workspace(), Task::for_form(), use_navigate());
    let Heading { title, tool, cwd, project, .. } = heading;
    let choices = untrack(|| {
        let lanes = workspace.lanes.read();
        let (own, others): (Vec<_>, Vec<_>) =
            lanes.values().partition(|lane| lane.cwd == cwd || lane.agent_directory() == cwd);
        let directory = own.is_empty().then(|| {
            Choice::new(OWN_DIRECTORY, tr!("session-resume-directory", { "path" => workspace.short_path(&cwd) }))
        });
        let free = |lanes: Vec<&crate::model::Lane>| {
            let free = lanes.into_iter().filter(|lane| lane.tool == tool && !lane.is_live());
            free.map(|lane| Choice::new(&lane.id.to_string(), lane.title.clone())).collect::<Vec<_>>()
        };
        let worktree =
            Choice::new(NEW_WORKTREE, tr!("session-resume-worktree", { "path" => workspace.short_path(&project) }));
        directory.into_iter().chain(free(own)).chain([worktree]).chain(free(others)).collect::<Vec<_>>()
    });
    let place = RwSignal::new(choices[0].value.clone());
    let submit = Submit::new(move_tr!("session-resume-next"), task, move || {
        let (place, navigate, session) = (place.get(), navigate.clone(), encoded(&session));
        let (tool, title, cwd, project) =
            (Some(tool.to_string()), Some(title.clone()), Some(cwd.clone()), Some(project.clone()));
        task.run(async move {
            let made = match place.as_str() {
                OWN_DIRECTORY => {
                    Some(calls::ensure_lane(EnsureLane { cwd, tool, ..EnsureLane::default() }).await?.lane)
                }
                NEW_WORKTREE => Some(
                    calls::create_worktree(NewWorktree { source_repo: project, title, tool, ..NewWorktree::default() })
                        .await?,
                ),
                _ => None,
            };
            let id = made.as_ref().map_or_else(|| place.parse().unwrap_or(LaneId(0)), |lane| lane.id);
            made.into_iter().for_each(|lane| workspace.introduce(lane));
            navigate(&format!("/lanes/{id}?session={session}"), Default::default());
            Ok(())
        });
    });
    view! {
        <Dialog title=move_tr!("session-resume") close submit>
            <Field id="resume-lane" label=move_tr!("usage-by", { "by" => "lane" }) hint=move_tr!("session-resume-hint") problem=None.into()>
                <Select value=place choices=choices.into() />
            </Field>
            <ErrorText problem=task.problem />
        </Dialog>
    }
    .into_any()
}
