//! The socket that keeps a page live.

use agenthub_app::hub::{Hub, board};
use agenthub_app::model::Event;
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;
use tokio::time::MissedTickBehavior;

use super::{Upgrade, pings};

/// A WebSocket of JSON events: every lane, then each change.
#[utoipa::path(get, path = "/api/events", responses((status = 101)))]
pub async fn events(upgrade: Upgrade) -> Response {
    upgrade.serve(forward)
}

async fn forward(hub: Hub, mut socket: WebSocket) -> Option<()> {
    let (mut pings, mut disk) = (pings(), tokio::time::interval(board::DISK_INTERVAL));
    disk.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // A page that falls behind starts over from every lane.
    loop {
        let (lanes, mut events) = board::subscribe(&hub);
        send(&mut socket, &Event::Lanes(lanes)).await?;
        loop {
            tokio::select! {
                event = events.recv() => match event {
                    Ok(event) => send(&mut socket, &event).await?,
                    Err(_) => break,
                },
                received = socket.recv() => drop(received?.ok()?),
                _ = disk.tick() => board::read_disk_if_due(&hub).await.ok()?,
                _ = pings.tick() => socket.send(Message::Ping(Default::default())).await.ok()?,
            }
        }
    }
}

async fn send(socket: &mut WebSocket, event: &Event) -> Option<()> {
    socket.send(Message::text(serde_json::to_string(event).ok()?)).await.ok()
}
