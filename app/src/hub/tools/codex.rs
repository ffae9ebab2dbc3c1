//! Codex: its arguments, its list of models, and where its session ids are found.

use serde::Deserialize;
use uuid::fmt::Hyphenated;
use walkdir::WalkDir;

use super::installed::Question;
use super::launch::{Args, without_shell_escape};
use super::{Conversation, Launch, Transcript, data_dir};
use crate::hub::environment::Variables;
use crate::model::{Approval, ModelChoice, Sandbox};

/// Codex shows this much of a session's id in the terminal's title.
const ID_PREFIX_LENGTH: usize = 29;

pub(super) fn args(
    launch: &Launch,
    sandbox: Option<Sandbox>,
    approval: Option<Approval>,
    extra: &[String],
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
    args.flag("--", launch.prompt.as_deref().map(without_shell_escape));
    args.0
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

/// The start of the session's id, from a title such as `Ready | 01a2d6d9-6e3f-72b3-9034-fff79...`.
pub fn session_in_title(title: &str) -> Option<String> {
    let mut words = title.split(|c: char| !c.is_ascii_hexdigit() && c != '-');
    words.find(|word| word.len() >= ID_PREFIX_LENGTH && word.matches('-').count() == 4).map(String::from)
}

/// Rollouts are named `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`. The newest are looked at first.
pub(super) fn transcript(env: &Variables, id_prefix: &str) -> Transcript {
    let sessions = data_dir(env, "CODEX_HOME", ".codex").join("sessions");
    let rollouts = WalkDir::new(&sessions).max_depth(4).sort_by(|a, b| b.file_name().cmp(a.file_name()));
    let found = rollouts.into_iter().flatten().find_map(|rollout| {
        let (stem, _) = rollout.file_name().to_str()?.split_once(".jsonl")?;
        let id = stem.get(stem.len().checked_sub(Hyphenated::LENGTH)?..)?;
        id.starts_with(id_prefix).then(|| id.to_owned())
    });
    match found {
        Some(id) => Transcript::Found(id),
        None if sessions.is_dir() => Transcript::Absent,
        None => Transcript::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_session_is_read_from_any_state_of_the_title() {
        let id = "01a2d6d9-6e3f-72b3-9034-fff79";
        for title in [format!("Ready | {id}..."), format!("⠸ Working | {id}…"), format!("[ ! ] Action Required | {id}")]
        {
            assert_eq!(session_in_title(&title).as_deref(), Some(id));
        }
        assert_eq!(session_in_title("Ready"), None);
    }
}
