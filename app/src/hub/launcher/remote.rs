//! The server's side: starting a launcher in tmux, watching it, stopping it, and reading what it left.

use std::fs;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;

use super::{Ending, Message, Observed, PaneDir, Spec, line};
use crate::hub::Hub;
use crate::hub::home::{create_private_dir, text, write_private};
use crate::hub::tmux::Session;
use crate::model::{Error, LaneId, Result};

/// Longer than a launcher takes to end the most stubborn family.
const STOP_PATIENCE: Duration = Duration::from_secs(10);
const START_PATIENCE: Duration = Duration::from_secs(2);

/// A connection that lasts as long as its launcher.
pub struct Connection(Lines<BufReader<UnixStream>>);

impl Connection {
    /// The next report, or `None` once the connection has closed.
    pub(in crate::hub) async fn next(&mut self) -> Option<Observed> {
        Some(serde_json::from_str(&self.0.next_line().await.ok()??).unwrap_or_default())
    }
}

impl PaneDir {
    /// The shell command that runs one of AgentHub's reporting subcommands for this pane.
    pub(in crate::hub) fn reporter(&self, hub: &Hub, subcommand: &str) -> Result<String> {
        shlex::try_join(["exec", &text(&hub.program), subcommand, &text(self.path())]).map_err(Error::internal)
    }

    /// Starts a launcher, and waits until it listens or has already ended.
    pub(in crate::hub) async fn launch(&self, hub: &Hub, session: Session, spec: &Spec, tapped: bool) -> Result<()> {
        create_private_dir(self.path())?;
        write_private(&self.spec(), &serde_json::to_vec(spec).map_err(Error::internal)?)?;
        let tap = tapped.then(|| self.reporter(hub, "tap")).transpose()?;
        hub.tmux.create(session, &hub.program, &self.spec(), tap.as_deref()).await?;
        let listening = async {
            while !self.socket().exists() {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
        };
        // One that is merely slow, or that died at once, is left to the watcher.
        let _ = tokio::time::timeout(START_PATIENCE, listening).await;
        Ok(())
    }

    async fn send(&self, message: &Message) -> Option<Connection> {
        let mut stream = UnixStream::connect(self.socket()).await.ok()?;
        stream.write_all(&line(message)).await.ok()?;
        Some(Connection(BufReader::new(stream).lines()))
    }

    /// A launcher that is ending may still accept a connection, but has written its record by then.
    pub(in crate::hub) async fn is_listening(&self) -> bool {
        !self.exit_record().exists() && UnixStream::connect(self.socket()).await.is_ok()
    }

    pub(in crate::hub) async fn watch(&self) -> Option<Connection> {
        self.send(&Message::Watch).await
    }

    /// Ends the program, its descendants and the session, and waits for that.
    pub(in crate::hub) async fn stop(&self, hub: &Hub, session: Session) {
        if let Some(mut launcher) = self.send(&Message::Stop).await {
            let _ = tokio::time::timeout(STOP_PATIENCE, launcher.next()).await;
        }
        hub.tmux.kill(session).await;
    }

    /// Keeps a launcher that tmux has yet to start from running anything. A killed server may have just asked for one.
    pub(in crate::hub) fn call_off(&self) {
        let _ = fs::remove_file(self.spec());
    }

    pub(in crate::hub) fn ending(&self) -> Option<Ending> {
        serde_json::from_slice(&fs::read(self.exit_record()).ok()?).ok()
    }

    /// The agent's pane, for tmux. A session with no launcher is taken to have just the one.
    pub(in crate::hub) fn target(&self, lane: LaneId) -> String {
        fs::read_to_string(self.pane_id_file()).unwrap_or_else(|_| Session::Agent(lane).target())
    }

    pub(in crate::hub) fn discard(&self) {
        let _ = fs::remove_dir_all(self.path());
    }
}
