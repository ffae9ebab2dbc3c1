//! `agenthub stage`.

use super::output::{Format, text};
use super::{Outcome, client, lane};
use crate::http::api::lanes::{LaneReply, SetStage};

#[derive(clap::Args)]
pub struct Stage {
    /// A stage of the lane's pipeline
    name: String,
    /// Another lane, by id, title, branch or directory
    #[arg(long)]
    lane: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Stage {
    pub fn run(self) -> Outcome {
        let id = lane::find(self.lane.as_deref())?;
        let reply: LaneReply = client::post(&format!("/api/lanes/{id}/stage"), &SetStage { stage: Some(self.name) })?;
        self.format.print(&reply, || text!("cli-staged", id = id.to_string(), stage = reply.lane.stage.clone()));
        Ok(())
    }
}
