//! `agenthub land`.

use agenthub_app::model;

use super::lane::LaneName;
use super::output::{Format, text};
use super::{Outcome, client};
use crate::http::api::landing::{Landed, PullRequest};

#[derive(clap::Args)]
pub struct Land {
    #[command(flatten)]
    lane: LaneName,
    /// The commit's message [default: the lane's title]
    #[arg(short, long, allow_hyphen_values = true)]
    message: Option<String>,
    /// squash (the default) or merge
    #[arg(long)]
    strategy: Option<String>,
    /// Push the branch and open a pull request instead
    #[arg(long, conflicts_with = "strategy")]
    pull_request: bool,
    /// Run git hooks that the lane itself has changed
    #[arg(long)]
    confirm_hooks: bool,
    /// Land whatever the gates say; that is recorded
    #[arg(long, conflicts_with = "pull_request")]
    override_gates: bool,
    /// Afterwards, move the other lanes of its race to the trash
    #[arg(long)]
    end_race: bool,
    #[command(flatten)]
    format: Format,
}

impl Land {
    pub fn run(self) -> Outcome {
        let id = self.lane.id()?;
        let Self { message, strategy, confirm_hooks, override_gates, end_race, .. } = self;
        let request = model::Land { message, strategy, confirm_hooks, override_gates, end_race, version: None };
        if self.pull_request {
            let opened: PullRequest = client::post(&format!("/api/lanes/{id}/pull-request"), &request)?;
            self.format.print(&opened, || opened.url.clone());
        } else {
            let landed: Landed = client::post(&format!("/api/lanes/{id}/land"), &request)?;
            self.format.print(&landed, || text!("cli-landed", id = id.to_string(), commit = landed.commit.clone()));
        }
        Ok(())
    }
}
