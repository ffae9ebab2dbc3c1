//! The command line. All but `serve`, `doctor`, `usage` and a pane's own helpers are clients of the running server.

mod add;
mod attach;
mod cancel;
mod client;
mod diff;
mod doctor;
mod gates;
mod handoff;
mod land;
mod lane;
mod ls;
mod mcp;
mod open;
mod output;
mod plan;
mod race;
mod rm;
mod send;
mod serve;
mod stage;
mod start;
mod stop;
mod trash;
mod trust;
mod usage;
mod wait;

use std::path::PathBuf;
use std::process::ExitCode;

use agenthub_app::hub::launcher::{self, PaneDir};
use agenthub_app::model::Error;
use clap::{CommandFactory, Parser, Subcommand};

use self::output::{Failure, Format};

type Outcome<T = ()> = Result<T, Failure>;

/// Run Claude Code and Codex in lanes, from the browser. With no command, serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server, and print a sign-in link
    Serve(serve::Serve),
    /// Sign a browser in and open the Workspace
    Open(open::Open),
    /// Sign every browser out
    SignOut(Format),
    /// Replace the token, and sign every browser out
    RotateToken(Format),
    /// Add a lane
    Add(add::Add),
    /// List the lanes
    Ls(Format),
    /// Start a lane's agent
    Start(start::Start),
    /// Stop a lane's agent and all that it started
    Stop(stop::Stop),
    /// Show a lane's agent in this terminal; Ctrl-\ leaves it running
    Attach(lane::LaneName),
    /// Send a message to a lane's agent, or queue it
    Send(send::Send),
    /// Wait until a lane's agent is idle, needs you, or has ended
    Wait(wait::Wait),
    /// Move this directory's lane to a stage
    Stage(stage::Stage),
    /// Show what a lane has changed, committed or not
    Diff(diff::Diff),
    /// Bring a lane's work into its base branch
    Land(land::Land),
    /// Cancel what AgentHub itself is doing in a lane, such as a landing or a push
    Cancel(cancel::Cancel),
    /// Read the repository's .agenthub.toml, and let its commands run
    Trust(trust::Trust),
    /// Show a lane's gates, or run them
    Gates(gates::Gates),
    /// Have the other tool review a lane's changes
    Review(gates::InLane),
    /// Approve a lane's files as they are now
    Approve(gates::InLane),
    /// Run the gates after each turn, and send the agent what fails
    Autopilot(gates::Autopilot),
    /// Give one prompt to several new worktree lanes
    Race(race::Race),
    /// Continue a lane's work with the other tool
    Handoff(handoff::HandOff),
    /// Serve MCP on standard input and output
    Mcp,
    /// Remove a lane; its worktree goes to the trash
    Rm(rm::Remove),
    /// List, restore or delete removed worktrees
    Trash(trash::Trash),
    /// Show the tokens that both tools have used, and their cost at API prices
    Usage(usage::Report),
    /// Check tmux, git, the agent CLIs and config.toml
    Doctor(Format),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Launch { spec: PathBuf },
    #[command(hide = true)]
    Hook { pane: PathBuf },
    #[command(hide = true)]
    Tap { pane: PathBuf },
}

impl Cli {
    pub fn run(self) -> Outcome<ExitCode> {
        match self.command.unwrap_or(Command::Serve(self.serve)) {
            Command::Serve(serve) => serve.run()?,
            Command::Open(open) => open.run()?,
            Command::SignOut(format) => open::sign_out(format)?,
            Command::RotateToken(format) => open::rotate_token(format)?,
            Command::Add(add) => add.run()?,
            Command::Ls(format) => ls::run(format)?,
            Command::Start(start) => start.run()?,
            Command::Stop(stop) => stop.run()?,
            Command::Attach(lane) => attach::run(&lane)?,
            Command::Send(send) => send.run()?,
            Command::Wait(wait) => wait.run()?,
            Command::Stage(stage) => stage.run()?,
            Command::Diff(diff) => diff.run()?,
            Command::Land(land) => land.run()?,
            Command::Cancel(cancel) => cancel.run()?,
            Command::Trust(trust) => trust.run()?,
            Command::Gates(gates) => gates.run()?,
            Command::Review(lane) => lane.review()?,
            Command::Approve(lane) => lane.approve()?,
            Command::Autopilot(autopilot) => autopilot.run()?,
            Command::Race(race) => race.run()?,
            Command::Handoff(handoff) => handoff.run()?,
            Command::Mcp => mcp::run()?,
            Command::Rm(remove) => remove.run()?,
            Command::Trash(trash) => trash.run()?,
            Command::Usage(report) => report.run()?,
            Command::Doctor(format) => return doctor::run(format),
            Command::Completions { shell } => print_completions(shell),
            Command::Launch { spec } => launcher::supervise(&spec)?,
            Command::Hook { pane } => launcher::hook(&PaneDir::new(pane)),
            Command::Tap { pane } => launcher::tap(&PaneDir::new(pane)),
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn print_completions(shell: clap_complete::Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "agenthub", &mut script);
    output::line(String::from_utf8_lossy(&script));
}

/// Runs a short command's async part on this thread.
fn block_on<T>(work: impl Future<Output = T>) -> Outcome<T> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?.block_on(work))
}
