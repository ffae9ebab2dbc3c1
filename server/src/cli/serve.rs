//! `agenthub serve`. There is no shutdown sequence: the server is built to be killed at any moment.

use std::sync::Arc;

use agenthub_app::hub::config::Config;
use agenthub_app::hub::home::{AtPath, Home};
use agenthub_app::hub::{Hub, open_files};
use agenthub_app::model::{Error, Result};
use axum::serve::ListenerExt;
use tokio::net::{TcpListener, UnixListener};

use super::output::{line, text};
use super::{Outcome, open};
use crate::http::api::access::SignInLink;
use crate::http::{self, Server, Site};

/// The work is tmux's and git's. More threads would only cost memory.
const MAX_WORKERS: usize = 4;

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1:4820", value_name = "HOST:PORT")]
    bind: String,
}

impl Serve {
    pub fn run(self) -> Outcome {
        tracing_subscriber::fmt()
            .with_max_level(tracing::Level::WARN)
            .with_writer(std::io::stderr)
            .with_target(false)
            // Reporting that the log can't be written, as on a full disk, would panic.
            .log_internal_errors(false)
            .init();
        open_files::raise_limit();
        let workers = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_WORKERS));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build();
        Ok(runtime.map_err(Error::internal)?.block_on(self.serve())?)
    }

    async fn serve(self) -> Result<()> {
        // These take about as long as opening the data does, and need none of it.
        let prepared = tokio::task::spawn_blocking(|| (http::routes(), text!("cli-serving")));
        let home = Home::from_env()?;
        let config = Config::load(&home)?;
        let hub = Hub::open(home).await?;
        let cannot_listen =
            |error: std::io::Error| Error::CannotListen { address: self.bind.clone(), detail: error.to_string() };
        let port = TcpListener::bind(&self.bind).await.map_err(cannot_listen)?;
        let site = Site::new(port.local_addr().map_err(cannot_listen)?, config.origins);
        // This server holds the data directory's lock, so a socket that is there is a dead one's.
        let _ = std::fs::remove_file(hub.home.server_socket());
        let socket = UnixListener::bind(hub.home.server_socket()).at(hub.home.server_socket())?;

        any_spawner::Executor::init_tokio().map_err(Error::internal)?;
        let server = Server { hub: hub.clone(), site: Arc::new(site) };
        let (routes, greeting) = prepared.await.map_err(Error::internal)?;
        let router = http::with_layers(routes, server.clone());
        line(greeting);
        line(open::describe(&SignInLink::issue(&server)));
        tokio::spawn(async move { hub.warm_up().await });

        // Without this, a streamed page or an echoed key waits 40 ms for an acknowledgement.
        let port = port.tap_io(|stream| _ = stream.set_nodelay(true));
        let serving = tokio::try_join!(
            axum::serve(port, router.clone()).into_future(),
            axum::serve(socket, router).into_future()
        );
        serving.map(drop).map_err(Error::internal)
    }
}
