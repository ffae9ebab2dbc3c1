//! The WebSockets: consoles, the Overview's screens, and the events that keep pages live.

pub mod console;
pub mod events;
pub mod screens;

use std::time::Duration;

use agenthub_app::hub::Hub;
use agenthub_app::hub::access::{self, Caller};
use agenthub_app::model::Error;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{FromRef, FromRequestParts};
use axum::http::request::Parts;
use axum::response::Response;

use super::Server;
use super::extract::malformed;
use super::failure::Failure;

/// The largest paste.
const MAX_MESSAGE_BYTES: usize = 4_000_000;
/// Often enough that a proxy doesn't take a quiet socket for a dead one.
const PING_INTERVAL: Duration = Duration::from_secs(25);

/// A WebSocket that closes when its credential is revoked.
pub struct Upgrade {
    socket: WebSocketUpgrade,
    hub: Hub,
    caller: Caller,
}

impl FromRequestParts<Server> for Upgrade {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self, Failure> {
        let socket = WebSocketUpgrade::from_request_parts(parts, server).await.map_err(malformed)?;
        let socket = socket.protocols(["agenthub"]).max_message_size(MAX_MESSAGE_BYTES).read_buffer_size(4096);
        let caller = parts.extensions.get().cloned().ok_or(Error::Unauthorized)?;
        Ok(Self { socket, hub: Hub::from_ref(server), caller })
    }
}

impl Upgrade {
    fn serve<F: Future + Send>(self, talk: impl FnOnce(Hub, WebSocket) -> F + Send + 'static) -> Response {
        self.socket.on_upgrade(async move |socket| {
            tokio::select! {
                _ = talk(self.hub.clone(), socket) => {}
                () = access::revoked(&self.hub, &self.caller) => {}
            }
        })
    }
}

fn every(period: Duration) -> tokio::time::Interval {
    let mut ticks = tokio::time::interval(period);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    ticks
}

fn pings() -> tokio::time::Interval {
    let mut pings = every(PING_INTERVAL);
    pings.reset();
    pings
}

async fn send_json(socket: &mut WebSocket, value: &impl serde::Serialize) -> Option<()> {
    socket.send(Message::text(serde_json::to_string(value).ok()?)).await.ok()
}
