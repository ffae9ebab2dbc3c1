//! How Claude tells what it is doing. Hooks give the detail but miss a denial and Esc, so the phase comes from the
//! file that it keeps for each process.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::hub::pipelines::Work;
use crate::hub::tools::launch::is_session_id;
use crate::hub::tools::signals::{Call, Notes, Observed, Phase, Signal, TurnEnd, last_message};
use crate::hub::tools::surrogates::mended;
use crate::model::{ActionKind, Time};

const EVENTS: [&str; 8] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "StopFailure",
];

/// The setting that runs `command` at each event.
pub(super) fn hooks(command: &str) -> Value {
    let hooks = EVENTS.map(|event| (event.to_owned(), json!([{"hooks": [{"type": "command", "command": command}]}])));
    Value::Object(hooks.into_iter().collect())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hook {
    hook_event_name: String,
    session_id: String,
    transcript_path: PathBuf,
    permission_mode: String,
    /// Set in a subagent.
    agent_id: Option<String>,
    tool_name: String,
    tool_input: Value,
    last_assistant_message: Option<String>,
    error: Value,
    background_tasks: Vec<Value>,
}

/// The hook's signals, as reports that don't depend on each other.
pub fn signals_in_hook(mut payload: impl Read) -> [Vec<Signal>; 2] {
    let mut json = Vec::new();
    let _ = payload.read_to_end(&mut json);
    let Ok(hook) = serde_json::from_slice::<Hook>(&mended(&json)) else { return Default::default() };
    // A transcript is `projects/<directory>/<id>.jsonl`.
    let data_dir = hook.transcript_path.ancestors().nth(3).map(|path| Signal::DataDir(path.into()));
    let work = work(&hook).map(Signal::Work);
    [data_dir.into_iter().chain(signal(hook)).collect(), work.into_iter().collect()]
}

/// A subagent's errand says nothing of where the main task stands.
fn work(hook: &Hook) -> Option<Work> {
    match (hook.hook_event_name.as_str(), hook.tool_name.as_str()) {
        _ if hook.agent_id.is_some() => None,
        ("UserPromptSubmit" | "PreToolUse", _) if hook.permission_mode == "plan" => Some(Work::Planning),
        ("PreToolUse", "EnterPlanMode" | "TodoWrite" | "TaskCreate") => Some(Work::Planning),
        ("PreToolUse", "Edit" | "MultiEdit" | "NotebookEdit" | "Write") => Some(Work::Editing),
        ("PreToolUse", "Bash") => Work::of_command(hook.tool_input["command"].as_str()?),
        _ => None,
    }
}

fn signal(hook: Hook) -> Option<Signal> {
    let call = || call(&hook.tool_name, &hook.tool_input);
    match hook.hook_event_name.as_str() {
        "SessionStart" => is_session_id(&hook.session_id).then_some(Signal::Session(hook.session_id)),
        "UserPromptSubmit" => Some(Signal::TurnBegan),
        "PreToolUse" => Some(Signal::Doing(call().activity())),
        "PermissionRequest" => Some(Signal::Asks(call())),
        "PostToolUse" | "PostToolUseFailure" => Some(Signal::Did(call())),
        event @ ("Stop" | "StopFailure") => Some(Signal::TurnEnded(TurnEnd {
            failed: event == "StopFailure",
            limited: hook.error == "rate_limit",
            message: hook.last_assistant_message.as_deref().and_then(last_message),
            background: hook.background_tasks.len() as u32,
            subagents: hook.background_tasks.iter().filter(|task| task["type"] == "subagent").count() as u32,
        })),
        _ => None,
    }
}

pub(super) fn call(tool: &str, input: &Value) -> Call {
    let field = |pointer| input.pointer(pointer).and_then(Value::as_str);
    let marked = |mark: char, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let known = match tool {
        "Bash" => {
            field("/command").map(|command| (ActionKind::Command, command, field("/description").map(String::from)))
        }
        "Read" => field("/file_path").map(|path| (ActionKind::Read, path, None)),
        "Write" => field("/file_path")
            .zip(field("/content"))
            .map(|(path, new)| (ActionKind::Edit, path, Some(marked('+', new)))),
        "Edit" => field("/file_path").zip(field("/old_string").zip(field("/new_string"))).map(|(path, (old, new))| {
            let scope = if input["replace_all"] == true { "@@ replace_all @@\n" } else { "" };
            (ActionKind::Edit, path, Some(format!("{scope}{}{}", marked('-', old), marked('+', new))))
        }),
        // Several questions, or several answers to one, take more than a key.
        "AskUserQuestion"
            if input.pointer("/questions/1").is_none() && input["questions"][0]["multiSelect"] != true =>
        {
            field("/questions/0/question").map(|question| (ActionKind::Question, question, None))
        }
        _ => None,
    };
    let (kind, summary, detail) =
        known.unwrap_or_else(|| (ActionKind::Tool, tool, serde_json::to_string_pretty(input).ok()));
    let call = Call { kind, summary: summary.into(), detail };
    // One too long to show is still noted, so that its dialog isn't taken for another call's.
    if call.fits() { call } else { Call { kind: ActionKind::Dialog, summary: tool.into(), detail: None } }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Process {
    session_id: String,
    started_at: i64,
    status: Option<String>,
    status_updated_at: Option<i64>,
    parked_job_id: Option<Value>,
}

fn process(file: &Path) -> Option<Process> {
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}

/// Behind a wrapper script Claude has another pid than the launcher's child, and is known by its session. A killed
/// Claude leaves its file behind, so one from before the run never counts.
pub(in crate::hub::tools) fn status_file(
    data: &Path,
    observed: &Observed,
    session: Option<&str>,
    started: Time,
) -> Option<PathBuf> {
    let (directory, current) =
        (data.join("sessions"), |file: &Path| process(file).filter(|one| one.started_at >= started.0));
    let own = observed.pid.map(|pid| directory.join(format!("{pid}.json"))).filter(|file| current(file).is_some());
    own.or_else(|| {
        let files = directory.read_dir().ok()?.flatten().map(|entry| entry.path());
        let mut files = files.filter(|file| file.extension().is_some_and(|extension| extension == "json"));
        files.find(|file| current(file).is_some_and(|one| Some(one.session_id.as_str()) == session))
    })
}

pub(in crate::hub::tools) fn notes(file: &Path) -> Option<Notes> {
    let process = process(file)?;
    let phase = match process.status.as_deref() {
        // The session has gone on in another process, and this file says nothing of it.
        _ if process.parked_job_id.is_some() => None,
        Some("busy") => Some(Phase::Working),
        Some("waiting") => Some(Phase::Blocked),
        // `shell` is idle with a command in the background.
        Some("idle" | "shell") => Some(Phase::Idle),
        _ => None,
    };
    let since = Time(process.status_updated_at.unwrap_or(process.started_at));
    Some(Notes { phase: phase.map(|phase| (phase, since)), ..Notes::default() })
}
