//! What a lane's agent is doing, and what it waits for.

use serde::{Deserialize, Serialize};

use super::{LastRun, RunStatus, named};

named! {
    LaneStatus {
        Stopped = "stopped",
        /// Launched, and yet to say anything.
        Starting = "starting",
        Working = "working",
        /// Waiting for an answer to the lane's `request`.
        NeedsYou = "needs_you",
        Idle = "idle",
        /// The last turn was refused, because a usage limit has been reached.
        Limited = "limited",
        /// The agent is alive, but its signals aren't recognised.
        Running = "running",
        /// The last turn ended in an error, or the last run exited with a code other than 0.
        Failed = "failed",
        /// The directory is gone.
        Missing = "missing",
    }
}

impl LaneStatus {
    /// Of a live agent: whether it can take a message.
    pub fn is_between_turns(self) -> bool {
        matches!(self, Self::Idle | Self::Failed | Self::Limited)
    }

    /// `agent` is what the agent of a live run was last seen to do.
    pub fn of(last_run: Option<&LastRun>, agent: Option<Self>, directory_exists: bool) -> Self {
        match last_run {
            _ if !directory_exists => Self::Missing,
            Some(run) if run.status == RunStatus::Running => agent.unwrap_or(Self::Starting),
            Some(run) if run.status == RunStatus::Exited && run.exit_code != Some(0) => Self::Failed,
            _ => Self::Stopped,
        }
    }
}

named! {
    ActionKind {
        Command = "command",
        Edit = "edit",
        Read = "read",
        /// Any other tool call.
        Tool = "tool",
        Question = "question",
        /// One of the CLI's own screens, such as folder trust or signing in.
        Dialog = "dialog",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Activity {
    pub kind: ActionKind,
    /// The start of the command, or the file's or tool's name.
    pub subject: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Request {
    /// Changes whenever the dialog does.
    pub id: String,
    pub kind: ActionKind,
    /// The command, file, tool or question.
    pub summary: String,
    /// The edit itself, a tool's input, or the agent's reason.
    pub detail: Option<String>,
    /// The dialog's own options. Empty unless the whole request was read.
    pub options: Vec<String>,
    pub can_allow: bool,
    pub can_deny: bool,
}

pub const ALLOW: &str = "allow";
pub const DENY: &str = "deny";
