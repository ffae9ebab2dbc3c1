//! A run: one launch of a lane's tool.

use serde::{Deserialize, Serialize};

use super::{Approval, LaneId, PermissionMode, RunId, Sandbox, Time, Tool, named};

named! {
    RunStatus {
        Running = "running",
        /// The tool ended by itself.
        Exited = "exited",
        /// The user ended it.
        Stopped = "stopped",
        /// Something else did: a reboot, or the end of tmux.
        Lost = "lost",
    }
}

/// The flags that a run was launched with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Settings {
    pub model: Option<String>,
    pub effort: Option<String>,
    pub permission_mode: Option<PermissionMode>,
    pub sandbox: Option<Sandbox>,
    pub approval: Option<Approval>,
}

impl Settings {
    /// What may carry over to another run. Turning a safeguard off is chosen anew each time.
    pub fn without_dangerous(&self) -> Self {
        let unsandboxed = self.sandbox == Some(Sandbox::FullAccess);
        Self {
            permission_mode: self.permission_mode.filter(|mode| *mode != PermissionMode::Bypass),
            sandbox: self.sandbox.filter(|_| !unsandboxed),
            approval: self.approval.filter(|_| !unsandboxed),
            ..self.clone()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Run {
    pub id: RunId,
    pub lane_id: LaneId,
    pub lane_title: String,
    pub tool: Tool,
    pub status: RunStatus,
    /// 128 plus the signal's number if a signal ended the tool.
    pub exit_code: Option<i32>,
    pub session_id: Option<String>,
    /// Whether it went on with an earlier session.
    pub resumed: bool,
    pub started_at: Time,
    /// Null while it runs, and when it was lost without a record of the moment.
    pub ended_at: Option<Time>,
    #[serde(flatten)]
    pub settings: Settings,
    pub prompt: Option<String>,
    /// The pane's text when the run ended.
    pub last_screen: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Started {
    pub run: Run,
    /// True if the run was there already.
    pub adopted: bool,
}

/// Runs, newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct RunPage {
    pub runs: Vec<Run>,
    /// Pass this as `before` for the next page. Null on the last one.
    pub next: Option<RunId>,
}
