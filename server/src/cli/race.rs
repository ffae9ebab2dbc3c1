//! `agenthub race`.

use std::path::PathBuf;

use agenthub_app::model::{Contender, NewRace, Tool};

use super::output::Format;
use super::start::Prompt;
use super::{Outcome, add, client};
use crate::http::api::lanes::LanesReply;

#[derive(clap::Args)]
pub struct Race {
    /// The repository
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    prompt: Prompt,
    /// A contender, 2 to 6 times, such as codex or claude,opus,high [default: one of each tool]
    #[arg(short, long = "with", value_name = "TOOL[,MODEL[,EFFORT]]")]
    with: Vec<String>,
    /// What the lanes' titles begin with [default: the start of the prompt]
    #[arg(short, long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What the new branches start from [default: what is checked out]
    #[arg(long)]
    base: Option<String>,
    /// default, bugfix, or one from the repository's .agenthub.toml
    #[arg(long)]
    pipeline: Option<String>,
    /// Switch autopilot on in each lane
    #[arg(long)]
    autopilot: bool,
    #[command(flatten)]
    format: Format,
}

fn contender(typed: &str) -> Contender {
    let mut parts = typed.splitn(3, ',').map(String::from);
    Contender { tool: parts.next(), model: parts.next(), effort: parts.next() }
}

impl Race {
    pub fn run(self) -> Outcome {
        let Self { title, base, pipeline, autopilot, .. } = self;
        let contenders = match &self.with[..] {
            [] => Tool::ALL.iter().map(|tool| contender(tool.as_str())).collect(),
            given => given.iter().map(|typed| contender(typed)).collect(),
        };
        let (source_repo, prompt) = (Some(add::absolute(&self.path)?), self.prompt.read()?);
        let reply: LanesReply =
            client::post("/api/races", &NewRace { source_repo, prompt, title, base, pipeline, contenders, autopilot })?;
        self.format.print(&reply, || reply.lanes.iter().map(add::describe).collect::<Vec<_>>().join("\n"));
        Ok(())
    }
}
