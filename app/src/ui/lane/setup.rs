//! The form that starts a lane's agent. It shows and sends only the fields of the lane's own tool.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

use super::last_run::LastRunPanel;
use super::session::SessionField;
use super::{MissingTool, PromptField, Queue};
use crate::model::*;
use crate::ui::address::in_query;
use crate::ui::calls;
use crate::ui::draft::{self, draft};
use crate::ui::drawing::Drawing;
use crate::ui::task::{Task, latest};
use crate::ui::widgets::{Checkbox, Choice, Combo, ErrorText, Field, Select};
use crate::ui::words;
use crate::ui::workspace::{Link, workspace};

const FIELD_CODES: &[&str] =
    &["EBADPROMPT", "EBADMODEL", "EBADEFFORT", "EBADPERMISSION", "EBADSANDBOX", "EBADAPPROVAL"];

#[component]
pub fn RunSetup(lane: Memo<Lane>) -> impl IntoView {
    let (workspace, task) = (workspace(), Task::for_form());
    let (id, tool) = lane.with_untracked(|lane| (lane.id, lane.tool));
    let earlier = StartRun::from(workspace.remembered(tool, Some(id)));
    let drafts = [draft::prompt_name(id), format!("{id}.model")];
    let prompt = draft(drafts[0].clone(), String::new());
    let model = draft(drafts[1].clone(), earlier.model.unwrap_or_default());
    let [effort, mode, sandbox, approval] =
        [earlier.effort, earlier.permission_mode, earlier.sandbox, earlier.approval]
            .map(|value| RwSignal::new(value.unwrap_or_default()));
    let (resume, session) = (RwSignal::new(false), RwSignal::new(in_query("session").get_untracked()));
    // Asked again when the user comes back to the window, as they do after installing the CLI.
    let returned = Trigger::new();
    Effect::new(move || {
        let listener = window_event_listener(leptos::ev::focus, move |_| returned.notify());
        on_cleanup(move || listener.remove());
    });
    let binary = latest(move || {
        returned.track();
        calls::binary(tool)
    });
    let installed = Memo::new(move |_| binary.get().and_then(Result::ok));

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let own = |value: RwSignal<String>, owner| (tool == owner).then(|| value.get());
        let knows_session = lane.read().session_id.is_some();
        let request = StartRun {
            prompt: Some(prompt.get()),
            model: Some(model.get()),
            effort: Some(effort.get()),
            permission_mode: own(mode, Tool::Claude),
            sandbox: own(sandbox, Tool::Codex),
            approval: own(approval, Tool::Codex),
            resume: resume.get() && knows_session,
            resume_last: resume.get() && !knows_session,
            resume_session_id: Some(session.get()),
            skip_setup: matches!(document().query_selector("#run-setup:not(:checked)"), Ok(Some(_))),
        };
        let drafts = drafts.clone();
        task.run(async move {
            check_prompt(request.prompt.as_deref().unwrap_or_default())?;
            calls::start(id, request).await?;
            drafts.iter().for_each(|name| draft::save(name, ""));
            Ok(())
        });
    };
    let resume_hint = Signal::derive(move || match lane.read().session_id.clone() {
        Some(session) => tr!("resume-known", { "session" => session }),
        None => tr!("resume-unknown", { "tool" => tool.as_str() }),
    });
    let whereabouts = move || {
        installed.get().map(|found| words::dotted([found.version, found.path.map(|path| workspace.short_path(&path))]))
    };

    view! {
        <div class="page setup">
            <Show when=move || lane.read().last_run.is_some()>
                <LastRunPanel lane />
            </Show>
            <Queue lane />
            <form novalidate on:submit=submit>
                // Until the WASM has taken over, typing would be overwritten and Enter would reload the page.
                <fieldset disabled=move || workspace.link.get() == Link::Loading>
                    <legend><h2>{move_tr!("setup-title", { "tool" => tool.product_name() })}</h2></legend>
                    <MissingTool tool=tool.into() binary />
                    <PromptField id="run-prompt" label=move_tr!("prompt-label") hint=move_tr!("prompt-hint") value=prompt task />
                    <ModelFields tool installed model effort task />
                    {match tool {
                        Tool::Claude => view! { <ClaudeFields mode task /> }.into_any(),
                        Tool::Codex => view! { <CodexFields sandbox approval task /> }.into_any(),
                    }}
                    <SessionField lane value=session />
                    <Show when=move || session.read().is_empty()>
                        <Checkbox value=resume label=move_tr!("resume-last") hint=resume_hint />
                    </Show>
                    <Drawing of=Drawn::Setup lane=Some(id) />
                    <ErrorText problem=task.except(&[FIELD_CODES]) />
                    <div class="buttons">
                        <button type="submit" class="primary" disabled=task.busy>{move_tr!("start")}</button>
                        <span class="hint path">{whereabouts}</span>
                    </div>
                </fieldset>
            </form>
        </div>
    }
    .into_any()
}

