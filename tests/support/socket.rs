//! A WebSocket client, for consoles and for events.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::http::HeaderName;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::client::{Client, Lane};
use super::wait::PATIENCE;

pub struct Socket {
    pub stream: WebSocket<TcpStream>,
    /// Terminal bytes that have come since the last match.
    unread: Vec<u8>,
}

impl Client {
    /// The socket, or the status that refused it.
    pub fn socket(&self, path: &str) -> Result<Socket, u16> {
        let mut request = format!("ws://{}{path}", self.address).into_client_request().unwrap();
        for (name, value) in &self.headers {
            request.headers_mut().insert(name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
        }
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_nodelay(true).and(stream.set_read_timeout(Some(PATIENCE))).unwrap();
        match tungstenite::client(request, stream) {
            Ok((stream, _)) => Ok(Socket { stream, unread: Vec::new() }),
            Err(HandshakeError::Failure(Error::Http(refusal))) => Err(refusal.status().as_u16()),
            Err(error) => panic!("{path}: {error}"),
        }
    }

    /// A viewer of the lane's agent.
    #[track_caller]
    pub fn console(&self, lane: &Lane, cols: u32, rows: u32) -> Socket {
        self.socket(&lane.at(&format!("/console?cols={cols}&rows={rows}"))).unwrap()
    }
}

impl Socket {
    pub fn press(&mut self, keys: impl AsRef<[u8]>) {
        self.stream.send(Message::binary(keys.as_ref().to_vec())).unwrap();
    }

    pub fn enter(&mut self, line: &str) {
        self.press(format!("{line}\r"));
    }

    pub fn resize(&mut self, cols: u32, rows: u32) {
        self.stream.send(Message::text(json!({"type": "resize", "cols": cols, "rows": rows}).to_string())).unwrap();
    }

    /// Reads until the terminal has drawn `text`, and returns all that came up to there.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> Vec<u8> {
        let (began, mut searched) = (Instant::now(), 0);
        loop {
            if let Some(at) = self.unread[searched..].windows(text.len()).position(|window| window == text.as_bytes()) {
                return self.unread.drain(..searched + at + text.len()).collect();
            }
            searched = self.unread.len().saturating_sub(text.len());
            match self.stream.read() {
                Ok(Message::Binary(bytes)) if began.elapsed() < PATIENCE => self.unread.extend_from_slice(&bytes),
                Ok(Message::Ping(_)) if began.elapsed() < PATIENCE => {}
                other => {
                    let last = String::from_utf8_lossy(&self.unread[searched.saturating_sub(2000)..]);
                    panic!("never saw {text:?}, but {last:?} and then {:?}", other.err());
                }
            }
        }
    }

    /// Skips to the first event that `wanted` accepts.
    #[track_caller]
    pub fn event(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            if let Message::Text(text) = self.stream.read().unwrap()
                && let Some(event) = serde_json::from_str(&text).ok().filter(&wanted)
            {
                return event;
            }
        }
        panic!("the event never came");
    }

    /// Reads until the server closes the socket, and returns its close code if it gave one.
    #[track_caller]
    pub fn closes(&mut self) -> Option<u16> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            match self.stream.read() {
                Ok(Message::Close(frame)) => return frame.map(|frame| frame.code.into()),
                Ok(_) => {}
                Err(Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Err(_) => return None,
            }
        }
        panic!("the socket stayed open");
    }
}
