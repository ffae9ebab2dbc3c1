//! A start request, checked and narrowed to what its lane's tool takes.

use std::str::FromStr;

use super::{Own, claude, codex};
use crate::model::{
    Approval, Error, PermissionMode, Result, Sandbox, Settings, StartRun, Tool, UnknownName, check_prompt, given,
};

const MAX_NAME_BYTES: usize = 256;
/// Linux caps one argument at 131,071 bytes.
const MAX_ARGUMENT_BYTES: usize = 120_000;

#[derive(Debug, PartialEq)]
pub struct Launch {
    pub conversation: Conversation,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub safeguards: Safeguards,
    pub prompt: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Conversation {
    /// With an id, for the tool that lets one be chosen.
    New(Option<String>),
    Resume(String),
    /// Whichever the tool saw last in this directory.
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Safeguards {
    Claude { permission_mode: Option<PermissionMode> },
    Codex { sandbox: Option<Sandbox>, approval: Option<Approval> },
}

impl Launch {
    /// Checks everything but the effort, whose levels depend on the installed CLI.
    pub fn parse(tool: Tool, request: &StartRun, lane_session: Option<&str>) -> Result<Self> {
        let conversation = match (given(&request.resume_session_id), lane_session) {
            (Some(id), _) if is_session_id(id) => Conversation::Resume(id.into()),
            (Some(id), _) => return Err(Error::BadSession { value: id.into() }),
            (None, Some(id)) if request.resume => Conversation::Resume(id.into()),
            _ if request.resume_last => Conversation::Last,
            _ if request.resume => return Err(Error::NoSession),
            _ => Conversation::New((tool == Tool::Claude).then(|| uuid::Uuid::new_v4().to_string())),
        };
        check_prompt(request.prompt.as_deref().unwrap_or_default())?;
        let model = given(&request.model);
        if let Some(model) = model.filter(|model| !is_name(model, |c| c.is_ascii_graphic())) {
            return Err(Error::BadModel { value: model.into() });
        }
        Ok(Self {
            safeguards: Safeguards::parse(tool, request, !matches!(conversation, Conversation::New(_)))?,
            conversation,
            model: model.map(String::from),
            effort: given(&request.effort).map(String::from),
            prompt: given(&request.prompt).and(request.prompt.clone()),
        })
    }

    /// The tool's arguments. `extra` comes from `config.toml`.
    pub fn args(&self, extra: &[String], own: &Own) -> Vec<String> {
        match self.safeguards {
            Safeguards::Claude { permission_mode } => claude::args(self, permission_mode, extra, own),
            Safeguards::Codex { sandbox, approval } => codex::args(self, sandbox, approval, extra, own),
        }
    }

    pub(super) fn prompt_argument(&self) -> Option<&str> {
        self.prompt.as_deref().filter(|prompt| fits_argument(prompt))
    }

    pub fn session_id(&self) -> Option<&str> {
        match &self.conversation {
            Conversation::New(id) => id.as_deref(),
            Conversation::Resume(id) => Some(id),
            Conversation::Last => None,
        }
    }

    pub fn settings(&self) -> Settings {
        let common = Settings { model: self.model.clone(), effort: self.effort.clone(), ..Settings::default() };
        match self.safeguards {
            Safeguards::Claude { permission_mode } => Settings { permission_mode, ..common },
            Safeguards::Codex { sandbox, approval } => Settings { sandbox, approval, ..common },
        }
    }
}

impl Safeguards {
    fn parse(tool: Tool, request: &StartRun, resuming: bool) -> Result<Self> {
        Ok(match tool {
            Tool::Claude => Self::Claude {
                permission_mode: choice(&request.permission_mode, |value, choices| Error::BadPermission {
                    value,
                    choices,
                })?,
            },
            // Codex restores a session's old sandbox unless told otherwise, and that may have been none.
            Tool::Codex => Self::Codex {
                sandbox: choice(&request.sandbox, |value, choices| Error::BadSandbox { value, choices })?
                    .or(resuming.then(Sandbox::default)),
                approval: choice(&request.approval, |value, choices| Error::BadApproval { value, choices })?
                    .or(resuming.then(Approval::default)),
            },
        })
    }
}

fn choice<T: FromStr<Err = UnknownName>>(
    field: &Option<String>,
    error: fn(String, String) -> Error,
) -> Result<Option<T>> {
    given(field).map(str::parse).transpose().map_err(|UnknownName { value, choices }| error(value, choices))
}

/// A longer prompt is typed, as a message is.
pub fn fits_argument(prompt: &str) -> bool {
    prompt.len() <= MAX_ARGUMENT_BYTES
}

/// Starting with a letter or digit keeps a value from acting as a flag.
fn is_name(value: &str, allowed: fn(char) -> bool) -> bool {
    value.len() <= MAX_NAME_BYTES
        && value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.chars().all(allowed)
}

pub(super) fn is_session_id(value: &str) -> bool {
    is_name(value, |c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// An argument list under construction.
#[derive(Default)]
pub(super) struct Args(pub Vec<String>);

impl Args {
    pub fn add(&mut self, words: &[impl AsRef<str>]) {
        self.0.extend(words.iter().map(|word| word.as_ref().to_owned()));
    }

    /// An unset value adds no flag.
    pub fn flag(&mut self, name: &str, value: Option<impl ToString>) {
        self.0.extend(value.iter().flat_map(|value| [name.to_owned(), value.to_string()]));
    }
}

/// Both tools run a prompt that starts with `!` as a shell command, unsandboxed and unasked. A space makes it text.
pub(super) fn without_shell_escape(prompt: &str) -> String {
    if prompt.starts_with('!') { format!(" {prompt}") } else { prompt.into() }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::Problem;

    fn parse(tool: Tool, request: Value, lane_session: Option<&str>) -> Result<Launch> {
        Launch::parse(tool, &serde_json::from_value(request).unwrap(), lane_session)
    }

    #[test]
    fn a_named_session_comes_before_the_lanes_and_that_before_the_last() {
        let conversation = |request, session| parse(Tool::Codex, request, session).map(|launch| launch.conversation);
        let all = json!({"resumeSessionId": "a", "resume": true, "resumeLast": true});
        let both = json!({"resumeSessionId": "", "resume": true, "resumeLast": true});
        assert_eq!(conversation(all, Some("b")), Ok(Conversation::Resume("a".into())));
        assert_eq!(conversation(both.clone(), Some("b")), Ok(Conversation::Resume("b".into())));
        assert_eq!(conversation(both, None), Ok(Conversation::Last));
        assert_eq!(conversation(json!({"resume": true}), None), Err(Error::NoSession));
        assert_eq!(conversation(json!({"resume": ""}), Some("b")), Ok(Conversation::New(None)));
    }

    #[test]
    fn no_value_can_act_as_a_flag() {
        for (request, code) in [
            (json!({"model": "--yolo"}), "EBADMODEL"),
            (json!({"model": "a --yolo"}), "EBADMODEL"),
            (json!({"resumeSessionId": "--last"}), "EBADSESSION"),
            (json!({"resumeSessionId": "a/../b"}), "EBADSESSION"),
        ] {
            assert_eq!(Problem::from(parse(Tool::Codex, request, None).unwrap_err()).code, code);
        }
        assert!(parse(Tool::Claude, json!({"model": "opus[1m]"}), None).is_ok());
    }
}
