//! The dialog that adds a lane, and can start it at once.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::use_navigate;

use super::calls::{self, Answer};
use super::draft::{self, draft};
use super::lane::{MissingTool, PipelineField, PromptField};
use super::notices::notices;
use super::task::{Task, latest};
use super::widgets::{Choice, Combo, Dialog, ErrorText, Field, Segments, Submit, TextInput};
use super::words;
use super::workspace::workspace;
use crate::model::*;

const PATH_CODES: &[&str] = &["EBADCWD", "EBADREPO"];
const TOOL_CODES: &[&str] = &["EBADTOOL", "ETOOLMISMATCH"];
const OTHER_FIELD_CODES: &[&str] = &["EBADTITLE", "EBADBASE", "EBADBRANCH", "EBADPIPELINE", "EBADPROMPT"];
const DRAFTS: [&str; 9] = [
    "add.kind",
    "add.tool",
    "add.pipeline",
    "add.path",
    "add.title",
    "add.base",
    "add.branch",
    "add.from",
    "add.prompt",
];

#[derive(Clone, Copy)]
struct Form {
    kind: RwSignal<String>,
    tool: RwSignal<String>,
    pipeline: RwSignal<String>,
    path: RwSignal<String>,
    title: RwSignal<String>,
    base: RwSignal<String>,
    branch: RwSignal<String>,
    from: RwSignal<String>,
    prompt: RwSignal<String>,
}

impl Form {
    fn new() -> Self {
        let mut defaults = [LaneKind::default().as_str(), Tool::default().as_str(), DEFAULT_PIPELINE].into_iter();
        let [kind, tool, pipeline, path, title, base, branch, from, prompt] =
            DRAFTS.map(|name| draft(name.into(), defaults.next().unwrap_or_default().into()));
        Self { kind, tool, pipeline, path, title, base, branch, from, prompt }
    }

    fn is_worktree(self) -> bool {
        *self.kind.read() == LaneKind::Worktree.as_str()
    }

    fn tool(self) -> Tool {
        self.tool.read().parse().unwrap_or_default()
    }

    fn has_prompt(self) -> bool {
        !self.prompt.read().trim().is_empty()
    }

    fn add(self) -> impl Future<Output = Answer<Ensured>> {
        let [path, title, pipeline, tool, base, branch, from_branch] =
            [self.path, self.title, self.pipeline, self.tool, self.base, self.branch, self.from]
                .map(|field| Some(field.get()));
        let is_worktree = self.is_worktree();
        async move {
            if !is_worktree {
                return calls::ensure_lane(EnsureLane { cwd: path, title, pipeline, tool }).await;
            }
            let lane = calls::create_worktree(NewWorktree {
                source_repo: path,
                title,
                base,
                branch: branch.filter(|_| given(&from_branch).is_none()),
                from_branch,
                pipeline,
                tool,
            })
            .await?;
            Ok(Ensured { lane, created: true })
        }
    }
}

