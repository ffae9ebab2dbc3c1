//! Pipelines: the named lists of stages that a lane moves through.

use serde::{Deserialize, Serialize};

pub const DEFAULT_PIPELINE: &str = "default";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Pipeline {
    pub name: String,
    pub stages: Vec<String>,
}

impl Pipeline {
    pub fn built_in() -> Vec<Self> {
        let pipeline =
            |name: &str, stages: [&str; 5]| Self { name: name.into(), stages: stages.map(String::from).into() };
        vec![
            pipeline(DEFAULT_PIPELINE, ["plan", "implement", "test", "review", "ship"]),
            pipeline("bugfix", ["reproduce", "fix", "test", "review", "ship"]),
        ]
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
