//! A lane: one directory, driven by one tool.

use serde::{Deserialize, Serialize};

use super::{
    Activity, Autopilot, Call, ChangeSummary, Gate, GateState, LandingState, LaneId, LaneStatus, Message, MessageState,
    Operation, OperationKind, Phase, Problem, Request, RunId, RunStatus, Settings, StageTime, StartRun, Time, Tool,
    named,
};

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Lane {
    pub id: LaneId,
    pub title: String,
    pub cwd: String,
    /// Where in a worktree its agent and its shell start, relative to `cwd`. Null for the top.
    pub subdirectory: Option<String>,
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
    /// Whether the stage was inferred from the agent's work, rather than declared.
    pub stage_detected: bool,
    /// The pipeline's stages, in order.
    pub stages: Vec<StageTime>,
    /// Why there are none: `.agenthub.toml` has a mistake, or no longer has the pipeline.
    pub pipeline_problem: Option<Problem>,
    pub session_id: Option<String>,
    pub status: LaneStatus,
    /// When a live agent's status began.
    pub status_since: Option<Time>,
    /// The tool call that a working agent is in.
    pub activity: Option<Activity>,
    /// The repository's setup command is running, before the agent starts.
    pub setting_up: bool,
    /// How many subagents and commands were still going when the last turn ended.
    pub background: u32,
    /// How many of those are subagents, whose work is part of the turn.
    pub subagents: u32,
    /// Whether the user has yet to see the last finished turn.
    pub unread: bool,
    /// The start of that turn's last message, or of its error.
    pub last_message: Option<String>,
    pub request: Option<Request>,
    /// Messages that have yet to be delivered, in order.
    pub queue: Vec<Message>,
    /// Null outside git, and until a page or a request has asked for changes.
    pub changes: Option<ChangeSummary>,
    /// Why its changes can't be known at present.
    pub changes_problem: Option<Problem>,
    pub landing: Option<LandingState>,
    /// What AgentHub itself is doing in it, which can be cancelled.
    pub operation: Option<Operation>,
    /// Known when `changes` is.
    pub gates: Vec<Gate>,
    /// Null while it is off.
    pub autopilot: Option<Autopilot>,
    /// The id of the first lane in its race.
    pub race_id: Option<LaneId>,
    /// The lane whose work it took over.
    pub handed_from: Option<LaneId>,
    /// When its agent will be told to continue, after a usage limit.
    pub continue_at: Option<Time>,
    /// The first of its ten ports, from its first start on.
    pub port: Option<u16>,
    /// Why its submodules aren't checked out.
    pub warning: Option<String>,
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

impl Lane {
    /// Whether an agent is running. One can be, even in a lane whose directory has gone.
    pub fn is_live(&self) -> bool {
        self.last_run.as_ref().is_some_and(|run| run.status == RunStatus::Running)
    }

    /// Whether its worktree is still being made, so that nothing else can be done in it yet.
    pub fn is_being_created(&self) -> bool {
        self.operation.is_some_and(|operation| operation.kind == OperationKind::Create)
    }

    /// Where its agent starts, which is what the CLIs file its sessions under.
    pub fn agent_directory(&self) -> String {
        match &self.subdirectory {
            Some(subdirectory) => format!("{}/{subdirectory}", self.cwd),
            None => self.cwd.clone(),
        }
    }

    /// Whether the agent has nothing left to do by itself.
    pub fn is_settled(&self) -> bool {
        let has_mail = self.queue.first().is_some_and(|first| first.state != MessageState::Undelivered);
        let is_flying = self.autopilot.as_ref().is_some_and(|pilot| pilot.phase != Phase::Waiting);
        let is_busy = matches!(self.status, LaneStatus::Starting | LaneStatus::Working | LaneStatus::Running);
        match self.status {
            LaneStatus::Idle => !(has_mail || is_flying || self.subagents > 0),
            LaneStatus::Stopped => !is_flying,
            _ => !is_busy,
        }
    }

    /// Whether the views of its work would be drawn the same.
    pub fn has_same_work(&self, other: &Self) -> bool {
        (&self.changes, self.status, &self.gates, &self.autopilot)
            == (&other.changes, other.status, &other.gates, &other.autopilot)
    }

    pub fn wants_attention(&self) -> bool {
        self.request.is_some() || self.unread || self.call() == Some(Call::Approval)
    }

    /// Why its autopilot has called the user.
    pub fn call(&self) -> Option<Call> {
        let is_stale = || self.gates.iter().any(|gate| !gate.stage.is_empty() && gate.state == GateState::Stale);
        self.autopilot.as_ref()?.call.filter(|call| *call != Call::Ready || !is_stale())
    }

    /// Whether the last run was cut off, and the lane can be started again.
    pub fn is_lost(&self) -> bool {
        self.status == LaneStatus::Stopped && self.last_run.as_ref().is_some_and(|run| run.status == RunStatus::Lost)
    }

    /// What `lane-status` words: the status, with a lost run or a new worktree told apart from a stopped lane, and
    /// setup from starting.
    pub fn status_word(&self) -> &'static str {
        match self.status {
            _ if self.is_being_created() => "creating",
            LaneStatus::Starting if self.setting_up => "setup",
            _ if self.is_lost() => RunStatus::Lost.as_str(),
            status => status.as_str(),
        }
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
