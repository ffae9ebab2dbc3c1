//! `agenthub start`.

use std::path::{Path, PathBuf};

use agenthub_app::hub::home::AtPath;
use agenthub_app::model::{LaneId, StartRun, Started, Trust, check_prompt};

use super::lane::LaneName;
use super::output::{Format, text};
use super::{Outcome, client};

#[derive(clap::Args)]
pub struct Prompt {
    /// Start the agent with this prompt
    #[arg(short, long, allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Start it with the prompt in a UTF-8 file, or with - from standard input
    #[arg(long, conflicts_with = "prompt", value_name = "FILE")]
    prompt_file: Option<PathBuf>,
}

impl Prompt {
    pub fn read(self) -> Outcome<Option<String>> {
        let prompt = match self.prompt_file {
            Some(path) => {
                let file = std::fs::read_to_string(if path == Path::new("-") {
                    "/dev/stdin".as_ref()
                } else {
                    path.as_path()
                });
                Some(file.at(path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
            }
            None => self.prompt,
        };
        check_prompt(prompt.as_deref().unwrap_or_default())?;
        Ok(prompt)
    }
}

#[derive(clap::Args)]
pub struct ModelChoice {
    /// The model, by the name that the tool uses
    #[arg(short, long)]
    pub model: Option<String>,
    /// low, medium, high, xhigh, or another level that the tool lists
    #[arg(long)]
    pub effort: Option<String>,
}

#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    lane: LaneName,
    #[command(flatten)]
    prompt: Prompt,
    #[command(flatten)]
    choice: ModelChoice,
    /// Claude: manual, acceptEdits, plan, auto, dontAsk or bypassPermissions
    #[arg(long)]
    permission_mode: Option<String>,
    /// Codex: read-only, workspace-write or danger-full-access
    #[arg(long)]
    sandbox: Option<String>,
    /// Codex: on-request or never
    #[arg(long)]
    approval: Option<String>,
    /// Go on with the lane's last session
    #[arg(long)]
    resume: bool,
    /// Go on with whichever session the tool saw last in the directory
    #[arg(long)]
    resume_last: bool,
    /// Go on with this session
    #[arg(long, value_name = "ID")]
    resume_session_id: Option<String>,
    /// Start without the repository's setup command
    #[arg(long)]
    skip_setup: bool,
    #[command(flatten)]
    format: Format,
}

impl Start {
    pub fn run(self) -> Outcome {
        let ModelChoice { model, effort } = self.choice;
        let Self { permission_mode, sandbox, approval, resume, resume_last, resume_session_id, .. } = self;
        let prompt = self.prompt.read()?;
        let start = StartRun {
            prompt,
            model,
            effort,
            permission_mode,
            sandbox,
            approval,
            resume,
            resume_last,
            resume_session_id,
            skip_setup: self.skip_setup,
        };
        let started = request(self.lane.id()?, &start)?;
        self.format.print(&started, || describe(&started));
        Ok(())
    }
}

pub fn request(lane: LaneId, start: &StartRun) -> Outcome<Started> {
    if client::get(&format!("/api/lanes/{lane}/trust")).is_ok_and(|trust: Trust| trust.offers_setup) {
        eprintln!("{}", text!("cli-setup-untrusted", id = lane.to_string()));
    }
    client::post(&format!("/api/lanes/{lane}/start"), start)
}

pub fn describe(Started { run, adopted }: &Started) -> String {
    let (tool, id) = (run.tool.product_name(), run.lane_id.to_string());
    if *adopted { text!("cli-adopted", tool = tool, id = id) } else { text!("cli-started", tool = tool, id = id) }
}
