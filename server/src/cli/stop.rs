//! `agenthub stop`.

use super::lane::LaneName;
use super::output::{Format, text};
use super::{Outcome, client};
use crate::http::api::lanes::LaneReply;

#[derive(clap::Args)]
pub struct Stop {
    #[command(flatten)]
    lane: LaneName,
    #[command(flatten)]
    format: Format,
}

impl Stop {
    pub fn run(self) -> Outcome {
        let id = self.lane.id()?;
        let reply: LaneReply = client::post(&format!("/api/lanes/{id}/stop"), &serde_json::Map::new())?;
        self.format.print(&reply, || text!("cli-stopped", id = id.to_string()));
        Ok(())
    }
}