#[component]
pub fn AddLaneModal(close: Callback<()>) -> impl IntoView {
    let (workspace, notices, form, task) = (workspace(), notices(), Form::new(), Task::for_form());
    let navigate = StoredValue::new(use_navigate());
    let binary = latest(move || calls::binary(form.tool()));
    let settings = move || workspace.remembered(form.tool(), None);
    let is_worktree = Memo::new(move |_| form.is_worktree());

    let submit = Submit::new(
        Signal::derive(move || if form.has_prompt() { tr!("add-and-start") } else { tr!("add-lane") }),
        task,
        move || {
            let (adding, prompt, settings) = (form.add(), form.has_prompt().then(|| form.prompt.get()), settings());
            let (navigate, existed) = (navigate.get_value(), tr!("add-existed"));
            task.run(async move {
                check_prompt(prompt.as_deref().unwrap_or_default())?;
                let Ensured { lane, created } = adding.await?;
                let id = lane.id;
                workspace.introduce(lane);
                if let Some(text) = &prompt
                    && calls::needs_trust(id).await == Ok(true)
                {
                    // The lane's own form asks for that first.
                    draft::save(&draft::prompt_name(id), text);
                } else if let Some(text) = &prompt
                    && let Err(problem) = calls::start(id, StartRun { prompt: prompt.clone(), ..settings.into() }).await
                {
                    // The lane is there, and the prompt waits in its own form.
                    draft::save(&draft::prompt_name(id), text);
                    notices.problem.set(Some(problem));
                } else if !created {
                    notices.say(existed);
                }
                DRAFTS.iter().for_each(|name| draft::save(name, ""));
                navigate(&format!("/lanes/{id}"), Default::default());
                Ok(())
            });
        },
    );

    let suggestions = latest(move || calls::suggest_paths(form.path.get()));
    let paths = Signal::derive(move || {
        let paths = suggestions.get().and_then(Result::ok).unwrap_or_default();
        paths.iter().map(|path| Choice::plain(&workspace.short_path(path))).collect()
    });
    let kinds = Signal::derive(|| {
        LaneKind::ALL
            .iter()
            .map(|kind| Choice::new(kind.as_str(), tr!("lane-kind", { "kind" => kind.as_str() })))
            .collect()
    });
    let tools = Signal::derive(|| {
        Tool::ALL.iter().map(|tool| Choice::new(tool.as_str(), tool.product_name().into())).collect()
    });
    let prompt_hint = Signal::derive(move || {
        words::dotted([Some(tr!("add-prompt-hint")), Some(words::settings_summary(&settings()))])
    });

    view! {
        <Dialog title=move_tr!("add-lane") close submit>
            <div class="columns">
                <Segments
                    name="add-kind"
                    label=move_tr!("add-kind")
                    hint=move_tr!("add-kind-hint", { "kind" => form.kind.get() })
                    value=form.kind
                    choices=kinds
                />
                <Segments name="add-tool" label=move_tr!("add-tool") hint=move_tr!("add-tool-hint") value=form.tool choices=tools />
            </div>
            <ErrorText problem=task.at(TOOL_CODES) />
            <MissingTool tool=Signal::derive(move || form.tool()) binary />
            <Field id="add-path" label=move_tr!("add-path", { "kind" => form.kind.get() }) problem=task.at(PATH_CODES)>
                <Combo value=form.path choices=paths placeholder=move_tr!("add-path-example") autofocus=true />
            </Field>
            <Field id="add-title" label=move_tr!("title-label") problem=task.at(&["EBADTITLE"])>
                <TextInput value=form.title placeholder=move_tr!("add-title-example") />
            </Field>
            {move || is_worktree.get().then(|| view! { <BranchFields form task /> })}
            <PipelineField id="add-pipeline" directory=form.path.into() value=form.pipeline task />
            <PromptField id="add-prompt" label=move_tr!("add-prompt") hint=prompt_hint value=form.prompt task />
            <p><a class="link" href="/?race">{move_tr!("race-title")}</a></p>
            <ErrorText problem=task.except(&[PATH_CODES, TOOL_CODES, OTHER_FIELD_CODES]) />
        </Dialog>
    }
    .into_any()
}

#[component]
fn BranchFields(form: Form, task: Task) -> impl IntoView {
    let preview = latest(move || {
        calls::preview_worktree(NewWorktree {
            source_repo: Some(form.path.get()),
            title: Some(form.title.get()),
            ..Default::default()
        })
    });
    let preview = Memo::new(move |_| preview.get().and_then(Result::ok));
    let branches = move |typed: RwSignal<String>| {
        Signal::derive(move || {
            let branches = preview.get().map(|preview| preview.branches).unwrap_or_default();
            Choice::matching(branches.iter().map(|branch| Choice::plain(branch)).collect(), &typed.read())
        })
    };
    let is_new = Memo::new(move |_| form.from.read().trim().is_empty());
    let refusal = task.at(&["EBADBRANCH"]);
    let refusal_if = move |new: bool| Signal::derive(move || refusal.get().filter(|_| is_new.get_untracked() == new));
    let base = Signal::derive(move || preview.get().and_then(|preview| preview.base).unwrap_or_default());
    let branch = Signal::derive(move || preview.get().map(|preview| preview.branch).unwrap_or_default());
    let branch_hint = Signal::derive(move || match (form.branch.read().trim(), branch.get()) {
        _ if !is_new.get() => tr!("add-from-instead"),
        ("", branch) if !branch.is_empty() => tr!("add-branch-preview", { "branch" => branch }),
        _ => tr!("add-branch-hint"),
    });
    view! {
        <div class="columns">
            <Field id="add-base" label=move_tr!("add-base") hint=move_tr!("add-base-hint") problem=task.at(&["EBADBASE"])>
                <Combo value=form.base choices=branches(form.base) placeholder=base />
            </Field>
            <Field id="add-branch" label=move_tr!("add-branch") hint=branch_hint problem=refusal_if(true)>
                <TextInput value=form.branch placeholder=branch />
            </Field>
        </div>
        <Field id="add-from" label=move_tr!("add-from") problem=refusal_if(false)>
            <Combo value=form.from choices=branches(form.from) placeholder=move_tr!("add-from-example") />
        </Field>
    }
    .into_any()
}
