//! `agenthub add`.

use std::path::{Path, PathBuf};

use agenthub_app::hub::home::{self, AtPath};
use agenthub_app::model::{EnsureLane, Lane, NewWorktree, StartRun, Started};

use super::output::{Format, line, printable, text};
use super::start::{self, Prompt};
use super::{Outcome, client};
use crate::http::api::lanes::LaneReply;

#[derive(clap::Args)]
pub struct Add {
    /// The directory, or with --worktree the repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Work in a new git worktree, on a new branch
    #[arg(short, long)]
    worktree: bool,
    /// claude (the default) or codex; it can't be changed later
    #[arg(long)]
    tool: Option<String>,
    /// The lane's title, which a worktree's branch is named after
    #[arg(short, long, allow_hyphen_values = true)]
    title: Option<String>,
    /// default, bugfix, or one from the repository's .agenthub.toml
    #[arg(long)]
    pipeline: Option<String>,
    /// What the new branch starts from [default: what is checked out]
    #[arg(long, requires = "worktree")]
    base: Option<String>,
    /// The new branch's name
    #[arg(long, requires = "worktree")]
    branch: Option<String>,
    /// Go on with an existing branch instead
    #[arg(long, requires = "worktree", conflicts_with = "branch", value_name = "BRANCH")]
    from_branch: Option<String>,
    #[command(flatten)]
    prompt: Prompt,
    #[command(flatten)]
    format: Format,
}

/// The server has a working directory of its own.
pub fn absolute(path: &Path) -> Outcome<String> {
    Ok(home::text(&std::path::absolute(home::expand_tilde(path)).at(path)?))
}

pub fn describe(lane: &Lane) -> String {
    text!("cli-added", id = lane.id.to_string(), title = lane.title.clone(), path = lane.cwd.clone())
}

impl Add {
    pub fn run(self) -> Outcome {
        let Self { title, pipeline, tool, base, branch, from_branch, .. } = self;
        let prompt = self.prompt.read()?;
        let path = Some(absolute(&self.path)?);
        let mut reply: LaneReply = if self.worktree {
            client::post(
                "/api/lanes/worktree",
                &NewWorktree { source_repo: path, title, base, branch, from_branch, pipeline, tool },
            )?
        } else {
            client::post("/api/lanes/ensure", &EnsureLane { cwd: path, title, pipeline, tool })?
        };
        let lane = reply.lane.clone();
        // Said first, because the lane stays even if its agent can't be started.
        if !self.format.json {
            line(printable(&describe(&lane)));
        }
        lane.warning.inspect(|warning| eprintln!("{}", text!("submodules-missing", detail = printable(warning))));
        if prompt.is_some() {
            let started: Started = start::request(lane.id, &StartRun { prompt, ..StartRun::default() })?;
            reply = client::get(&format!("/api/lanes/{}", lane.id))?;
            self.format.print(&reply, || start::describe(&started));
        } else if self.format.json {
            self.format.print(&reply, String::new);
        }
        Ok(())
    }
}