#[component]
fn ModelFields(
    tool: Tool,
    installed: Memo<Option<Binary>>,
    model: RwSignal<String>,
    effort: RwSignal<String>,
    task: Task,
) -> impl IntoView {
    let is_found = Memo::new(move |_| installed.read().as_ref().is_none_or(|binary| binary.found));
    let catalogue = latest(move || {
        // Read rather than tracked: a memo that was never read follows nothing.
        is_found.get();
        calls::catalogue(tool)
    });
    let catalogue = Memo::new(move |_| catalogue.get().and_then(Result::ok).unwrap_or_default());
    let models = Signal::derive(move || {
        Choice::matching(
            catalogue.get().models.into_iter().map(|listed| Choice::new(&listed.id, listed.name)).collect(),
            &model.read(),
        )
    });
    let efforts = Signal::derive(move || {
        let mut levels = catalogue.read().efforts(model.read().trim());
        // What will be sent is always what is shown.
        levels.extend(Some(effort.get()).filter(|chosen| !chosen.is_empty() && !levels.contains(chosen)));
        with_default(levels.into_iter().map(|level| Choice::new(&level.clone(), level)))
    });
    view! {
        <div class="columns">
            <Field id="run-model" label=move_tr!("model-label") problem=task.at(&["EBADMODEL"])>
                <Combo value=model choices=models placeholder=move_tr!("tool-default") />
            </Field>
            <Field id="run-effort" label=move_tr!("effort-label") problem=task.at(&["EBADEFFORT"])>
                <Select value=effort choices=efforts />
            </Field>
        </div>
    }
    .into_any()
}

fn with_default(choices: impl Iterator<Item = Choice>) -> Vec<Choice> {
    [Choice::new("", tr!("tool-default"))].into_iter().chain(choices).collect()
}

fn safeguard(value: &'static str) -> Choice {
    Choice::new(value, format!("{value}: {}", tr!("safeguard", { "value" => value })))
}

#[component]
fn ClaudeFields(mode: RwSignal<String>, task: Task) -> impl IntoView {
    let modes = Signal::derive(move || {
        let offered =
            PermissionMode::ALL.iter().filter(|one| **one != PermissionMode::Default || *mode.read() == one.as_str());
        with_default(offered.map(|one| safeguard(one.as_str())))
    });
    let bypasses = move || *mode.read() == PermissionMode::Bypass.as_str();
    view! {
        <Field id="run-permission" label=move_tr!("permission-label") problem=task.at(&["EBADPERMISSION"])>
            <Select value=mode choices=modes />
        </Field>
        {move || bypasses().then(|| view! { <p class="warning" role="alert">{move_tr!("bypass-warning")}</p> })}
    }
    .into_any()
}

#[component]
fn CodexFields(sandbox: RwSignal<String>, approval: RwSignal<String>, task: Task) -> impl IntoView {
    let sandboxes = Signal::derive(|| Sandbox::ALL.iter().map(|one| safeguard(one.as_str())).collect());
    let approvals = Signal::derive(|| Approval::ALL.iter().map(|one| safeguard(one.as_str())).collect());
    let is_unsandboxed = move || *sandbox.read() == Sandbox::FullAccess.as_str();
    view! {
        <div class="columns">
            <Field id="run-sandbox" label=move_tr!("sandbox-label") problem=task.at(&["EBADSANDBOX"])>
                <Select value=sandbox choices=sandboxes />
            </Field>
            <Field id="run-approval" label=move_tr!("approval-label") problem=task.at(&["EBADAPPROVAL"])>
                <Select value=approval choices=approvals />
            </Field>
        </div>
        {move || is_unsandboxed().then(|| view! { <p class="warning" role="alert">{move_tr!("full-access-warning")}</p> })}
    }
    .into_any()
}
