//! Claude Code: its arguments, its list of models, and its transcripts.

pub(super) mod conversation;
pub(super) mod requests;
pub(super) mod signals;
pub(super) mod usage;

use std::path::Path;

use serde::Deserialize;
use serde_json::json;

pub use self::signals::signals_in_hook;
use super::installed::Question;
use super::launch::{Args, without_shell_escape};
use super::own::MCP_SERVER;
use super::{Conversation, Launch, Own, Transcript};
use crate::model::{ModelChoice, PermissionMode};

pub(super) fn args(launch: &Launch, mode: Option<PermissionMode>, extra: &[String], own: &Own) -> Vec<String> {
    let mut args = Args::default();
    match &launch.conversation {
        Conversation::Resume(id) => args.add(&["--resume", id]),
        Conversation::Last => args.add(&["--continue"]),
        Conversation::New(_) => {}
    }
    args.flag("--model", launch.model.as_ref());
    args.flag("--permission-mode", mode);
    args.flag("--effort", launch.effort.as_ref());
    args.add(extra);
    if let Conversation::New(id) = &launch.conversation {
        args.flag("--session-id", id.as_ref());
    }
    // The MCP server has the briefing too, but may still be starting when the first prompt goes.
    if !extra.iter().any(|argument| argument.starts_with("--append-system-prompt")) {
        args.add(&["--append-system-prompt", &own.briefing]);
    }
    args.flag("--add-dir", own.worktree.as_ref());
    // These add to the user's own, and nothing is written to their settings.
    args.flag("--mcp-config", Some(json!({"mcpServers": {MCP_SERVER: {"command": own.program, "args": ["mcp"]}}})));
    let permissions = json!({"allow": [format!("mcp__{MCP_SERVER}__stage")]});
    args.flag("--settings", Some(json!({"hooks": signals::hooks(&own.hook), "permissions": permissions})));
    args.flag("--", launch.prompt_argument().map(guarded));
    args.0
}

/// Claude takes a lone word for a subcommand, even after `--`.
fn guarded(prompt: &str) -> String {
    let text = without_shell_escape(prompt);
    if text.contains(' ') { text } else { text + " " }
}

/// The handshake of a session that saves nothing, and starts none of the user's hooks or MCP servers.
pub(super) const LIST_MODELS: Question = Question {
    args: &[
        "-p",
        "--input-format=stream-json",
        "--output-format=stream-json",
        "--verbose",
        "--strict-mcp-config",
        "--no-session-persistence",
        r#"--settings={"disableAllHooks":true}"#,
    ],
    input: "{\"type\":\"control_request\",\"request_id\":\"1\",\"request\":{\"subtype\":\"initialize\"}}\n",
};

pub(super) fn models(answer: &str) -> Option<Vec<ModelChoice>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listed {
        value: String,
        display_name: String,
        #[serde(default)]
        supported_effort_levels: Vec<String>,
    }
    let listed = answer.lines().find_map(|line| {
        let reply: serde_json::Value = serde_json::from_str(line).ok()?;
        Vec::<Listed>::deserialize(reply.pointer("/response/response/models")?).ok()
    })?;
    let choice = |model: Listed| ModelChoice {
        id: model.value,
        name: model.display_name,
        efforts: model.supported_effort_levels,
    };
    Some(listed.into_iter().map(choice).collect())
}

pub(super) fn transcript(data: &Path, id: &str) -> Transcript {
    let mut projects = data.join("projects").read_dir().into_iter().flatten().flatten();
    if projects.any(|project| project.path().join(format!("{id}.jsonl")).exists()) {
        Transcript::Found(id.into())
    } else if data.join("sessions").is_dir() {
        // Claude makes this directory at its first start, and `projects` only at the first prompt.
        Transcript::Absent
    } else {
        Transcript::Unknown
    }
}
