//! Requests that share a task between lanes: a race, and a hand-off.

use serde::{Deserialize, Serialize};

pub const RACE_SIZES: std::ops::RangeInclusive<usize> = 2..=6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Contender {
    /// A contender with an empty tool is left out.
    pub tool: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct NewRace {
    pub source_repo: Option<String>,
    pub prompt: Option<String>,
    /// The start of the prompt unless given.
    pub title: Option<String>,
    pub base: Option<String>,
    pub pipeline: Option<String>,
    /// From 2 to 6.
    pub contenders: Vec<Contender>,
    pub autopilot: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct HandOff {
    /// The new lane's start prompt. AgentHub's own brief unless given.
    pub brief: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct ContinueLater {
    /// From now. Unless given, until the reset that the tool has reported.
    pub minutes: Option<u32>,
}
