//! A console over a WebSocket: binary frames are terminal bytes, text frames are controls.

use agenthub_app::hub::Hub;
use agenthub_app::hub::access::Caller;
use agenthub_app::hub::console::{self, Console, Keyboard, Screen, Size};
use agenthub_app::hub::tmux::Session;
use agenthub_app::model::{Error, LaneId, Result};
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use axum::response::Response;
use futures::stream::{SplitSink, SplitStream};
use futures::{SinkExt, StreamExt};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Upgrade, pings};
use crate::http::extract::{Id, Params};
use crate::http::failure::Failure;

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct Dimensions {
    /// A viewer with under 20 columns or 5 rows doesn't resize the pane.
    cols: u32,
    rows: u32,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Control {
    Resize(Dimensions),
}

impl Control {
    fn size(self) -> Option<Size> {
        let Self::Resize(Dimensions { cols, rows }) = self;
        Size::usable(cols, rows)
    }
}

/// The agent's terminal, as a WebSocket.
#[utoipa::path(get, path = "/api/lanes/{id}/console", params(("id" = LaneId, Path), Dimensions), responses((status = 101)))]
pub async fn console(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Params(dimensions): Params<Dimensions>,
    upgrade: Upgrade,
) -> Result<Response, Failure> {
    open(&hub, Session::Agent(id), dimensions, upgrade).await
}

/// The user's shell in the lane's directory, as a WebSocket. It is started if there is none.
#[utoipa::path(get, path = "/api/lanes/{id}/shell", params(("id" = LaneId, Path), Dimensions), responses((status = 101)))]
pub async fn shell(
    State(hub): State<Hub>,
    Id(id): Id<LaneId>,
    Params(dimensions): Params<Dimensions>,
    upgrade: Upgrade,
) -> Result<Response, Failure> {
    open(&hub, Session::Shell(id), dimensions, upgrade).await
}

async fn open(
    hub: &Hub,
    session: Session,
    Dimensions { cols, rows }: Dimensions,
    upgrade: Upgrade,
) -> Result<Response, Failure> {
    match console::prepare(hub, session).await {
        // A browser can't read a refusal, and would keep trying for an agent that has just ended.
        Err(Error::NotRunning) if matches!(upgrade.caller, Caller::Browser { .. }) => {
            return Ok(upgrade.serve(async |_, mut socket| socket.send(closing(close_code::NORMAL)).await));
        }
        prepared => prepared?,
    }
    let Console { mut pump, screen, keyboard } = console::attach(hub, session, Size::usable(cols, rows)).await?;
    Ok(upgrade.serve(async move |hub, socket| {
        let (mut sink, stream) = socket.split();
        tokio::select! {
            _ = async { tokio::join!(pump.run(), show(&screen, &mut sink)) } => {}
            () = listen(stream, keyboard) => return,
        }
        let code = if console::has_ended(&hub, session).await { close_code::NORMAL } else { close_code::AGAIN };
        let _ = sink.send(closing(code)).await;
    }))
}

fn closing(code: u16) -> Message {
    Message::Close(Some(CloseFrame { code, reason: "".into() }))
}

async fn show(screen: &Screen, sink: &mut SplitSink<WebSocket, Message>) -> Result<(), axum::Error> {
    let mut pings = pings();
    loop {
        let message = tokio::select! {
            bytes = screen.next() => bytes.map(|bytes| Message::Binary(bytes.into())),
            _ = pings.tick() => Some(Message::Ping(Default::default())),
        };
        let Some(message) = message else { return Ok(()) };
        sink.send(message).await?;
    }
}

/// Writing fails only once tmux has let go, which the other direction reports after the last output.
async fn listen(mut stream: SplitStream<WebSocket>, mut keyboard: Keyboard) {
    while let Some(Ok(message)) = stream.next().await {
        let _ = match message {
            Message::Binary(bytes) => keyboard.send(&bytes).await,
            Message::Text(text) => match serde_json::from_str(&text).ok().and_then(Control::size) {
                Some(size) => keyboard.resize(size).await,
                None => Ok(()),
            },
            _ => Ok(()),
        };
    }
}
