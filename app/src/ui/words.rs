//! The page's language, and wording that several views share.

use leptos::prelude::*;
use leptos_fluent::{I18n, leptos_fluent, tr};

use super::bridge;
use super::workspace::workspace;
use crate::model::{
    LANGUAGE_COOKIE, Lane, Language, Locale, MESSAGES, Operation, OperationStep, RunStatus, Settings, Time,
};

/// The server chose `language` from the request, so the browser hydrates in the one that the HTML is in.
#[component]
pub fn Translated(language: Language, children: Children) -> impl IntoView {
    let in_language = move || {
        show_in(language);
        children()
    };
    leptos_fluent! {
        children: in_language(),
        translations: [MESSAGES],
        locales: "../locales/page",
        default_language: "en",
    }
}

fn show_in(language: Language) {
    let i18n = expect_context::<I18n>();
    if let Some(found) = i18n.languages.iter().find(|known| known.id == language.as_str()) {
        i18n.language.set(found);
    }
}

pub fn language() -> Language {
    Language::from_tag(expect_context::<I18n>().language.get().id).unwrap_or_default()
}

pub fn switch_language(language: Language) {
    show_in(language);
    bridge::set_cookie(LANGUAGE_COOKIE, language.as_str());
    if let Some(html) = document().document_element() {
        let _ = html.set_attribute("lang", language.as_str());
    }
}

pub fn duration(seconds: u64) -> String {
    language().duration(seconds)
}

/// For what the server draws. Only the browser knows its time zone.
pub fn locale() -> Locale {
    Locale { language: language(), tz: bridge::time_zone() }
}

/// How long ago that was, ticking.
pub fn since(time: Time) -> String {
    duration(workspace().now.get().seconds_since(time))
}

pub fn stage_name(stage: &str) -> String {
    tr!("stage-name", { "stage" => stage.to_owned() })
}

pub fn pipeline_name(pipeline: &str) -> String {
    tr!("pipeline-name", { "pipeline" => pipeline.to_owned() })
}

pub fn run_outcome(status: RunStatus, exit_code: Option<i32>) -> String {
    match (status, exit_code) {
        (RunStatus::Exited, Some(code)) if code != 0 => tr!("run-failed", { "code" => code }),
        _ => tr!("run-status", { "status" => status.as_str() }),
    }
}

pub fn settings_summary(settings: &Settings) -> String {
    dotted([
        settings.model.clone(),
        settings.effort.clone().map(|effort| tr!("effort-summary", { "effort" => effort })),
        settings.permission_mode.map(|mode| mode.to_string()),
        settings.sandbox.map(|sandbox| sandbox.to_string()),
        settings.approval.map(|approval| approval.to_string()),
    ])
}

/// What AgentHub is doing in a lane, and at which step.
pub fn operation(operation: Operation) -> String {
    let kind = tr!("operation-kind", { "kind" => operation.kind.as_str() });
    let step = tr!("operation-step", { "step" => operation.step.as_str() });
    dotted([Some(kind), (operation.step != OperationStep::Preparing).then_some(step)])
}

/// What the lane collides with, if anything.
pub fn conflicts(lane: &Lane) -> Option<String> {
    let conflicts = &lane.changes.as_ref()?.conflicts;
    let with = match conflicts.first()?.lane_id {
        Some(other) => format!("“{}”", workspace().lanes.read_untracked().get(&other)?.title),
        None => lane.base_branch.clone()?,
    };
    Some(tr!("conflict-brief", { "with" => with, "more" => conflicts.len() - 1 }))
}

/// The parts that there are, with dots between.
pub fn dotted(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
