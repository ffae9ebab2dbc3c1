//! One WebSocket client for both AgentHub's console and ttyd, so that only the servers differ.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use tungstenite::Message;

use crate::support::{App, Client, Lane, Socket, locate, wait_until};

const COLS: u32 = 160;
const ROWS: u32 = 50;

pub enum Server<'a> {
    AgentHub(&'a App, &'a Lane),
    Ttyd(Child, Client),
}

impl Server<'_> {
    /// ttyd on `tmux attach`, to a pane with AgentHub's own tmux settings.
    pub fn ttyd(app: &App, lane: &Lane) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut ttyd = app.command(locate("ttyd").expect("the benchmark needs ttyd"));
        ttyd.args([
            "--writable",
            "--ping-interval",
            "3600",
            "--interface",
            "127.0.0.1",
            "--port",
            &address.port().to_string(),
        ]);
        ttyd.args(["tmux", "-u", "-S"]).arg(app.data.join("tmux.sock")).args([
            "attach",
            "-t",
            &format!("={}", lane.session()),
        ]);
        let ttyd = ttyd.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let server = Self::Ttyd(ttyd, Client::new(&address.to_string()).with("sec-websocket-protocol", "tty"));
        wait_until("ttyd", || TcpStream::connect(address).is_ok());
        server
    }

    pub fn connect(&self) -> Viewer {
        match self {
            Self::AgentHub(app, lane) => Viewer { socket: app.console(lane, COLS, ROWS), prefix: "" },
            Self::Ttyd(_, client) => {
                let mut socket = client.socket("/ws").unwrap();
                socket.press(json!({"AuthToken": "", "columns": COLS, "rows": ROWS}).to_string());
                Viewer { socket, prefix: "0" }
            }
        }
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        if let Self::Ttyd(ttyd, _) = self {
            let _ = ttyd.kill().and_then(|()| ttyd.wait());
        }
    }
}

pub struct Viewer {
    socket: Socket,
    /// What marks a frame as terminal bytes.
    prefix: &'static str,
}

impl Viewer {
    pub fn press(&mut self, keys: &str) {
        self.socket.press(format!("{}{keys}", self.prefix));
    }

    fn read(&mut self) -> Vec<u8> {
        match self.socket.stream.read().unwrap() {
            Message::Binary(frame) => frame.strip_prefix(self.prefix.as_bytes()).unwrap_or_default().into(),
            _ => Vec::new(),
        }
    }

    pub fn sees(&mut self, text: &str) {
        let mut recent = Vec::new();
        while !String::from_utf8_lossy(&recent).contains(text) {
            recent.drain(..recent.len().saturating_sub(text.len()));
            recent.extend(self.read());
        }
    }

    /// Keeps up with a flood for a while.
    pub fn watches(&mut self, time: Duration) {
        let began = Instant::now();
        while began.elapsed() < time {
            self.read();
        }
    }
}
