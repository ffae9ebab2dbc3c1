//! All that differs between the two agent CLIs, behind [`Tool`].

pub(super) mod claude;
pub(super) mod codex;
pub(super) mod dialog;
mod entries;
pub(super) mod input;
mod installed;
mod launch;
mod own;
mod records;
mod review;
pub(super) mod signals;
mod surrogates;

use std::path::{Path, PathBuf};

use self::dialog::{Dialog, Reading};
pub(super) use self::installed::{Installed, Probes};
pub use self::installed::{binary, catalogue};
pub(super) use self::launch::{Conversation, Launch, fits_argument};
pub(super) use self::own::Own;
use self::signals::{Call, Notes, Observed};
use super::environment::Variables;
use crate::model::{Error, Result, Time, Tool, UnknownName, given};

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

    /// Claude's agents view would move the session to a daemon, out of the lane's sight and beyond Stop.
    pub(super) fn variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Claude => &[("CLAUDE_CODE_DISABLE_AGENT_VIEW", "1")],
            Self::Codex => &[],
        }
    }

    /// Whether the tool reports through its terminal output, which tmux then has to copy to `agenthub tap`.
    pub(super) fn is_tapped(self) -> bool {
        self == Self::Codex
    }

    /// The directory of the tool's own files, unless the agent itself has named another.
    pub(super) fn data_dir(self, env: &Variables) -> PathBuf {
        let (variable, default) = match self {
            Self::Claude => ("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => ("CODEX_HOME", ".codex"),
        };
        let set = |name: &str| env.get(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        set(variable).unwrap_or_else(|| set("HOME").or_else(std::env::home_dir).unwrap_or_default().join(default))
    }

    /// Looks a session up by its id, or by the start of it. Blocks.
    pub(super) fn transcript(self, data: &Path, session: &str) -> Transcript {
        match self {
            Self::Claude => claude::transcript(data, session),
            Self::Codex => codex::transcript(data, session),
        }
    }

    /// The file where the tool notes what a run is doing, once there is one. Blocks.
    pub(super) fn status_file(
        self,
        data: &Path,
        observed: &Observed,
        session: Option<&str>,
        started: Time,
    ) -> Option<PathBuf> {
        match self {
            Self::Claude => claude::signals::status_file(data, observed, session, started),
            Self::Codex => codex::rollout(data, session?).map(|(_, path)| path),
        }
    }

    /// Whether that file only ever grows.
    pub(super) fn appends_notes(self) -> bool {
        self == Self::Codex
    }

    /// Reads that file. Blocks.
    pub(super) fn notes(self, file: &Path, run_started: Time) -> Option<Notes> {
        match self {
            Self::Claude => claude::signals::notes(file),
            Self::Codex => codex::rollout_tail::notes(file, run_started),
        }
    }

    /// What a dialog asks, given the calls that it may be about.
    pub(super) fn read_dialog(self, dialog: &Dialog, calls: &[Call], is_startup: bool) -> Reading {
        match self {
            Self::Claude => claude::requests::read(dialog, calls, is_startup),
            Self::Codex => codex::requests::read(dialog, calls, is_startup),
        }
    }

    /// The whole id for what an agent reported, once that is known. Blocks.
    pub(super) fn session_id(self, data: &Path, reported: &str) -> Option<String> {
        match self {
            Self::Claude => Some(reported.into()),
            Self::Codex => match codex::transcript(data, reported) {
                Transcript::Found(id) => Some(id),
                Transcript::Absent | Transcript::Unknown => None,
            },
        }
    }
}
