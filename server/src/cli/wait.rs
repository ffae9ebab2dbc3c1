//! `agenthub wait`.

use super::lane::LaneName;
use super::output::{Format, printable, text};
use super::{Outcome, client};
use crate::http::api::lanes::LaneReply;

#[derive(clap::Args)]
pub struct Wait {
    #[command(flatten)]
    lane: LaneName,
    /// Fail after this many seconds
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    #[command(flatten)]
    format: Format,
}

impl Wait {
    pub fn run(self) -> Outcome {
        let timeout = self.timeout.map(|seconds| seconds.to_string()).unwrap_or_default();
        let reply: LaneReply = client::get(&format!("/api/lanes/{}/wait?timeout={timeout}", self.lane.id()?))?;
        self.format.print(&reply, || {
            let lane = &reply.lane;
            let said = lane.request.as_ref().map(|request| &request.summary).or(lane.last_message.as_ref());
            let status = text!("lane-status", status = lane.status_word());
            said.map_or(status.clone(), |said| format!("{status}\n{}", printable(said)))
        });
        Ok(())
    }
}
