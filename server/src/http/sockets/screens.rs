//! The socket that feeds the Overview.

use agenthub_app::hub::Hub;
use agenthub_app::hub::overview::{self, Overview};
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;

use super::{Upgrade, every, pings, send_json};

/// A WebSocket of each running agent's screen, and again whenever it has changed.
#[utoipa::path(get, path = "/api/screens", responses((status = 101)))]
pub async fn screens(upgrade: Upgrade) -> Response {
    upgrade.serve(forward)
}

async fn forward(hub: Hub, mut socket: WebSocket) -> Option<()> {
    let (mut overview, mut looks, mut pings) = (Overview::default(), every(overview::INTERVAL), pings());
    loop {
        tokio::select! {
            // A look fails if a pane closes during it, and the next one makes up for that.
            _ = looks.tick() => for screen in overview.changes(&hub).await.unwrap_or_default() {
                send_json(&mut socket, &screen).await?;
            },
            received = socket.recv() => drop(received?.ok()?),
            _ = pings.tick() => socket.send(Message::Ping(Default::default())).await.ok()?,
        }
    }
}
