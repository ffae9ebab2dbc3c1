//! `agenthub land`.

use agenthub_app::model::{self, LandingPlan};

use super::lane::LaneName;
use super::output::{Format, text};
use super::{Outcome, client, plan};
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
    /// include or leave: what to do with files that are too large to have been shown
    #[arg(long, value_name = "CHOICE")]
    large_files: Option<String>,
    /// Only show what would go, and what would stay behind
    #[arg(long)]
    dry_run: bool,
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
        let planned: LandingPlan = client::get(&format!("/api/lanes/{id}/plan"))?;
        if self.dry_run {
            self.format.print(&planned, || plan::describe(&planned, self.pull_request));
            return Ok(());
        }
        for caveat in plan::caveats(&planned, self.pull_request) {
            eprintln!("{caveat}");
        }
        let Self { message, strategy, large_files, confirm_hooks, override_gates, end_race, .. } = self;
        let version = Some(planned.version);
        let request = model::Land { message, strategy, large_files, confirm_hooks, override_gates, end_race, version };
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
