//! Every call to tmux. It runs on AgentHub's own socket and settings, and is always given exact targets.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tokio::process::Command;

use super::home::Home;
use super::process;
use super::screen::Snapshot;
use crate::model::{Error, LaneId, Result, Time};

pub(super) const CONFIG: &str = include_str!("tmux.conf");
/// The Esc key, as `tmux.conf` has it.
pub(super) const ESCAPE_KEY: &[u8] = b"\x1b[9027~";
/// A pane's size until a viewer sets it.
const FIRST_SIZE: [&str; 4] = ["-x", "120", "-y", "36"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Session {
    Agent(LaneId),
    Shell(LaneId),
}

impl fmt::Display for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(id) => write!(f, "agenthub-lane-{id}"),
            Self::Shell(id) => write!(f, "agenthub-shell-{id}"),
        }
    }
}

impl Session {
    /// tmux matches names by prefix unless told otherwise, and would take lane 10 for an absent lane 1.
    pub(super) fn target(self) -> String {
        format!("={self}:")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tmux {
    socket: PathBuf,
    config: PathBuf,
}

impl Tmux {
    pub fn new(home: &Home) -> Self {
        Self { socket: home.tmux_socket(), config: home.tmux_config() }
    }

    /// `-u` keeps text UTF-8 whatever the locale.
    fn options(&self) -> [OsString; 5] {
        ["-u".into(), "-S".into(), self.socket.clone().into(), "-f".into(), self.config.clone().into()]
    }

    fn command(&self) -> std::process::Command {
        let mut command = std::process::Command::new("tmux");
        command.args(self.options()).env_remove("TMUX").current_dir("/");
        command
    }

    async fn run(&self, args: &[&str]) -> Result<String> {
        process::stdout("tmux", Command::from(self.command()).args(args)).await
    }

    pub(super) async fn version(&self) -> Result<String> {
        self.run(&["-V"]).await
    }

    /// Starts `program launch spec` in a new session, with its output copied to the shell command `tap`.
    pub(super) async fn create(&self, session: Session, program: &Path, spec: &Path, tap: Option<&str>) -> Result<()> {
        let mut command = Command::from(self.command());
        command.args(["new-session", "-d", "-s", &session.to_string()]).args(FIRST_SIZE);
        command.arg(program).arg("launch").arg(spec);
        if let Some(tap) = tap {
            // tmux expands formats and `strftime` fields in the command.
            command.args([";", "pipe-pane", "-t", &session.target(), &tap.replace('#', "##").replace('%', "%%")]);
        }
        process::stdout("tmux", &mut command).await.map(drop)
    }

    pub(super) async fn exists(&self, session: Session) -> Result<bool> {
        match self.run(&["has-session", "-t", &session.target()]).await {
            Ok(_) => Ok(true),
            Err(Error::ProgramFailed { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Ends the session if it is there.
    pub(super) async fn kill(&self, session: Session) {
        let _ = self.run(&["kill-session", "-t", &session.target()]).await;
    }

    /// Presses keys in a pane, out of copy mode, which would swallow them.
    pub(super) async fn press(&self, pane: &str, keys: &[String]) -> Result<()> {
        let mut args = vec!["copy-mode", "-q", "-t", pane, ";", "send-keys", "-t", pane];
        args.extend(keys.iter().map(String::as_str));
        self.run(&args).await.map(drop)
    }

    /// One bracketed paste. The text goes by standard input, since a command's length is capped.
    pub(super) async fn paste(&self, pane: &str, text: &str) -> Result<()> {
        let buffer = format!("message{pane}");
        let mut command = Command::from(self.command());
        command.args(["load-buffer", "-b", &buffer, "-", ";", "copy-mode", "-q", "-t", pane, ";"]);
        command.args(["paste-buffer", "-p", "-d", "-b", &buffer, "-t", pane]);
        process::feed("tmux", &mut command, text.as_bytes()).await.map(drop)
    }

    pub(super) async fn snapshot(&self, pane: &str) -> Result<Snapshot> {
        let cursor = ["display", "-p", "-t", pane, "#{cursor_x} #{cursor_y}"];
        let printed = self.run(&[&cursor[..], &[";", "capture-pane", "-p", "-e", "-t", pane]].concat()).await?;
        let parsed = printed.split_once('\n').and_then(|(cursor, styled)| {
            let (column, row) = cursor.split_once(' ')?;
            Some(Snapshot { styled: styled.into(), cursor: (column.parse().ok()?, row.parse().ok()?) })
        });
        parsed.ok_or(Error::NotRunning)
    }

    /// What a pane shows now.
    pub(super) async fn screen(&self, pane: &str) -> Result<String> {
        self.run(&["capture-pane", "-p", "-t", pane]).await
    }

    /// When each pane's window last had output, by pane id.
    pub(super) async fn last_output(&self) -> Result<HashMap<String, Time>> {
        let panes = self.run(&["list-panes", "-a", "-F", "#{pane_id} #{window_activity}"]).await?;
        let parsed = |(pane, seconds): (&str, &str)| Some((pane.into(), Time(seconds.parse::<i64>().ok()? * 1000)));
        Ok(panes.lines().filter_map(|line| parsed(line.split_once(' ')?)).collect())
    }

    /// The width and styled text of each pane, from as few calls as tmux's cap on a command's length allows.
    pub(super) async fn screens(&self, panes: &[&str]) -> Result<Vec<(u16, String)>> {
        let mut screens = Vec::new();
        for batch in panes.chunks(50) {
            let capture = |pane| {
                [
                    "display",
                    "-p",
                    "-t",
                    pane,
                    "#{pane_width} #{pane_height}",
                    ";",
                    "capture-pane",
                    "-p",
                    "-eN",
                    "-t",
                    pane,
                    ";",
                ]
            };
            let printed = self.run(&batch.iter().copied().flat_map(capture).collect::<Vec<_>>()).await?;
            let mut lines = printed.split('\n');
            while let Some((Ok(columns), Ok(rows))) = lines
                .next()
                .and_then(|size| size.split_once(' '))
                .map(|(columns, rows)| (columns.parse(), rows.parse()))
            {
                screens.push((columns, lines.by_ref().take(rows).collect::<Vec<_>>().join("\n")));
            }
        }
        Ok(screens)
    }

    pub(super) async fn leave_scrollback(&self, session: Session) -> Result<()> {
        self.run(&["copy-mode", "-q", "-t", &session.target()]).await.map(drop)
    }

    /// Columns and rows.
    pub(super) async fn size(&self, session: Session) -> Option<(u16, u16)> {
        let size =
            self.run(&["display", "-p", "-t", &session.target(), "#{window_width} #{window_height}"]).await.ok()?;
        let (cols, rows) = size.split_once(' ')?;
        Some((cols.parse().ok()?, rows.parse().ok()?))
    }

    /// Sets whether the client on a terminal has a say in its pane's size.
    pub(super) async fn set_sizing(&self, tty: &str, sizes: bool) -> Result<()> {
        let flag = if sizes { "!ignore-size" } else { "ignore-size" };
        self.run(&["refresh-client", "-t", tty, "-f", flag]).await.map(drop)
    }

    /// A client for a browser's console.
    pub(super) fn viewer(&self, session: Session, sizes: bool, leave_scrollback: bool) -> Command {
        let (mut command, target) = (Command::from(self.command()), session.target());
        if leave_scrollback {
            command.args(["copy-mode", "-q", "-t", &target, ";"]);
        }
        command.args(["attach-session", "-E", "-t", &target]).env("TERM", "xterm-256color");
        if !sizes {
            command.args(["-f", "ignore-size"]);
        }
        command
    }

    /// A client for the user's own terminal.
    pub fn attach(&self, session: Session) -> std::process::Command {
        let mut command = self.command();
        command.args(["attach-session", "-E", "-t", &session.target()]);
        command
    }

    /// A pane's text, with the end of its scrollback. Blocks: the launcher has no async runtime.
    pub(super) fn capture(&self, pane: &str) -> Option<String> {
        let output = self.command().args(["capture-pane", "-p", "-J", "-S", "-100", "-t", pane]).output().ok()?;
        let screen = String::from_utf8_lossy(&output.stdout);
        let lines: Vec<_> = screen.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
        output.status.success().then(|| lines.join("\n"))
    }
}
