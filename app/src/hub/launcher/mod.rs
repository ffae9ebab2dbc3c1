//! The supervising launcher that every pane runs, and the server's side of talking to it.
//!
//! The two share a directory, [`PaneDir`]. A launcher can be older than the server that adopts it, so these types only
//! ever gain optional fields.

mod mailbox;
mod remote;
mod report;
mod supervise;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) use self::remote::Connection;
pub use self::report::{hook, tap};
pub use self::supervise::supervise;
use super::environment::Variables;
use super::tmux::Tmux;
use super::tools::signals::{Observed, Signal};
use crate::model::Time;

/// What to run. It travels in a file because tmux caps the length of a command and interprets parts of it.
#[derive(Serialize, Deserialize)]
pub(super) struct Spec {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    pub env: Variables,
    pub tmux: Tmux,
    pub setup: Option<Setup>,
    /// The user's own limit on open files. The server has raised its own, and tmux may have inherited that.
    pub open_file_limit: Option<u64>,
}

/// A shell command that has to succeed before the program starts, and the file that then says so.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub command: String,
    pub marker: PathBuf,
    /// Where it runs, if not where the program does.
    pub cwd: Option<PathBuf>,
}

/// A line sent to the launcher's socket.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    /// Asks for a line of [`Observed`] now and after each report. The connection closes when the launcher ends.
    Watch,
    Stop,
    Report(Vec<Signal>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cause {
    Exited,
    Stopped,
    /// The launcher was signalled: tmux ended, or the machine is shutting down.
    Signalled,
}

/// The exit record, which is the authority on how a run ended.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Ending {
    pub cause: Cause,
    pub code: Option<i32>,
    pub at: Time,
    pub screen: Option<String>,
    pub observed: Observed,
}

#[derive(Clone, Debug)]
pub struct PaneDir(PathBuf);

impl PaneDir {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub(in crate::hub) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn socket(&self) -> PathBuf {
        self.0.join("sock")
    }

    fn spec(&self) -> PathBuf {
        self.0.join("spec.json")
    }

    /// Holds tmux's id of the pane, which stays right if the user splits the window.
    fn pane_id_file(&self) -> PathBuf {
        self.0.join("pane")
    }

    fn exit_record(&self) -> PathBuf {
        self.0.join("exit.json")
    }
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).unwrap_or_default();
    line.push(b'\n');
    line
}
