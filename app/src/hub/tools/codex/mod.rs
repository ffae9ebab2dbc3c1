//! Codex: its arguments, its list of models, and its rollouts.

pub(super) mod conversation;
pub(super) mod requests;
pub(super) mod rollout_tail;
mod signals;
pub mod usage;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use uuid::fmt::Hyphenated;
use walkdir::WalkDir;

pub use self::signals::Sequences;
use super::installed::Question;
use super::launch::{Args, without_shell_escape};
use super::own::MCP_SERVER;
use super::{Conversation, Launch, Own, Transcript};
use crate::hub::access::{CREDENTIAL_VARIABLE, DROP_VARIABLE, LANE_VARIABLE};
use crate::hub::home::HOME_VARIABLE;
use crate::model::{Approval, ModelChoice, Sandbox};

pub(super) fn args(
    launch: &Launch,
    sandbox: Option<Sandbox>,
    approval: Option<Approval>,
    extra: &[String],
    own: &Own,
) -> Vec<String> {
    let mut args = Args::default();
    match &launch.conversation {
        Conversation::Resume(id) => args.add(&["resume", id]),
        Conversation::Last => args.add(&["resume", "--last"]),
        Conversation::New(_) => {}
    }
    args.flag("-m", launch.model.as_ref());
    args.flag("-s", sandbox);
    args.flag("-a", approval);
    args.flag("-c", launch.effort.as_ref().map(|effort| format!("model_reasoning_effort={effort}")));
    args.add(extra);
    // The shared daemon would run this lane's commands in another lane's environment, and outlive Stop.
    args.add(&["--no-daemon", "-c", r#"tui.terminal_title=["activity","run-state","thread-id"]"#]);
    let (program, variables) =
        (own.program.as_str(), [HOME_VARIABLE, LANE_VARIABLE, CREDENTIAL_VARIABLE, DROP_VARIABLE].to_vec());
    let server =
        toml::toml! { command = program args = ["mcp"] env_vars = variables default_tools_approval_mode = "approve" };
    args.flag("-c", Some(setting(&format!("mcp_servers.{MCP_SERVER}"), server)));
    if !is_set_by_user("developer_instructions", extra, own) {
        args.flag("-c", Some(setting("developer_instructions", own.briefing.as_str())));
    }
    let writable: Vec<_> = [own.drop_directory.as_str()].into_iter().chain(own.worktree.as_deref()).collect();
    match sandbox {
        Some(Sandbox::WorkspaceWrite) => writable.iter().for_each(|directory| args.add(&["--add-dir", directory])),
        // Left to choose, Codex may choose `read-only`, and would then exit at `--add-dir`.
        None if !is_set_by_user("writable_roots", extra, own) => {
            args.flag("-c", Some(setting("sandbox_workspace_write.writable_roots", writable)));
        }
        _ => {}
    }
    args.flag("--", launch.prompt_argument().map(without_shell_escape));
    args.0
}

fn setting(key: &str, value: impl Into<toml::Value>) -> String {
    format!("{key}={}", value.into())
}

/// Whether any of the user's own settings, profiles or project files names a key. `-c` would replace its value.
fn is_set_by_user(key: &str, extra: &[String], Own { places: [cwd, data], .. }: &Own) -> bool {
    let directories =
        cwd.ancestors().map(|directory| directory.join(".codex")).chain([data.clone(), "/etc/codex".into()]);
    let files = directories.flat_map(|directory| directory.read_dir()).flatten().flatten().map(|entry| entry.path());
    let mut files =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "toml") && file.is_file());
    extra.iter().any(|argument| argument.contains(key))
        || files.any(|file| std::fs::read_to_string(file).is_ok_and(|settings| settings.contains(key)))
}

/// The two bypass flags, the alias of one, and the setting that has the effect of the other.
pub(super) fn bypasses_safeguards(argument: &str) -> bool {
    let plain = argument.replace(['"', '\'', ' '], "");
    let sets_hook_trust = plain.contains("hooks.state") || (plain.contains("hooks={") && plain.contains("state"));
    plain.starts_with("--dangerously-bypass-") || plain.starts_with("--yolo") || sets_hook_trust
}

pub(super) const LIST_MODELS: Question = Question { args: &["debug", "models"], input: "" };

pub(super) fn models(answer: &str) -> Option<Vec<ModelChoice>> {
    #[derive(Deserialize)]
    struct Answer {
        models: Vec<Listed>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Listed {
        slug: String,
        display_name: String,
        visibility: String,
        priority: i64,
        supported_reasoning_levels: Vec<Level>,
    }
    #[derive(Deserialize)]
    struct Level {
        effort: String,
    }
    let Answer { mut models } = serde_json::from_str(answer).ok()?;
    models.retain(|model| model.visibility != "hide");
    models.sort_by_key(|model| model.priority);
    let choice = |model: Listed| ModelChoice {
        id: model.slug,
        name: model.display_name,
        efforts: model.supported_reasoning_levels.into_iter().map(|level| level.effort).collect(),
    };
    Some(models.into_iter().map(choice).collect())
}

/// A session's whole id and its file, `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`. The newest are looked at first.
pub(super) fn rollout(data: &Path, id_prefix: &str) -> Option<(String, PathBuf)> {
    let rollouts = WalkDir::new(data.join("sessions")).max_depth(4).sort_by(|a, b| b.file_name().cmp(a.file_name()));
    rollouts.into_iter().flatten().find_map(|rollout| {
        let id = id_in_name(rollout.file_name().to_str()?)?;
        id.starts_with(id_prefix).then(|| (id.to_owned(), rollout.path().to_owned()))
    })
}

fn id_in_name(rollout: &str) -> Option<&str> {
    let (stem, _) = rollout.split_once(".jsonl")?;
    stem.get(stem.len().checked_sub(Hyphenated::LENGTH)?..)
}

pub(super) fn transcript(data: &Path, id_prefix: &str) -> Transcript {
    match rollout(data, id_prefix) {
        Some((_, path)) if is_aside(&path) => Transcript::Absent,
        Some((id, _)) => Transcript::Found(id),
        None if data.join("sessions").is_dir() => Transcript::Absent,
        None => Transcript::Unknown,
    }
}

/// The title names whichever thread is in view, and a side chat or a subagent isn't the lane's conversation.
fn is_aside(rollout: &Path) -> bool {
    let Ok(file) = File::open(rollout) else { return false };
    let first = serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter::<serde_json::Value>().next();
    let first = first.and_then(Result::ok).unwrap_or_default();
    matches!(first["payload"]["thread_source"].as_str(), Some("tui_side_chat" | "subagent"))
}
