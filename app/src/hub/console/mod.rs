//! Consoles. Each viewer is a `tmux attach` on a terminal of its own.

mod audience;
mod backlog;
mod input;
mod shell;

use std::os::fd::AsFd;
use std::sync::Arc;

use pty_process::{OwnedReadPty, OwnedWritePty};
use rustix::process::Pid;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

pub(super) use self::audience::Audiences;
use self::audience::{Client, Seat};
use self::backlog::{Backlog, Next};
use self::input::Input;
pub(super) use self::shell::stop_shell;
use super::db::{lane, run};
use super::tmux::{ESCAPE_KEY, Session};
use super::{Hub, process};
use crate::model::{Error, Result};

/// Columns and rows that are fit to set a pane's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(u16, u16);

impl Size {
    /// A hidden or collapsed viewer reports a tiny size, which must not squeeze the agent.
    pub fn usable(cols: u32, rows: u32) -> Option<Self> {
        (cols >= 20 && rows >= 5).then(|| Self(cols.min(1000) as u16, rows.min(500) as u16))
    }

    fn for_pty(self) -> pty_process::Size {
        pty_process::Size::new(self.1, self.0)
    }
}

/// The three sides of a console. They run side by side, so that neither direction ever waits for the other.
pub struct Console {
    pub pump: Pump,
    pub screen: Screen,
    pub keyboard: Keyboard,
}

/// Checks that there is something to attach to. A shell is started if there is none.
pub async fn prepare(hub: &Hub, session: Session) -> Result<()> {
    match session {
        Session::Agent(id) if run::live_in(&hub.db, id).await?.is_some() => Ok(()),
        Session::Agent(id) => lane::active(&hub.db, id).await.and(Err(Error::NotRunning)),
        Session::Shell(id) => shell::ensure(hub, id).await,
    }
}

pub async fn attach(hub: &Hub, session: Session, size: Option<Size>) -> Result<Console> {
    let (pty, pts) = pty_process::open().map_err(Error::internal)?;
    let first_size = match size {
        Some(size) => size,
        None => hub.tmux.size(session).await.map_or(Size(80, 24), |(cols, rows)| Size(cols, rows)),
    };
    pty.resize(first_size.for_pty()).map_err(Error::internal)?;
    let tty = rustix::termios::ttyname(&pts, Vec::new()).map_err(Error::internal)?.to_string_lossy().into_owned();

    let (seat, arrival) = Seat::take(hub, session, tty, size.is_some());
    // tmux needs no controlling terminal. Giving it one would take a fork of the whole server, a millisecond slower.
    let terminal = || pts.as_fd().try_clone_to_owned().map_err(Error::internal);
    let mut viewer = hub.tmux.viewer(session, arrival.sizes, arrival.alone);
    viewer.stdin(terminal()?).stdout(terminal()?).stderr(terminal()?).kill_on_drop(true);
    let child = viewer.spawn().map_err(|error| process::spawn_error("tmux", &error))?;
    let client = Client(child.id().and_then(|pid| Pid::from_raw(pid as i32)));
    let (reader, writer) = pty.into_split();
    let backlog = Arc::new(Backlog::default());
    Ok(Console {
        pump: Pump { reader, backlog: backlog.clone(), _child: child },
        screen: Screen { backlog: backlog.clone(), client },
        keyboard: Keyboard { writer, backlog, seat, client, has_size: size.is_some() },
    })
}

/// Whether the session is over, rather than just this viewer's attachment to it.
pub async fn has_ended(hub: &Hub, session: Session) -> bool {
    hub.tmux.exists(session).await == Ok(false)
}

pub struct Pump {
    reader: OwnedReadPty,
    backlog: Arc<Backlog>,
    _child: Child,
}

impl Pump {
    /// Drains tmux's output however slow the viewer is, since tmux 3.3 would otherwise buffer it without limit.
    pub async fn run(&mut self) {
        let mut chunk = vec![0; 16 * 1024];
        while let Ok(length @ 1..) = self.reader.read(&mut chunk).await {
            self.backlog.push(&chunk[..length]);
        }
        self.backlog.close();
    }
}

pub struct Screen {
    backlog: Arc<Backlog>,
    client: Client,
}

impl Screen {
    /// The next bytes for the viewer, or `None` once tmux has let go of it.
    pub async fn next(&self) -> Option<Vec<u8>> {
        /// Cancels an escape sequence that the gap may have cut in two.
        const CANCEL: u8 = 0x18;
        match self.backlog.next().await {
            Next::Bytes(bytes) => Some(bytes),
            Next::Gap => {
                self.client.redraw();
                Some(vec![CANCEL])
            }
            Next::End => None,
        }
    }
}

pub struct Keyboard {
    writer: OwnedWritePty,
    backlog: Arc<Backlog>,
    seat: Seat,
    client: Client,
    has_size: bool,
}

impl Keyboard {
    pub async fn send(&mut self, bytes: &[u8]) -> Result<()> {
        // Until tmux draws, the terminal is in line mode, where Ctrl-C would be swallowed and Enter changed.
        self.backlog.started().await;
        match Input::of(bytes) {
            Input::Keys => self.seat.before_typing(self.client, self.has_size).await,
            Input::Wheel => self.seat.scrolled(),
            Input::Report => {}
        }
        self.writer.write_all(if bytes == b"\x1b" { ESCAPE_KEY } else { bytes }).await.map_err(Error::internal)
    }

    pub async fn resize(&mut self, size: Size) -> Result<()> {
        // A client that has yet to draw may miss the signal.
        self.backlog.started().await;
        self.has_size = true;
        self.writer.resize(size.for_pty()).map_err(Error::internal)?;
        self.client.redraw();
        Ok(())
    }
}
