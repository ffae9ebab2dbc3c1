//! The socket that keeps a page live.

use agenthub_app::hub::alerts::Watcher;
use agenthub_app::hub::{Hub, board, changes};
use agenthub_app::model::{Event, Report};
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;

use super::{Upgrade, every, pings, send_json};

/// A WebSocket of JSON events: every lane, then each change.
#[utoipa::path(get, path = "/api/events", responses((status = 101)))]
pub async fn events(upgrade: Upgrade) -> Response {
    upgrade.serve(forward)
}

async fn forward(hub: Hub, mut socket: WebSocket) -> Option<()> {
    let (mut pings, mut disk, watcher) = (pings(), every(board::DISK_INTERVAL), Watcher::new(&hub));
    changes::follow_all(&hub);
    // A page that falls behind starts over from every lane.
    loop {
        let (lanes, mut events) = board::subscribe(&hub);
        send_json(&mut socket, &Event::Lanes(lanes)).await?;
        loop {
            tokio::select! {
                event = events.recv() => match event {
                    Ok(event) => send_json(&mut socket, &event).await?,
                    Err(_) => break,
                },
                received = socket.recv() => match serde_json::from_slice(&received?.ok()?.into_data()) {
                    Ok(Report::Watching(lane)) => watcher.watch(lane),
                    Err(_) => watcher.is_still_there(),
                },
                _ = disk.tick() => board::read_disk_if_due(&hub).await.ok()?,
                _ = pings.tick() => socket.send(Message::Ping(Default::default())).await.ok()?,
            }
        }
    }
}
