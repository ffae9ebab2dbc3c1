//! `agenthub cancel`.

use super::lane::LaneName;
use super::output::{Format, text};
use super::{Outcome, client};
use crate::http::api::landing::Cancelled;

#[derive(clap::Args)]
pub struct Cancel {
    #[command(flatten)]
    lane: LaneName,
    #[command(flatten)]
    format: Format,
}

impl Cancel {
    pub fn run(self) -> Outcome {
        let id = self.lane.id()?;
        let reply: Cancelled = client::delete(&format!("/api/lanes/{id}/operation"))?;
        let was_busy = reply.operation.is_some().to_string();
        self.format.print(&reply, || text!("cli-cancelled", id = id.to_string(), busy = was_busy.clone()));
        Ok(())
    }
}
