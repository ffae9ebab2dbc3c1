//! `agenthub handoff`.

use agenthub_app::model;

use super::lane::LaneName;
use super::output::{Format, printable};
use super::start::{ModelChoice, Prompt};
use super::{Outcome, add, client};
use crate::http::api::lanes::LaneReply;
use crate::http::api::teamwork::Brief;

#[derive(clap::Args)]
pub struct HandOff {
    #[command(flatten)]
    lane: LaneName,
    /// Only print the brief, to edit and give back with --prompt-file
    #[arg(long, conflicts_with_all = ["prompt", "prompt_file"])]
    brief: bool,
    #[command(flatten)]
    prompt: Prompt,
    #[command(flatten)]
    choice: ModelChoice,
    #[command(flatten)]
    format: Format,
}

impl HandOff {
    pub fn run(self) -> Outcome {
        let path = format!("/api/lanes/{}/handoff", self.lane.id()?);
        if self.brief {
            let reply: Brief = client::get(&path)?;
            self.format.print(&reply, || printable(&reply.brief));
        } else {
            let reply: LaneReply = client::post(
                &path,
                &model::HandOff { brief: self.prompt.read()?, model: self.choice.model, effort: self.choice.effort },
            )?;
            self.format.print(&reply, || add::describe(&reply.lane));
        }
        Ok(())
    }
}
