//! Gates, the evidence that stages need; and the autopilot that works through them.

use serde::{Deserialize, Serialize};

use super::{Problem, Time, named};

named! {
    GateKind {
        Check = "check",
        Review = "review",
        Approve = "approve",
    }
}

named! {
    GateState {
        Pending = "pending",
        Running = "running",
        Passed = "passed",
        Failed = "failed",
        /// It has a result, but for other files than the lane now has.
        Stale = "stale",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Gate {
    /// Empty for a review that the pipeline doesn't ask for.
    pub stage: String,
    pub kind: GateKind,
    pub state: GateState,
    /// The command, or the reviewer's name.
    pub subject: String,
    pub started_at: Option<Time>,
    pub ended_at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct GateReport {
    #[serde(flatten)]
    pub gate: Gate,
    /// The start and the end of a check's output, or a review's words.
    pub log: String,
    /// Why it failed without a verdict.
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Override {
    /// The gates that hadn't passed, or weren't run on the merged result.
    pub stages: Vec<String>,
    pub commit: String,
    pub created_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Gates {
    pub gates: Vec<GateReport>,
    /// The other tool's review, if one was asked for and no gate has it.
    pub review: Option<GateReport>,
    /// The stages of a former pipeline whose gates were open when it was changed. Landing past them is an override.
    pub dropped: Vec<String>,
    pub overrides: Vec<Override>,
    /// Names the files that these states are for.
    pub version: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct RunGates {
    /// Without one, every check and review runs in order, up to the first that fails.
    pub stage: Option<String>,
    /// Answer only when they are done.
    pub wait: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Approve {
    /// The first that waits for it unless given.
    pub stage: Option<String>,
    /// Refuse unless the files are still those that the gates gave this for.
    pub version: Option<String>,
}

named! {
    Phase {
        /// For a turn, or for the user.
        Waiting = "waiting",
        /// For the end of a turn.
        Following = "following",
        /// The gates are next, or running.
        Due = "due",
    }
}

named! {
    /// Why an autopilot has called the user.
    Call {
        Approval = "approval",
        Ready = "ready",
        RetryLimit = "retry_limit",
        CostLimit = "cost_limit",
        Unchanged = "unchanged",
        Error = "error",
    }
}

impl Call {
    /// Whether it does no more until it is switched on again.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Approval | Self::Ready)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Autopilot {
    pub phase: Phase,
    pub call: Option<Call>,
    /// The gate that it last dealt with, and how often that one's failure has gone to the agent.
    pub stage: Option<String>,
    pub retries: u32,
    pub problem: Option<Problem>,
}

pub const DEFAULT_COST_LIMIT: f64 = 5.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Engage {
    /// US dollars that the lane may use from now on, at API prices. 5 unless given.
    pub cost_limit: Option<f64>,
}

impl Gate {
    /// What `gate-state` words.
    pub fn state_word(&self) -> &'static str {
        if (self.kind, self.state) == (GateKind::Approve, GateState::Passed) { "approved" } else { self.state.as_str() }
    }

    /// How long it took or has taken, where that is worth saying.
    pub fn seconds(&self, now: Time) -> Option<u64> {
        let start = self.started_at.filter(|_| self.kind != GateKind::Approve && self.state != GateState::Stale)?;
        Some(self.ended_at.unwrap_or(now).seconds_since(start)).filter(|seconds| *seconds > 0)
    }
}
