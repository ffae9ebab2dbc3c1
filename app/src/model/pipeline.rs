//! Pipelines: the named lists of stages that a lane moves through.

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Pipeline {
    pub name: &'static str,
    pub stages: &'static [&'static str],
}

pub const DEFAULT_PIPELINE: &str = "default";

pub const PIPELINES: &[Pipeline] = &[
    Pipeline { name: DEFAULT_PIPELINE, stages: &["plan", "implement", "test", "review", "ship"] },
    Pipeline { name: "bugfix", stages: &["reproduce", "fix", "test", "review", "ship"] },
];

impl Pipeline {
    pub fn named(name: &str) -> Option<&'static Self> {
        PIPELINES.iter().find(|pipeline| pipeline.name.eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct StageTime {
    pub name: String,
    /// Time in the stage, over all finished visits; null if there was none. For the current stage, add the time
    /// from the lane's `stage_since`.
    pub seconds: Option<u64>,
}
