//! A lane: one directory, driven by one tool.

use serde::{Deserialize, Serialize};

use super::{LaneId, RunId, RunStatus, Settings, StageTime, StartRun, Time, Tool, named};

named! {
    #[derive(Default)]
    LaneKind {
        /// A directory of the user's. AgentHub never moves or deletes it.
        #[default]
        Repo = "repo",
        /// A git worktree that AgentHub made.
        Worktree = "worktree",
    }
}

named! {
    LaneStatus {
        Stopped = "stopped",
        /// The agent's process is alive.
        Running = "running",
        /// The last run exited with a code other than 0.
        Failed = "failed",
        /// The directory is gone.
        Missing = "missing",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Lane {
    pub id: LaneId,
    pub title: String,
    pub cwd: String,
    /// The branch checked out now: null outside git, and on a detached HEAD.
    pub branch: Option<String>,
    pub kind: LaneKind,
    /// The repository that the lane belongs to, or its own directory outside git.
    pub repo: String,
    pub source_repo: Option<String>,
    pub base_branch: Option<String>,
    pub slug: String,
    pub tool: Tool,
    pub pipeline: String,
    pub stage: Option<String>,
    pub stage_since: Option<Time>,
    /// The pipeline's stages, in order.
    pub stages: Vec<StageTime>,
    pub session_id: Option<String>,
    pub status: LaneStatus,
    /// Tasks that outlast the agent's turn. Not tracked: always 0.
    pub background: u32,
    /// Whether a finished turn awaits the user. Not tracked: always false.
    pub unread: bool,
    /// What the agent waits for. Not tracked: always null.
    #[cfg_attr(feature = "ssr", schema(value_type = Option<Object>))]
    pub request: (),
    pub last_run: Option<LastRun>,
    pub created_at: Time,
}

/// A lane's newest run, without its long texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct LastRun {
    pub id: RunId,
    pub status: RunStatus,
    pub exit_code: Option<i32>,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    pub settings: Settings,
}

impl LaneStatus {
    pub fn of(last_run: Option<&LastRun>, directory_exists: bool) -> Self {
        match last_run {
            _ if !directory_exists => Self::Missing,
            Some(run) if run.status == RunStatus::Running => Self::Running,
            Some(run) if run.status == RunStatus::Exited && run.exit_code != Some(0) => Self::Failed,
            _ => Self::Stopped,
        }
    }
}

impl Lane {
    /// Whether an agent is running. One can be, even in a lane whose directory has gone.
    pub fn is_live(&self) -> bool {
        self.last_run.as_ref().is_some_and(|run| run.status == RunStatus::Running)
    }

    /// Whether the last run was cut off, and the lane can be started again.
    pub fn is_lost(&self) -> bool {
        self.status == LaneStatus::Stopped && self.last_run.as_ref().is_some_and(|run| run.status == RunStatus::Lost)
    }

    /// What `lane-status` words: the status, with a lost run told apart from a stopped one.
    pub fn status_word(&self) -> &'static str {
        if self.is_lost() { RunStatus::Lost.as_str() } else { self.status.as_str() }
    }

    /// Picks up where the last run ended. A lane that never had a conversation starts a new one.
    pub fn resume_request(&self) -> StartRun {
        let settings = self.last_run.as_ref().map(|run| run.settings.without_dangerous()).unwrap_or_default();
        StartRun { resume: self.session_id.is_some(), ..settings.into() }
    }
}

/// A directory's lane, and whether it had to be made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ensured {
    pub lane: Lane,
    pub created: bool,
}

/// What a new worktree lane would be given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct WorktreePreview {
    pub branch: String,
    pub base: Option<String>,
    /// The repository's local branches, most recently changed first.
    pub branches: Vec<String>,
}

/// The last part of a path.
pub fn directory_name(path: &str) -> &str {
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(path)
}
