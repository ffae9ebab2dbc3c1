//! `agenthub mcp`: an MCP server on standard input and output. In a lane it has one tool, which reports on that lane;
//! elsewhere it steers lanes with the user's token.

mod lanes;
mod own_lane;

use agenthub_app::model::Error;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt};

use super::{Outcome, client};

/// A refusal is a result for the model to read, not a fault of the protocol.
type Answer = Result<String, String>;

pub fn run() -> Outcome {
    if client::own_lane().is_some() { serve(own_lane::OwnLane) } else { serve(lanes::Lanes) }
}

fn serve(handler: impl ServerHandler) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
    let served = runtime.block_on(async {
        let service = handler.serve(rmcp::transport::stdio()).await.map_err(Error::internal)?;
        service.waiting().await.map(drop).map_err(Error::internal)
    });
    // A wait that is under way has nobody left to answer.
    runtime.shutdown_background();
    Ok(served?)
}

fn introduction(instructions: String) -> ServerConfig {
    ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
        .with_server_info(Implementation::new("agenthub", env!("CARGO_PKG_VERSION")))
        .with_instructions(instructions)
}

/// Runs what a command would, which blocks, beside the other calls.
async fn answer(work: impl FnOnce() -> Outcome<String> + Send + 'static) -> Answer {
    let outcome = tokio::task::spawn_blocking(work).await.map_err(|panic| panic.to_string())?;
    outcome.map_err(|failure| format!("{} ({})", failure.message, failure.code))
}
