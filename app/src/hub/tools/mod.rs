//! All that differs between the two agent CLIs, behind [`Tool`].

pub(super) mod claude;
pub(super) mod codex;
mod installed;
mod launch;

use std::path::PathBuf;

pub(super) use self::installed::{Installed, Probes};
pub use self::installed::{binary, catalogue};
pub(super) use self::launch::{Conversation, Launch};
use super::environment::Variables;
use crate::model::{Error, Result, Tool, UnknownName, given};

/// What a tool's own files say about a session.
#[derive(Debug, PartialEq)]
pub(super) enum Transcript {
    /// With the session's whole id.
    Found(String),
    /// A session gets one at its first prompt, and can't be resumed before.
    Absent,
    /// The tool's files aren't where they are expected.
    Unknown,
}

/// The tool that a request names, if it names one.
pub fn requested(field: &Option<String>) -> Result<Option<Tool>> {
    given(field).map(str::parse).transpose().map_err(|UnknownName { value, choices }| Error::BadTool { value, choices })
}

impl Tool {
    /// Whether `config.toml` may not pass this: it turns a safeguard off, would make AgentHub's flags a prompt, or
    /// would be silently replaced by AgentHub's own.
    pub(super) fn refuses_argument(self, argument: &str) -> bool {
        let is_replaced = self == Self::Claude && argument.split('=').next() == Some("--settings");
        argument == "--" || is_replaced || codex::bypasses_safeguards(argument)
    }

    /// Whether the tool reports through its terminal output, which tmux then has to copy to `agenthub tap`.
    pub(super) fn is_tapped(self) -> bool {
        self == Self::Codex
    }

    /// Looks a session up by its id, or by the start of it. Blocks.
    pub(super) fn transcript(self, env: &Variables, session: &str) -> Transcript {
        match self {
            Self::Claude => claude::transcript(env, session),
            Self::Codex => codex::transcript(env, session),
        }
    }

    /// The whole id for what an agent reported, once that is known. Blocks.
    pub(super) fn session_id(self, env: &Variables, reported: &str) -> Option<String> {
        match self {
            Self::Claude => Some(reported.into()),
            Self::Codex => match codex::transcript(env, reported) {
                Transcript::Found(id) => Some(id),
                Transcript::Absent | Transcript::Unknown => None,
            },
        }
    }
}

/// A tool's data directory: the one that `variable` names, or `default` in the user's home.
fn data_dir(env: &Variables, variable: &str, default: &str) -> PathBuf {
    let set = |name: &str| env.get(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    set(variable).unwrap_or_else(|| set("HOME").or_else(std::env::home_dir).unwrap_or_default().join(default))
}
