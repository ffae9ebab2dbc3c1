//! What callers send, as they typed it. The hub checks each field, so that a bad one gets its own error code.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Error, LaneId, MAX_MESSAGE_BYTES, Result, RunId, Settings};

/// Holds the longest message even if JSON escapes every byte of it.
pub const MAX_BODY_BYTES: usize = 8_000_000;
pub const MAX_TITLE_CHARS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct EnsureLane {
    pub cwd: Option<String>,
    pub title: Option<String>,
    pub pipeline: Option<String>,
    pub tool: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct NewWorktree {
    pub source_repo: Option<String>,
    pub title: Option<String>,
    pub base: Option<String>,
    pub branch: Option<String>,
    /// An existing branch to go on with, in place of a new one.
    pub from_branch: Option<String>,
    pub pipeline: Option<String>,
    pub tool: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct EditLane {
    /// The branch that a worktree lane is compared with and lands on.
    pub base: Option<String>,
    pub title: Option<String>,
    pub pipeline: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(default, rename_all = "camelCase")]
pub struct RemoveLane {
    /// Move the worktree to the trash even though it holds unsaved work.
    pub force: bool,
    /// Also delete the branch that AgentHub made for it.
    pub delete_branch: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct StartRun {
    pub prompt: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub permission_mode: Option<String>,
    pub sandbox: Option<String>,
    pub approval: Option<String>,
    #[serde(deserialize_with = "flag")]
    pub resume: bool,
    #[serde(deserialize_with = "flag")]
    pub resume_last: bool,
    pub resume_session_id: Option<String>,
    /// Start without the repository's setup command, which is then run at the next start.
    #[serde(deserialize_with = "flag")]
    pub skip_setup: bool,
}

impl From<Settings> for StartRun {
    fn from(settings: Settings) -> Self {
        Self {
            model: settings.model,
            effort: settings.effort,
            permission_mode: settings.permission_mode.map(|mode| mode.to_string()),
            sandbox: settings.sandbox.map(|sandbox| sandbox.to_string()),
            approval: settings.approval.map(|approval| approval.to_string()),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(default, rename_all = "camelCase")]
pub struct HistoryQuery {
    pub lane_id: Option<LaneId>,
    /// Only runs older than this one.
    pub before: Option<RunId>,
    /// 50 unless given, and at most 200.
    pub limit: Option<u64>,
}

pub fn check_prompt(prompt: &str) -> Result<()> {
    if prompt.len() > MAX_MESSAGE_BYTES {
        return Err(Error::PromptTooLong { bytes: prompt.len(), limit: MAX_MESSAGE_BYTES });
    }
    if prompt.contains('\0') { Err(Error::PromptHasNul) } else { Ok(()) }
}

/// A field's value without the blanks around it. An empty string means unset.
pub fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// A boolean that, like every other field, may be left unset by null or an empty string.
fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    #[derive(Deserialize)]
    enum Empty {
        #[serde(rename = "")]
        Text,
    }
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected true or false")]
    enum Flag {
        Set(bool),
        Unset(Empty),
    }
    Ok(matches!(Option::deserialize(deserializer)?, Some(Flag::Set(true))))
}
